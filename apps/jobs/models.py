import re
from json import JSONEncoder

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.projects.models import Project


class Kind(models.TextChoices):
    PREVIEW = "preview", _("Preview")
    IMPORT = "import", _("Import")
    EXPORT = "export", _("Export")
    PRELABEL = "prelabel", _("Pre-labelling")
    TRAIN = "train", _("Training")


QUEUES: dict[str, list[Kind]] = {
    "files": [Kind.PREVIEW, Kind.IMPORT, Kind.EXPORT],
    "label": [Kind.PRELABEL],
    "train": [Kind.TRAIN],
}


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class WithoutNul(JSONEncoder):
    """A result can quote a user's file, and PostgreSQL refuses JSON that holds a NUL."""

    def encode(self, o: object) -> str:
        escapes = re.compile(r"\\(u0000|.)")
        return escapes.sub(lambda m: "\\ufffd" if m[1] == "u0000" else m[0], super().encode(o))


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    creator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    queue = models.CharField(max_length=20, blank=True)
    """Empty for a job that a command runs in its own process."""
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    absorbing = models.BooleanField(default=False)
    """While true, further requests of this kind join this job. Starting it ends that."""
    payload = models.JSONField(default=dict, encoder=WithoutNul)
    result = models.JSONField(default=dict, encoder=WithoutNul)
    error = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    attempt = models.PositiveIntegerField(default=0)
    """Counts claims. A worker whose number is out of date can change nothing."""
    deaths = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    due = models.DateTimeField(default=timezone.now)
    sent = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "queue"], name="jobs_by_status")]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"], condition=Q(status="running"), name="one_running"
            ),
            models.UniqueConstraint(
                fields=["project", "kind"], condition=Q(absorbing=True), name="one_absorbing"
            ),
        ]

    @property
    def is_active(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)


class Heartbeat(models.Model):
    """When a worker was last seen on a queue."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen = models.DateTimeField()
