"""The words that files use for the two speakers and the three splits."""

from dialoom.dialogue import Speaker, Split
from dialoom.errors import InputError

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


def speaker_named(name: object) -> Speaker:
    if speaker := SPEAKERS.get(str(name).strip().lower()):
        return speaker
    raise InputError(f"the speaker {str(name)[:40]!r} is neither user nor system")
