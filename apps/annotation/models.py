from django.db import models
from django.db.models import Q

from apps.accounts.models import User
from apps.corpus.models import Revision, Transcript
from apps.projects.models import Project


class Seat(models.Model):
    """A place for one person on one dialogue. There is no way to hand out more than there are."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="seats", db_index=False)
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    lease_until = models.DateTimeField(null=True)
    done = models.BooleanField(default=False)
    meant_for = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    """The person to whom a manager gave it. Nobody else is handed it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["transcript", "number"], name="one_seat"),
            models.UniqueConstraint(fields=["transcript", "holder"], name="one_seat_each"),
        ]
        indexes = [
            models.Index(
                fields=["project", "meant_for", "transcript"],
                condition=Q(holder=None),
                name="free_seats",
            ),
            models.Index(
                fields=["project", "lease_until"],
                condition=Q(lease_until__isnull=False),
                name="leased_seats",
            ),
            models.Index(fields=["project", "done", "transcript"], name="seats_by_progress"),
        ]


class Status(models.TextChoices):
    OPEN = "open"
    RESERVED = "reserved"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"
    LAPSED = "lapsed"
    """Left untouched until its seat went to somebody else."""
    VISITING = "visiting"
    """Opened from the data browser, with no seat."""


class Assignment(models.Model):
    """One person's work on one dialogue. It outlives the seat, so late work is still taken."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments", db_index=False)
    transcript = models.ForeignKey(
        Transcript, models.CASCADE, related_name="assignments", db_index=False
    )
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    status = models.CharField(max_length=10, choices=Status)
    is_review = models.BooleanField(default=False)
    """Begun from the dialogue's chosen labels, which its submission replaces."""
    version = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    skip_reason = models.TextField(blank=True)
    revision = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    suggestion = models.BinaryField(null=True)
    """What the person was shown. Like the draft, it labels the transcript's current text."""
    draft = models.BinaryField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["transcript", "user"], name="assigned_once"),
            models.UniqueConstraint(
                fields=["project", "user", "status"],
                condition=Q(status__in=["open", "reserved"]),
                name="one_in_hand",
            ),
        ]
        indexes = [models.Index(fields=["project", "user", "status"], name="assignments_by_user")]


class SetAside(models.Model):
    """A save that was refused, or one that it clashed with, in the native format."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="set_aside")
    reason = models.CharField(max_length=20)
    content = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)


class Note(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10)
    turn = models.PositiveIntegerField(null=True)
    text = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
