"""Opening any dialogue in the editor, outside the queue."""

from django.db import transaction

from apps.annotation import seats
from apps.annotation.models import Assignment, Status
from apps.corpus.models import Transcript
from apps.projects.models import Membership


@transaction.atomic
def visit(member: Membership, transcript: Transcript) -> Assignment:
    """The member's own work on it if they have a draft; otherwise its chosen labels, to review."""
    seats.lock(member)
    assignment, _ = transcript.assignments.get_or_create(
        user=member.user, defaults={"project": member.project, "status": Status.VISITING}
    )
    chosen = transcript.revisions.filter(chosen=True).first()
    has_seat = assignment.status in seats.IN_HAND
    if chosen and chosen.pk != assignment.revision_id and assignment.draft is None and not has_seat:
        assignment.is_review, assignment.suggestion, assignment.revision = True, chosen.labels, None
        assignment.version += 1
        assignment.save(update_fields=["is_review", "suggestion", "revision", "version"])
    return assignment
