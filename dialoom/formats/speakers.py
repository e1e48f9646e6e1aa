"""The words that files use for the two speakers and the three splits."""

from collections.abc import Iterable

from dialoom.dialogue import Speaker, Split
from dialoom.errors import InputError
from dialoom.formats.report import Report
from dialoom.text import fold

_USER = "user usr u customer client caller human visitor guest"
_SYSTEM = "system sys s assistant agent bot chatbot wizard operator clerk support gpt ai model"
SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(_USER.split(), "user"),
    **dict.fromkeys(_SYSTEM.split(), "system"),
}
SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}


def speaker_key(name: object) -> str:
    return fold(str(name)).strip(".: ")


def speaker_named(name: object) -> Speaker:
    if speaker := SPEAKERS.get(speaker_key(name)):
        return speaker
    raise InputError(f"the speaker {str(name)[:40]!r} is neither user nor system")


class Cast:
    """Who is who in one dialogue. Of two people known only by name, the first is the user."""

    def __init__(self, names: Iterable[str], report: Report) -> None:
        keys = [key for key in dict.fromkeys(map(speaker_key, names)) if key]
        self._roles = {key: SPEAKERS[key] for key in keys if key in SPEAKERS}
        roles: tuple[Speaker, ...] = ("user", "system")
        free = [role for role in roles if role not in self._roles.values()]
        for key, role in zip([key for key in keys if key not in SPEAKERS], free, strict=False):
            self._roles[key] = role
            report.note("Speakers known only by name", f"{key} taken for the {role}")

    def speaker(self, name: str) -> Speaker:
        if not name.strip():
            raise InputError("the speaker is missing")
        return self._roles.get(speaker_key(name)) or speaker_named(name)
