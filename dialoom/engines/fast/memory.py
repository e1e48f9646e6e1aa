"""What training saw, as counts of dialogues: phrases, values, frames and habits of spelling."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log1p

from dialoom.dialogue import DONTCARE, Frame, Speaker
from dialoom.engines.fast.lessons import Answer, Lesson
from dialoom.engines.layout import Head, Layout, shape_of
from dialoom.engines.phrases import PhraseIndex, Span, fold_value, is_word, resemblance
from dialoom.engines.reading import SHAPE, Entry, Meaning, shapes, value_entries
from dialoom.metrics.edits import item
from dialoom.state import SlotKey, equivalent, flatten, preferred

Fact = tuple[str, ...]
STATE = "state"
"""Stands for the speaker in facts about how state values are spelled."""


def frame_tag(speaker: Speaker, slot: str) -> SlotKey:
    return f"@{speaker}", slot


def facts_of(lesson: Lesson, layout: Layout) -> list[Fact]:
    found = (
        fact
        for answer in lesson.answers
        for fact in (*_frame_facts(answer, layout), *_state_facts(answer, layout))
    )
    return list(dict.fromkeys(found))


def learned_values(facts: Counter[Fact]) -> set[tuple[SlotKey, str]]:
    return {((fact[1], fact[2]), fact[3]) for fact in facts if fact[0] == "value"}


def _frame_facts(answer: Answer, layout: Layout) -> Iterator[Fact]:
    speaker, reading = answer.turn.speaker, answer.reading
    if answer.frames is not None:
        yield "framed", speaker
    for frame, span in answer.frames or ():
        slot = frame.slot or ""
        yield "frame", speaker, frame.intent or "", frame.domain or "", slot
        topic = layout.head(frame).topic or answer.topic or ""
        for key in layout.fills(topic, slot) or [(topic, slot)]:
            yield "filled", speaker, *key
        said = item(frame, reading.text)[2] or ""
        if span is None:
            yield "implicit", speaker, frame.intent or "", slot, said
        if said:
            yield "canonical given", slot, str(frame.canonical is not None)
        if frame.canonical is not None:
            yield "canonical", slot, said, frame.canonical
        if span:
            yield "marked", speaker, slot, str(frame.span is not None)
            yield "valued", speaker, slot, str(frame.value is not None)
            value = frame.value or reading.quote(span)
            yield from _phrase_facts(answer, span, frame_tag(speaker, slot), value, speaker)


def _state_facts(answer: Answer, layout: Layout) -> Iterator[Fact]:
    held = flatten(answer.before)
    for key, value in (answer.change or {}).items():
        yield "filled", STATE, *key
        if value is None:
            continue
        yield "value", *key, preferred(value)
        spans = answer.value_spans.get(key, [])[:1]
        for span in spans:
            yield from _phrase_facts(answer, span, key, preferred(value), STATE)
            for place, standard in shapes(answer.reading.words[span[0] : span[1]]):
                if place == (0, span[1] - span[0]) and standard.value != answer.reading.quote(span):
                    yield "standardised", str(equivalent(value, standard.value))
        if value == DONTCARE or layout.kinds.get(key) == "boolean":
            continue
        if all(answer.refers(span, preferred(value)) for span in spans):
            for other in (one for one in held if one != key and equivalent(held[one], value)):
                yield "borrowed", *key, *other
                if answer.frames is not None:
                    framed = any(equivalent(frame.value, value) for frame, _ in answer.frames)
                    yield "reference framed", key[1], str(framed)


def _phrase_facts(answer: Answer, span: Span, tag: SlotKey, value: str, who: str) -> Iterator[Fact]:
    if answer.refers(span, value):
        return
    reading = answer.reading
    said = reading.quote(span)
    yield "phrase", " ".join(filter(is_word, reading.words[span[0] : span[1]])), *tag, value
    if fold_value(said) == fold_value(value) and said != said.lower():
        yield "lowered", who, str(value == value.lower())


class Memory:
    def __init__(self, facts: Counter[Fact], layout: Layout) -> None:
        self.facts = facts
        self._layout = layout
        self.lenders: dict[SlotKey, dict[SlotKey, float]] = defaultdict(dict)
        """For each slot, how often it copies each other slot."""
        self._values: dict[SlotKey, Counter[str]] = defaultdict(Counter)
        self._heads: dict[tuple[str, str], dict[Head, int]] = defaultdict(dict)
        self._canonical: dict[Fact, str] = {}
        spelled: dict[SlotKey, list[str]] = defaultdict(list)
        for fact, count in facts.most_common():
            match fact:
                case "value", domain, slot, value:
                    self._values[domain, slot][fold_value(value)] += count
                    spelled[domain, slot].append(value)
                case "borrowed", domain, slot, other_domain, other_slot:
                    share = count / (1 + facts["filled", STATE, domain, slot])
                    self.lenders[domain, slot][other_domain, other_slot] = share
                case "frame", speaker, intent, domain, slot:
                    head = layout.head(Frame(intent or None, domain=domain or None))
                    self._heads[speaker, slot][head] = count
                case "canonical", slot, said, canonical:
                    self._canonical.setdefault((slot, said), canonical)
        self._allow_unseen_heads()
        self._allow_unseen_lenders()
        self._variety = {key: len(seen) / seen.total() for key, seen in self._values.items()}
        entries = list(self._phrases())
        for key, values in spelled.items():
            if layout.kinds.get(key) != "boolean":
                entries += value_entries(key, values, "conversation")
        self.lexicon = PhraseIndex(entries)

    def _allow_unseen_heads(self) -> None:
        for speaker in ("user", "system"):
            for intent in self._layout.intents_of(speaker):
                for slot in (*intent.slots, ""):
                    heads = self._heads[speaker, slot]
                    if intent.domain or not any(head.domain for head in heads):
                        heads.setdefault(self._layout.head(Frame(intent.name)), 0)

    def _allow_unseen_lenders(self) -> None:
        """A taxi that has gone to one domain's ``name`` can go to any domain's."""
        for key, lenders in self.lenders.items():
            for (_, name), share in list(lenders.items()):
                for other in self._layout.of_name.get(name, ()):
                    if other != key:
                        lenders[other] = max(lenders.get(other, 0), share / 2)

    def _phrases(self) -> Iterator[Entry]:
        counts: Counter[Fact] = Counter()
        spelling: dict[Fact, str] = {}
        for fact, count in self.facts.most_common():
            if fact[0] == "phrase":
                _, phrase, domain, slot, value = fact
                meanings = [(domain, slot)]
                if shape_of(value) == "number" and phrase.isalpha():
                    meanings.append((SHAPE, "number"))
                for tag in meanings:
                    counts[phrase, *tag, fold_value(value)] += count
                    spelling.setdefault((phrase, *tag, fold_value(value)), value)
        totals: Counter[Fact] = Counter()
        for key, count in counts.most_common():
            phrase, domain, slot, _ = key
            totals[key[:3]] += count
            # Rare second readings of a phrase are mostly slips in the labels.
            if count >= 0.2 * totals[key[:3]] and (domain[0] == "@" or not shape_of(phrase)):
                value = spelling[key]
                spelled_out = shape_of(value) == "number" and phrase.isalpha()
                alike = not shape_of(phrase) and resemblance(phrase, value) > 0.6
                trusted = count > 1 or spelled_out or alike or value in (DONTCARE, phrase)
                share = 1 if trusted else 0.6
                yield phrase.split(), Meaning((domain, slot), value, "conversation", share, count)

    def heads(self, speaker: Speaker, slot: str) -> dict[Head, int]:
        return self._heads.get((speaker, slot), {})

    def usually(self, *habit: str) -> bool:
        return self.facts[*habit, "True"] > self.facts[*habit, "False"]

    def seldom(self, *habit: str) -> bool:
        return self.facts[*habit, "False"] > 2 * self.facts[*habit, "True"]

    def rate(self, *habit: str) -> float:
        return self.facts[*habit, "True"] / (
            0.5 + self.facts[*habit, "True"] + self.facts[*habit, "False"]
        )

    def cased(self, who: str, value: str) -> str:
        return value.lower() if self.usually("lowered", who) else value

    def canonical(self, slot: str, value: str) -> str | None:
        return self._canonical.get((slot, fold_value(value)))

    def familiarity(self, key: SlotKey, folded: str) -> tuple[float, float, float, float]:
        """How often a slot was set, to this value, the value's share, and the slot's variety."""
        count = self._values[key][folded] if key in self._values else 0
        sets = self.facts["filled", STATE, *key]
        return log1p(sets), log1p(count), count / (1 + sets), self._variety.get(key, 1.0)
