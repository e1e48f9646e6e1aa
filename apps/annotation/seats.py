"""Handing out work.

Everything that changes a person's assignments first locks their membership, so that two tabs take
turns.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import product
from typing import NamedTuple

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.annotation.models import Assignment, Seat, Status
from apps.corpus.models import Transcript
from apps.projects.models import Membership, Project
from apps.web import sql
from dialoom import DialoomError

IN_HAND = [Status.OPEN, Status.RESERVED]
_IN_HAND = """
SELECT * FROM annotation_assignment WHERE project_id = %s AND user_id = %s AND status IN (%s, %s)
"""


def add_seats(project: Project, transcripts: Iterable[Transcript]) -> None:
    Seat.objects.bulk_create(
        Seat(project_id=project.pk, transcript_id=transcript.pk, number=number)
        for transcript in transcripts
        for number in range(project.overlap)
    )


def lock(member: Membership) -> None:
    query = "SELECT 1 FROM projects_membership WHERE id = %(id)s"
    sql.rows(query + sql.locking("FOR UPDATE"), id=member.pk)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SEAT_LEASE_SECONDS)


@transaction.atomic
def take(member: Membership, status: Status) -> Assignment | None:
    """The member's open or reserved assignment; a new one if they have none."""
    lock(member)
    mine = Assignment.objects.raw(_IN_HAND, [member.project_id, member.user_id, *IN_HAND])
    in_hand = {each.status: each for each in mine}
    if assignment := in_hand.get(status) or in_hand.get(Status.RESERVED):
        if assignment.status != status:
            assignment.status = status
            assignment.save(update_fields=["status"])
        renew(assignment)
        return assignment
    seat = _free_seat(member)
    if seat is None:
        return None
    if seat.holder:
        idle = Assignment.objects.filter(transcript_id=seat.transcript, user_id=seat.holder)
        idle.filter(status__in=IN_HAND, draft=None).update(status=Status.LAPSED)
    Seat.objects.filter(pk=seat.pk).update(holder=member.user, lease_until=_lease_end())
    if seat.earlier_assignment:
        Assignment.objects.filter(pk=seat.earlier_assignment).update(status=status)
        return Assignment.objects.get(pk=seat.earlier_assignment)
    return Assignment.objects.create(
        project=member.project, transcript_id=seat.transcript, user=member.user, status=status
    )


class _Offer(NamedTuple):
    pk: int
    transcript: int
    holder: int | None
    earlier_assignment: int | None


_OFFER = """
SELECT seat.id, seat.transcript_id, seat.holder_id, mine.id
FROM annotation_seat seat
JOIN corpus_transcript transcript ON transcript.id = seat.transcript_id
JOIN corpus_batch batch ON batch.id = transcript.batch_id
LEFT JOIN annotation_assignment mine
    ON mine.transcript_id = seat.transcript_id AND mine.user_id = %(user)s
WHERE seat.project_id = %(project)s AND batch.published AND NOT transcript.removed
    AND (mine.id IS NULL OR mine.status IN ('lapsed', 'visiting'))
"""
_IN_ORDER_OF_PREFERENCE = [
    "seat.holder_id IS NULL AND seat.meant_for_id = %(user)s ORDER BY seat.transcript_id",
    "seat.holder_id IS NULL AND seat.meant_for_id IS NULL ORDER BY seat.transcript_id",
    "seat.lease_until < %(now)s AND seat.meant_for_id IS NULL ORDER BY seat.lease_until",
]


def _free_seat(member: Membership) -> _Offer | None:
    """One that is kept for the member, then any free one, and only then an idle person's."""
    locking = sql.locking("FOR UPDATE OF seat SKIP LOCKED")
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    given = {"user": member.user_id, "project": member.project_id, "now": now}
    for which in _IN_ORDER_OF_PREFERENCE:
        if row := sql.first_row(f"{_OFFER} AND {which} LIMIT 1{locking}", **given):
            return _Offer(*row)
    return None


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
