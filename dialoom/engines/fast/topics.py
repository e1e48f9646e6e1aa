"""Following the active domain through a dialogue.

Each domain is scored twice on each turn: as the one that was active, and as a new one. A forward
pass then carries the uncertainty along, so that one mistake does not decide the turns after it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from dialoom.dialogue import Goal
from dialoom.engines.fast.proposals import Evidence
from dialoom.engines.fast.ranker import Ranker, Row
from dialoom.engines.matching import Belief, normalised
from dialoom.engines.verdict import logit

MAX_DOMAINS = 8
"""Weighed on one turn."""
_NEARBY = 6


def topic_rows(
    turns: list[Evidence], goal: Goal | None, replied: list[bool]
) -> Iterator[dict[str, tuple[Row, Row]]]:
    """For each turn and plausible domain: its row as a new topic, and as the one carried on."""
    signs = [_signs(turn) for turn in turns]
    blank = (0.0,) * 5
    last_named: dict[str, int] = {}
    peak: Belief = {}
    plausible: Counter[str] = Counter()
    for at, turn in enumerate(turns):
        plausible = Counter({domain: 0.7 * weight for domain, weight in plausible.items()})
        for nearby in signs[at : at + 1 + replied[at]]:
            plausible.update({domain: own[0] + own[1] for domain, own in nearby.items()})
        strongest = [max(column) for column in zip(*signs[at].values(), blank, strict=True)]
        later = signs[at + 2 : at + 5] if replied[at] else []
        rows: dict[str, tuple[Row, Row]] = {}
        for domain, weight in plausible.most_common(MAX_DOMAINS):
            if weight < 0.03 and len(rows) >= 2:
                break
            now = signs[at].get(domain, blank)
            features = (
                *now,
                *(own - best for own, best in zip(now, strongest, strict=True)),
                *(signs[at - 1].get(domain, blank) if at else (-1,) * 5),
                *(signs[at + 1].get(domain, blank) if replied[at] else (-1,) * 5),
                *(signs[at + 2].get(domain, blank)[:4] if later else (-1,) * 4),
                max((own.get(domain, blank)[0] for own in later), default=-1),
                at - last_named.get(domain, at + 1),
                peak.get(domain, 0),
                turn.reading.speaker == "user",
                min(at, 10),
                len(turn.reading.words),
                sum(weight > 0.9 for weight in turn.match.named.values()),
            )
            guess = logit(0.02 + 0.96 * (0.4 * now[0] + 0.6 * now[1]))
            wanted = None
            if goal and goal.state:
                wanted = (0.0 if domain in goal.state else -1.5, len(goal.state), now[2])
            rows[domain] = (
                Row((guess - 0.5, 0, *features), wanted),
                Row((guess + 1, 1, *features), wanted),
            )
        yield rows
        for domain, own in signs[at].items():
            peak[domain] = max(peak.get(domain, 0), (own[0] + own[1]) / 2)
            if own[2] > 0.9:
                last_named[domain] = at


def _signs(turn: Evidence) -> dict[str, tuple[float, ...]]:
    match = turn.match
    in_spans: Belief = {}
    for labels in turn.spans.values():
        for label, chance in labels.items():
            if label[0] == "topic":
                chance *= labels.get(("exact",), 0)
                in_spans[label[1]] = max(in_spans.get(label[1], 0), chance)
    return {
        domain: (
            turn.labels.get(("topic", domain), 0),
            chance,
            match.named.get(domain, 0),
            match.implied.get(domain, 0),
            in_spans.get(domain, 0),
        )
        for domain, chance in match.belief.items()
    }


def follow_topics(
    turns: list[Evidence],
    rows: list[dict[str, tuple[Row, Row]]],
    ranker: Ranker,
    known: dict[int, str],
) -> None:
    """Set each turn's belief. ``known`` holds the domains that a person has checked."""
    scores = iter(ranker.predict([row for own in rows for pair in own.values() for row in pair]))
    belief: Belief = {}
    for at, (turn, own) in enumerate(zip(turns, rows, strict=True)):
        pairs = {domain: tuple(islice(scores, 2)) for domain in own}
        all_new = sum(new for new, _ in pairs.values()) + 1e-9
        carried = {domain: belief.get(domain, 0) for domain in pairs}
        totals = {domain: all_new - new + same for domain, (new, same) in pairs.items()}
        moving = (1 - sum(carried.values())) / all_new
        moving += sum(carried[domain] / totals[domain] for domain in pairs)
        belief = normalised(
            {
                domain: max(0, new * moving + (same - new) * carried[domain] / totals[domain])
                for domain, (new, same) in pairs.items()
            }
        )
        if at in known:
            belief = {known[at]: 1.0}
        turn.belief = belief
