"""The active domain, for formats that name none. It follows the user's acts and the state."""

from collections.abc import Iterable, Iterator, Sequence

from dialoom.dialogue import Frame, State, Turn
from dialoom.formats.report import Report

_NOT_DOMAINS = ("general", "booking")


def frame_domain(frame: Frame) -> str | None:
    """Its own domain, or the one that begins an intent such as ``Hotel-Inform``."""
    prefix, dash, _ = (frame.intent or "").partition("-")
    return frame.domain or (prefix.lower() if dash and prefix else None)


def changed_domains(before: State, after: State) -> list[str]:
    return [domain for domain in {**before, **after} if before.get(domain) != after.get(domain)]


def follow_domains(turns: Sequence[Turn]) -> None:
    for turn, domain in zip(turns, _followed(turns), strict=True):
        turn.domain = domain


def count_lost_domains(turns: Sequence[Turn], report: Report) -> None:
    if any(turn.domain for turn in turns):
        pairs = zip(turns, _followed(turns), strict=True)
        lost = sum(turn.domain not in (None, domain) for turn, domain in pairs)
        report.dropped("active domains that do not follow from the acts and states", lost)


def _followed(turns: Iterable[Turn]) -> Iterator[str | None]:
    state: State = {}
    current = None
    for turn in turns:
        if turn.speaker != "user" or (turn.frames is None and turn.state is None):
            yield None
            continue
        named = filter(None, map(frame_domain, turn.frames or ()))
        spoken = [domain for domain in named if domain.lower() not in _NOT_DOMAINS]
        changed = []
        if turn.state is not None:
            changed = sorted(
                domain
                for domain, slots in turn.state.items()
                if not slots.items() <= state.get(domain, {}).items()
            )
            state = turn.state
        candidates = [domain for domain in spoken if domain in changed] or spoken
        if not candidates and current not in changed:
            candidates = changed
        if not candidates and turn.active_intent and current not in turn.active_intent:
            candidates = list(turn.active_intent)
        # A turn that touches two domains is moving on to the new one.
        fresh = [domain for domain in candidates if domain != current]
        current = fresh[-1] if fresh else current
        yield current
