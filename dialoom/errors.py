"""The errors that are meant for a user's eyes."""


class DialoomError(Exception):
    """Something the user can put right. Its text is the whole message."""


class InputError(DialoomError):
    """Bad input, worded as ``file, place: cause``."""

    def __init__(self, cause: str, *, file: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause

    def at(self, *, file: str | None = None, place: str | None = None) -> "InputError":
        """The same error as seen from further out: line 9 adds itself before turn 2."""
        places = ", ".join(part for part in (place, self.place) if part)
        return InputError(self.cause, file=self.file or file, place=places or None)
