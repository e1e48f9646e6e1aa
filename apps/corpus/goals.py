"""A goal as it is stored: with term ids for names, so that it follows a rename too."""

from apps.projects.terms import Terms
from dialoom.dialogue import Goal, State


def with_ids(goal: Goal, terms: Terms) -> Goal:
    def convert(state: State | None) -> State | None:
        return state and {
            str(terms.id("domain", domain)): {
                str(terms.slot_id((domain, slot))): value for slot, value in slots.items()
            }
            for domain, slots in state.items()
        }

    return Goal(goal.text, convert(goal.state), convert(goal.fallback))


def with_names(goal: Goal, terms: Terms) -> Goal:
    def convert(state: State | None) -> State | None:
        named: State = {}
        for domain, slots in (state or {}).items():
            values = {terms.name(int(slot)): value for slot, value in slots.items()}
            named.setdefault(terms.name(int(domain)), {}).update(values)
        return state and named

    return Goal(goal.text, convert(goal.state), convert(goal.fallback))
