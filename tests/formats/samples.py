"""Dialogues and tools that the format tests share."""

from hypothesis import strategies as st

from dialoom import Dialogue, Frame, Goal, Turn, read, write
from dialoom.formats import FORMATS, Report

NAMES = FORMATS.names()
LOSSLESS = ("jsonl", "csv", "xlsx", "parquet")
WITHOUT_FRAMES = ("wos", "chat", "text")
WITH_SPANS = [name for name in NAMES if name not in WITHOUT_FRAMES]


def trip(dialogues, name, folder, report=None):
    """Write the dialogues, and read them back without naming the format."""
    path = folder / f"trip{FORMATS.get(name).extension}"
    write(dialogues, path, name, report=report)
    return list(read(path))


def read_text(folder, name, content, **options):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read(path, **options))


def notes(dialogues, name, folder):
    report = Report()
    trip(dialogues, name, folder, report)
    return dict(report.counts)


def said(dialogues):
    return [[(turn.speaker, turn.text) for turn in dialogue.turns] for dialogue in dialogues]


def frames_of(dialogues):
    return [turn.frames for dialogue in dialogues for turn in dialogue.turns]


def marked(text, words, slot="city", intent="inform"):
    start = text.index(words)
    return Frame(intent, slot, words, start, start + len(words))


def utterance(text, *frames):
    return Dialogue(turns=[Turn("user", text, list(frames))])


def booking():
    first, second = "A cheap hotel in Zürich, please.", "Then a taxi at noon."
    hotel = {"price": "cheap", "city": ["Zürich", "Zurich"]}
    return Dialogue(
        id="d1",
        goal=Goal("Find a hotel.", {"hotel": {"price": "cheap"}}),
        split="dev",
        turns=[
            Turn(
                "user",
                first,
                [
                    marked(first, "cheap", "price", "Hotel-Inform"),
                    marked(first, "Zürich", "city", "Hotel-Inform"),
                    Frame("Hotel-Inform", "parking", "yes"),
                ],
                {"hotel": hotel},
                "hotel",
            ),
            Turn("system", "Which area?", [Frame("Hotel-Request", "area", "?")]),
            Turn(
                "user",
                second,
                [marked(second, "noon", "leave", "Taxi-Inform")],
                {"hotel": hotel, "taxi": {"leave": "12:00"}},
                "taxi",
            ),
            Turn("system", "Done.", []),
        ],
    )


_AWKWARD = [
    *"ab Z0 ,;\t\n\r\"'\\=+-#@|:()[]{}*~/<&\0\x0b\x85\u2028\ufeff\u0301é大ع🍕",
    "_x000D_",
    "::",
]
texts = st.lists(st.sampled_from(_AWKWARD), max_size=12).map("".join)
words = st.text("abcé大", min_size=1, max_size=5)
names = st.sampled_from(["inform", "Hotel-Request", "price range", "a+b", "x/y", "O", "大", "#1"])
_values = words | st.lists(words, min_size=2, max_size=3, unique=True)
_states = st.dictionaries(
    st.sampled_from(["hotel", "Taxi_1"]), st.dictionaries(names, _values, min_size=1, max_size=4)
)


@st.composite
def _frames(draw, text):
    intent = draw(st.none() | names)
    slot = draw(names if intent is None else st.none() | names)
    value = draw(st.none() | st.just("?") | texts)
    start = end = None
    if text and draw(st.booleans()):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, len(text)))
        value = draw(st.sampled_from([text[start:end], value]))
    domain, canonical = draw(st.none() | st.just("hotel")), draw(st.none() | words)
    return Frame(intent, slot, value, start, end, domain, canonical)


@st.composite
def _turns(draw):
    text = draw(texts)
    turn = Turn(draw(st.sampled_from(["user", "system"])), text)
    turn.frames = draw(st.none() | st.lists(_frames(text), max_size=3))
    turn.graph = draw(st.sampled_from([None, None, "(w / want-01 :ARG0 (i / i))"]))
    turn.meta = draw(st.sampled_from([None, {"note": [1, {"a": None}]}]))
    if turn.speaker == "user":
        turn.state = draw(st.none() | _states)
        turn.domain = draw(st.none() | st.just("hotel"))
        turn.active_intent = draw(st.none() | st.just({"hotel": "Find"}))
        turn.requested = draw(st.none() | st.just({"hotel": ["phone"]}))
    return turn


@st.composite
def any_dialogues(draw):
    """Valid dialogues with every kind of label, awkward text and distinct ids."""
    dialogues = draw(
        st.lists(
            st.builds(
                lambda **fields: Dialogue(**fields),
                turns=st.lists(_turns(), min_size=1, max_size=4),
                goal=st.none()
                | st.builds(
                    lambda *fields: Goal(*fields),
                    words,
                    st.none() | st.just({"hotel": {"area": "north"}}),
                ),
                split=st.sampled_from([None, "train", "dev"]),
                annotator=st.none() | words,
            ),
            min_size=1,
            max_size=3,
        )
    )
    for number, dialogue in enumerate(dialogues):
        dialogue.id = f"d{number}"
    return dialogues


@st.composite
def tagged_utterances(draw):
    """One intent and spans that don't overlap, which every format with spans can hold."""
    pieces = draw(st.lists(st.text("abé大🍕", min_size=1, max_size=4), min_size=1, max_size=6))
    frames, start = [], 0
    for piece in pieces:
        if slot := draw(st.sampled_from([None, "city", "day"])):
            frames.append(Frame("inform", slot, piece, start, start + len(piece)))
        start += len(piece) + 1
    return utterance(" ".join(pieces), *(frames or [Frame("inform")]))
