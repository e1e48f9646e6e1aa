from hypothesis import strategies as st

from dialoom.dialogue import Frame


def marked(text, intent, slot, words):
    start = text.index(words)
    return Frame(intent, slot, words, start, start + len(words))


PARKING = "I need to make sure it 's cheap and I need parking"
PARKING_FRAMES = [
    marked(PARKING, "Hotel-Inform", "Price", "cheap"),
    Frame("Hotel-Inform", "Parking", "yes"),
]
WANTING = """# ::snt The boy wants to go to New York.
# ::id 7
(w / want-01
   :ARG0 (b / boy)
   :ARG1 (g / go-02
      :ARG0 b
      :ARG4 (c / city :name (n / name :op1 "New" :op2 "York"))))"""

_RESERVED = "and empty unknown name text no-intent no-slot instance part-of op1 n ? 1 %41 #a +"
_AWKWARD = st.text(' ab2"\\()/:~#%+*-\n\r\t\u2028\x85é大🍕', max_size=8)
values = st.sampled_from(_RESERVED.split()) | _AWKWARD | st.text(max_size=8)
names = values.filter(bool)


@st.composite
def annotated(draw):
    """A text and frames of every valid shape, with names that Penman and BIO would choke on."""
    text = draw(st.lists(_AWKWARD, min_size=1, max_size=5).map(" ".join).filter(bool))
    intents = st.sampled_from([None, *draw(st.lists(names, min_size=1, max_size=3))])
    frames = []
    for _ in range(draw(st.integers(0, 6))):
        intent = draw(intents)
        slot = draw(names if intent is None else st.none() | names)
        start = draw(st.none() | st.integers(0, len(text) - 1))
        end = None if start is None else draw(st.integers(start + 1, len(text)))
        value = draw(st.just(text[start:end]) | st.none() | values)
        frames.append(Frame(intent, slot, value, start, end))
    return text, frames
