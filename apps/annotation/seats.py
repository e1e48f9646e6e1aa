"""Handing out work.

Everything that changes a person's assignments first locks their membership, so that two tabs take
turns. SQLite ignores row locks, but there a transaction already has the database to itself.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import product

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.annotation.models import Assignment, Seat, Status
from apps.corpus.models import Transcript
from apps.projects.models import Membership, Project
from dialoom import DialoomError

IN_HAND = [Status.OPEN, Status.RESERVED]


def add_seats(project: Project, transcripts: Iterable[Transcript]) -> None:
    Seat.objects.bulk_create(
        Seat(project_id=project.pk, transcript_id=transcript.pk, number=number)
        for transcript in transcripts
        for number in range(project.overlap)
    )


def lock(member: Membership) -> None:
    if transaction.get_connection().features.has_select_for_update:
        Membership.objects.select_for_update().filter(pk=member.pk).exists()


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SEAT_LEASE_SECONDS)


@transaction.atomic
def take(member: Membership, status: Status) -> Assignment | None:
    """The member's open or reserved assignment; a new one if they have none."""
    lock(member)
    mine = Assignment.objects.filter(project=member.project, user=member.user, status__in=IN_HAND)
    in_hand = {each.status: each for each in mine.select_related("transcript")}
    if assignment := in_hand.get(status) or in_hand.get(Status.RESERVED):
        if assignment.status != status:
            assignment.status = status
            assignment.save(update_fields=["status"])
        renew(assignment)
        return assignment
    seat = _free_seat(member)
    if seat is None:
        return None
    if seat.holder_id:
        untouched = Assignment.objects.filter(status__in=IN_HAND, draft=None)
        untouched.filter(transcript=seat.transcript, user_id=seat.holder_id).update(
            status=Status.LAPSED
        )
    Seat.objects.filter(pk=seat.pk).update(holder=member.user, lease_until=_lease_end())
    earlier = Assignment.objects.filter(transcript=seat.transcript, user=member.user)
    if earlier.update(status=status):
        return earlier.get()
    return Assignment.objects.create(
        project=member.project, transcript=seat.transcript, user=member.user, status=status
    )


def _free_seat(member: Membership) -> Seat | None:
    """An idle person's seat is taken only when no other is left."""
    had = Assignment.objects.filter(
        transcript=OuterRef("transcript"),
        user=member.user,
        status__in=[*IN_HAND, Status.SUBMITTED, Status.SKIPPED],
    )
    seats = (
        Seat.objects.filter(
            ~Exists(had),
            project=member.project,
            transcript__batch__published=True,
            transcript__removed=False,
        )
        .select_related("transcript")
        .select_for_update(skip_locked=True, of=["self"])
    )
    free = seats.filter(holder=None).order_by("transcript_id")
    if seat := free.filter(meant_for=member.user).first() or free.filter(meant_for=None).first():
        return seat
    idle = seats.filter(lease_until__lt=timezone.now(), meant_for=None)
    return idle.order_by("lease_until").first()


def _own_seat(assignment: Assignment) -> dict[str, int]:
    return {"transcript_id": assignment.transcript_id, "holder_id": assignment.user_id}


def renew(assignment: Assignment) -> None:
    Seat.objects.filter(**_own_seat(assignment), done=False).update(lease_until=_lease_end())


def finish(assignment: Assignment) -> None:
    """Fill the person's seat. If they have none, their work fills any free one."""
    filled = {"done": True, "lease_until": None}
    if not Seat.objects.filter(**_own_seat(assignment)).update(**filled):
        free = Seat.objects.filter(transcript_id=assignment.transcript_id, holder=None)
        free.filter(pk__in=free.values("pk")[:1]).update(holder_id=assignment.user_id, **filled)


@transaction.atomic
def skip(member: Membership, assignment: Assignment, reason: str) -> None:
    lock(member)
    seat = Seat.objects.filter(**_own_seat(assignment), done=False)
    seat.update(holder=None, lease_until=None, meant_for=None)
    unsubmitted = Assignment.objects.filter(pk=assignment.pk).exclude(status=Status.SUBMITTED)
    if not unsubmitted.update(status=Status.SKIPPED, skip_reason=reason):
        raise DialoomError(_("You have already submitted this dialogue."))


def apply_overlap(project: Project) -> None:
    """Give each dialogue that has seats the project's number of them. Taken seats stay."""
    keys = list(
        project.seats.values_list("transcript", flat=True).order_by("transcript").distinct()
    )
    for start in range(0, len(keys), 500):
        chunk = keys[start : start + 500]
        with transaction.atomic():
            wanted = product(chunk, range(project.overlap))
            Seat.objects.bulk_create(
                (Seat(project_id=project.pk, transcript_id=key, number=n) for key, n in wanted),
                ignore_conflicts=True,
            )
            free = project.seats.filter(transcript__in=chunk, holder=None, meant_for=None)
            counts = project.seats.filter(transcript__in=chunk).values_list("transcript")
            surplus = {key: n - project.overlap for key, n in counts.annotate(Count("pk"))}
            unwanted = []
            for seat, key in free.order_by("-number").values_list("pk", "transcript"):
                surplus[key] -= 1
                if surplus[key] >= 0:
                    unwanted.append(seat)
            free.filter(pk__in=unwanted).delete()
