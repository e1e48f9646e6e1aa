"""What a dialogue's goal says about a proposed value."""

from dialoom.dialogue import DONTCARE, REQUESTED, Goal, State
from dialoom.engines.phrases import resemblance
from dialoom.state import SlotKey, spellings


def wanted_values(state: State | None, key: SlotKey) -> list[str]:
    return spellings((state or {}).get(key[0], {}).get(key[1], []))


def goal_features(goal: Goal | None, keys: list[SlotKey], value: str) -> tuple[float, ...] | None:
    """For the slots that a value might fill. The first number is the untrained shift in odds."""
    if goal is None or not goal.state:
        return None

    def likeness(state: State | None) -> float:
        wanted = (one for key in keys for one in wanted_values(state, key))
        return max((resemblance(one, value) for one in wanted), default=-1)

    wanted, fallback = likeness(goal.state), likeness(goal.fallback)
    stated = bool(keys) and value not in ("", REQUESTED, DONTCARE)
    # Goals leave much out, so only a different value counts against this one.
    closest = max(wanted, fallback)
    shift = 0.0 if not stated or closest < 0 else 0.8 if closest == 1 else -0.5
    in_goal = any(domain in goal.state for domain, _ in keys) if keys else -1
    return shift, wanted, fallback, in_goal, value == REQUESTED, value == DONTCARE
