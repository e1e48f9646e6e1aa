"""What the linear models see of a turn, a word and a span. None of it is tied to a language."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Protocol

from dialoom.engines.fast.linear import Features
from dialoom.engines.matching import Match
from dialoom.engines.phrases import Span, is_word
from dialoom.engines.reading import Mention, Reading

_CONTEXT_WORDS = 24
_STEM = 4


class Read(Protocol):
    reading: Reading
    match: Match


@lru_cache(maxsize=50_000)
def _shape(token: str) -> str:
    kinds = (
        "9" if char.isdigit() else "A" if char.isupper() else "a" if char.isalpha() else char
        for char in token[:20]
    )
    shape = "".join(kind for kind, _ in groupby(kinds))
    return f"{shape}{min(len(token), 8)}" if "9" in shape else shape


def _shapes(reading: Reading, span: Span) -> list[str]:
    return [_shape(reading.text[start:end]) for start, end in reading.offsets[span[0] : span[1]]]


def _kinds(mentions: list[Mention]) -> list[str]:
    """Which slots know a phrase, and whether from a list or from training, exactly or not."""
    kinds = (
        f"{meaning.tag[1]}/{meaning.tag[0][0] == '@'}/{quality > 0.99}"
        for _, quality, meaning in mentions
    )
    return list(dict.fromkeys(kinds))


def _generalised(turn: Read) -> list[str]:
    """The words, with a slot's name for each listed value and one mark for any domain's name."""
    reading = turn.reading
    words = list(reading.words)
    for (first, last), mentions in reading.mentions.items():
        listed = (m.meaning.tag for m in mentions if m.quality > 0.8 and m.meaning.tag[0][0] != "@")
        if (tag := next(listed, None)) and not reading.is_nested((first, last)):
            words[first:last] = [f"<{tag[1]}>"] + [""] * (last - first - 1)
    for subject, places in turn.match.hints.items():
        if subject.domain and not subject.slot:
            for at, weight in places:
                if weight == 1 and words[at] == reading.words[at]:
                    words[at] = "<domain>"
    return [word for word in words if word]


def _before(turns: Sequence[Read], at: int) -> list[str]:
    words = turns[at - 1].reading.words[-_CONTEXT_WORDS:] if at else []
    return [f"before {word}" for word in dict.fromkeys(words)]


def turn_features(turns: Sequence[Read], at: int) -> Features:
    reading, match = turns[at].reading, turns[at].match
    general = _generalised(turns[at])
    own = [
        *(f"word {word}" for word in (*reading.words, *general)),
        *(f"stem {word[:_STEM]}" for word in reading.words if len(word) >= _STEM),
        *(f"pair {one} {two}" for one, two in pairwise(["^", *general, "$"])),
        *(f"hint {subject.slot or subject.intent or subject.domain}" for subject in match.hints),
        *(f"guess {one.key[1]} {one.span is None}" for one in match.guesses if one.score > 0.4),
        *(f"topic {domain}" for domain, chance in match.belief.items() if chance > 0.4),
        f"length {min(len(general) // 4, 6)}",
        f"turn {min(at, 2)}",
        f"valued {any(one.span and one.score > 0.3 for one in match.guesses)}",
    ]
    context = _before(turns, at)
    if at:
        context += [f"before hint {subject.slot}" for subject in turns[at - 1].match.hints]
    return Features(list(dict.fromkeys(own)), list(dict.fromkeys(context)))


def word_features(reading: Reading) -> Iterator[Features]:
    count = len(reading.words)
    words = ["^", "^", *reading.words, "$", "$"]
    shapes = ["^", *_shapes(reading, (0, count)), "$"]
    known: list[list[str]] = [[] for _ in range(count + 1)]
    for (first, last), mentions in reading.mentions.items():
        kinds = [*_kinds(mentions), "any"] if not reading.is_nested((first, last)) else ["nested"]
        for at in range(first, last):
            known[at] += [f"known {at == first} {at == last - 1} {kind}" for kind in kinds]
        known[first - 1].append(f"known next {kinds[0]}")
        known[last].append(f"known last {kinds[0]}")
    for at in range(count):
        second_last, previous, word, following, second_next = words[at : at + 5]
        yield Features(
            [
                f"word {word}",
                f"-1 {previous}",
                f"+1 {following}",
                f"-2 {second_last}",
                f"+2 {second_next}",
                f"-2-1 {second_last} {previous}",
                f"-10 {previous} {word}",
                f"0+1 {word} {following}",
                f"+1+2 {following} {second_next}",
                f"stem {word[:_STEM]}",
                f"ending {word[-3:]}",
                f"shape {shapes[at + 1]}",
                f"shapes- {shapes[at]} {shapes[at + 1]}",
                f"shapes+ {shapes[at + 1]} {shapes[at + 2]}",
                *known[at],
            ]
        )


def span_features(turns: Sequence[Read], at: int, spans: list[Span]) -> Iterator[Features]:
    reading, match = turns[at].reading, turns[at].match
    words = ["^", "^", *reading.words, "$", "$"]
    shared = _before(turns, at)
    shared += [f"topic {domain}" for domain, chance in match.belief.items() if chance > 0.4]
    guessed: dict[Span | None, list[str]] = {}
    for guess in match.guesses:
        if guess.score > 0.25:
            guessed.setdefault(guess.span, []).append(f"guess {guess.key[1]}")
    for span in spans:
        first, last = span
        inner = reading.words[first:last]
        (second_left, left), (right, second_right) = (
            words[first : first + 2],
            words[last + 2 : last + 4],
        )
        shape = " ".join(kind for kind, _ in groupby(_shapes(reading, span)))
        mentions = reading.mentions.get(span, [])
        around = reading.words[max(0, first - 15) : first] + reading.words[last : last + 10]
        own = [
            f"phrase {' '.join(inner)}",
            *(f"has {word}" for word in inner),
            f"first {inner[0]}",
            f"last {inner[-1]}",
            f"ending {inner[-1][-3:]}",
            f"shape {shape}",
            f"length {min(len(inner), 5)}",
            f"-1 {left}",
            f"+1 {right}",
            f"-2-1 {second_left} {left}",
            f"+1+2 {right} {second_right}",
            f"-1 shape {left} {shape}",
            f"+1 shape {right} {shape}",
            *(f"left {word[:_STEM]}" for word in reading.words[max(0, first - 4) : first]),
            *(f"right {word[:_STEM]}" for word in reading.words[last : last + 2] if is_word(word)),
            *(f"known {kind}" for kind in _kinds(mentions)),
            *(f"listed {one.meaning.tag[0]}" for one in mentions if one.meaning.source == "kb"),
            *guessed.get(span, ()),
            f"nested {reading.is_nested(span)} {bool(mentions)}",
        ]
        context = [*shared, *(f"around {word}" for word in dict.fromkeys(around))]
        yield Features(list(dict.fromkeys(own)), context)
