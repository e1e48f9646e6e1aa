"""Which column of a table holds which field."""

from dialoom.errors import InputError

COLUMN_FIELDS = ("dialogue", "speaker", "text", "intent", "frames", "state", "domain", "split")


class ColumnsError(InputError):
    """A table whose columns must be mapped by hand, with what it takes to ask for the mapping."""

    def __init__(
        self,
        cause: str,
        *,
        file: str,
        headers: list[str],
        guess: dict[str, str],
        sample: list[list[str]],
    ) -> None:
        super().__init__(cause, file=file)
        self.headers = headers
        self.guess = guess
        """Our field to its likeliest header."""
        self.sample = sample
        """The first rows, with their cells in the order of ``headers``."""
