"""What a manager does to a selection of dialogues. Each action returns how many it changed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec

from django.db import transaction

from apps.accounts.models import User
from apps.annotation.models import Seat, Status
from apps.annotation.seats import IN_HAND
from apps.learning import schedule
from apps.projects.models import Project

CHUNK = 500
Options = ParamSpec("Options")
Action = Callable[Concatenate[Project, Sequence[int], Options], int]


def _in_chunks(action: Action[Options]) -> Action[Options]:
    """Short transactions, so that annotators never wait for a large selection."""

    @wraps(action)
    def act(
        project: Project, keys: Sequence[int], /, *args: Options.args, **kwargs: Options.kwargs
    ) -> int:
        atomic = transaction.atomic(action)
        starts = range(0, len(keys), CHUNK)
        return sum(atomic(project, keys[i : i + CHUNK], *args, **kwargs) for i in starts)

    return act


@_in_chunks
def move(project: Project, keys: Sequence[int], split: str) -> int:
    moved = project.transcripts.filter(pk__in=keys).exclude(split=split).update(split=split)
    if moved:
        schedule.labels_rearranged(project)
    return moved


@_in_chunks
def set_removed(project: Project, keys: Sequence[int], removed: bool) -> int:
    changed = project.transcripts.filter(pk__in=keys, removed=not removed).update(removed=removed)
    if removed:
        # Drafts stay with their assignments, and are there again when the dialogue is restored.
        held = project.assignments.filter(transcript__in=keys, status__in=IN_HAND)
        held.update(status=Status.LAPSED)
        project.seats.filter(transcript__in=keys, done=False).update(holder=None, lease_until=None)
    if changed:
        schedule.labels_rearranged(project)
    return changed


@_in_chunks
def assign(project: Project, keys: Sequence[int], user: User | None) -> int:
    """Keep a seat for the user, adding one where none is free. With no user, anybody may sit."""
    if user is None:
        kept = project.seats.filter(transcript__in=keys, done=False).exclude(meant_for=None)
        return kept.update(meant_for=None)
    theirs = project.assignments.filter(transcript__in=keys, user=user)
    theirs.filter(status=Status.SKIPPED).update(status=Status.LAPSED)
    submitted = set(theirs.filter(status=Status.SUBMITTED).values_list("transcript", flat=True))
    seats = defaultdict[int, list[Seat]](list)
    for seat in project.seats.filter(transcript__in=keys).select_for_update():
        seats[seat.transcript_id].append(seat)
    kept_now, added = [], []
    for key in set(keys) - submitted:
        if any(user.pk in (seat.holder_id, seat.meant_for_id) for seat in seats[key]):
            continue
        free = [seat for seat in seats[key] if seat.holder_id is None]
        if free:
            kept_now.append(min(free, key=lambda seat: seat.meant_for_id is not None).pk)
        else:
            number = 1 + max((seat.number for seat in seats[key]), default=-1)
            added.append(Seat(project=project, transcript_id=key, number=number, meant_for=user))
    Seat.objects.bulk_create(added)
    return Seat.objects.filter(pk__in=kept_now).update(meant_for=user) + len(added)
