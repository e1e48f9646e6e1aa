"""The words that files use for the two speakers and the three splits."""

from collections import Counter
from collections.abc import Iterable, Mapping

from dialoom.dialogue import Speaker, Split
from dialoom.errors import InputError
from dialoom.formats.report import Report
from dialoom.text import fold, token_spans

_USER = "user usr u customer client caller human visitor guest inbound incoming"
_SYSTEM = (
    "system sys s assistant agent bot chatbot wizard operator clerk support gpt ai model"
    " outbound outgoing"
)
SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(_USER.split(), "user"),
    **dict.fromkeys(_SYSTEM.split(), "system"),
}
SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}
_ROLES: tuple[Speaker, ...] = ("user", "system")
MOST_LISTED = 30


def speaker_key(name: object) -> str:
    return fold(str(name)).strip(".: ")


def speaker_named(name: object) -> Speaker:
    if speaker := SPEAKERS.get(speaker_key(name)):
        return speaker
    raise InputError(f"the speaker {str(name)[:40]!r} is neither user nor system")


class Cast:
    """Who is who in one file. ``given`` is what the user said; other names are guessed once."""

    def __init__(self, given: Mapping[str, Speaker] | None, report: Report) -> None:
        self._given = {speaker_key(name): role for name, role in (given or {}).items()}
        self._report = report
        self._guessed: dict[str, Speaker] = {}
        self._dialogues = Counter[str]()
        self._roles: dict[str, Speaker] = {}

    def expect(self, dialogues: Iterable[Iterable[str]]) -> None:
        """Look ahead at every dialogue's names, since an agent is in more than a customer is."""
        for names in dialogues:
            self._dialogues.update(dict.fromkeys(map(speaker_key, names), 1))
        named = [key for key, _ in self._dialogues.most_common() if key and key not in SPEAKERS]
        for key in named[:MOST_LISTED]:
            self._list(key, self._stated(key))

    def begin(self, names: Iterable[str]) -> None:
        """Cast one dialogue. Of two people of whom nothing is known, the first is the user."""
        keys = [key for key in dict.fromkeys(map(speaker_key, names)) if key]
        roles = self._roles = {key: role for key in keys if (role := self._stated(key))}
        free = [role for role in _ROLES if role not in roles.values()]
        unknown = [key for key in keys if key not in roles]
        if len(unknown) > len(free):
            return
        if len(unknown) == 2:
            sides = {None: 0, "user": -1, "system": 1}
            unknown.sort(key=lambda key: (sides[self._guessed.get(key)], self._dialogues[key]))
        elif unknown and self._guessed.get(unknown[0]) in free:
            free = [self._guessed[unknown[0]]]
        for key, role in zip(unknown, free, strict=False):
            roles[key] = role
            if self._guessed.get(key) != role:
                self._report.note("Speakers known only by name", f"{key} taken for the {role}")
            self._guessed[key] = role
        for key in keys:
            self._list(key, roles[key])

    def speaker(self, name: str) -> Speaker:
        if not name.strip():
            raise InputError("the speaker is missing")
        key = speaker_key(name)
        if key not in self._roles:
            self._list(key, None, anyway=True)
            raise InputError(
                f"the speaker {name[:40]!r} is neither user nor system, and the dialogue has too"
                " many names to guess; name the agents, on the import page or with"
                " --speaker NAME=system"
            )
        return self._roles[key]

    def _stated(self, key: str) -> Speaker | None:
        """By the user, by the name itself, or by a word in it, as in "Sarah (support)"."""
        if role := self._given.get(key) or SPEAKERS.get(key):
            return role
        words = (key[start:end] for start, end in token_spans(key) if end - start > 2)
        hinted = {SPEAKERS[word] for word in words if word in SPEAKERS}
        return hinted.pop() if len(hinted) == 1 else None

    def _list(self, key: str, role: Speaker | None, *, anyway: bool = False) -> None:
        listed = self._report.speakers
        if key not in SPEAKERS and (anyway or key in listed or len(listed) < MOST_LISTED):
            listed[key] = role
