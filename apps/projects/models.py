from uuid import uuid4

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User


def default_layers() -> list[str]:
    return ["frames", "state"]


def both_speakers() -> list[str]:
    return ["user", "system"]


class Project(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(_("name"), max_length=120)
    layers = models.JSONField(default=default_layers)
    speakers = models.JSONField(default=both_speakers)
    guidelines = models.TextField(_("guidelines"), blank=True, max_length=100_000)
    overlap = models.PositiveSmallIntegerField(default=1)
    edition = models.UUIDField(default=uuid4)
    """Replaced whenever the schema or KB changes, which tells every process's cache."""
    renames = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)


class Role(models.TextChoices):
    MANAGER = "manager", _("Manager")
    REVIEWER = "reviewer", _("Reviewer")
    ANNOTATOR = "annotator", _("Annotator")
    RESEARCHER = "researcher", _("Researcher")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role")]

    @property
    def may_annotate(self) -> bool:
        return self.role != Role.RESEARCHER

    @property
    def may_read_labels(self) -> bool:
        """Annotators may not, so that people who share a dialogue work independently."""
        return self.role != Role.ANNOTATOR

    @property
    def may_export(self) -> bool:
        return self.role in (Role.MANAGER, Role.RESEARCHER)

    @property
    def may_manage(self) -> bool:
        return self.role == Role.MANAGER


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()


class SchemaDocument(models.Model):
    """Apart from the project's row, which every request reads."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    content = models.BinaryField()


class KbTable(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tables")
    domain = models.CharField(max_length=200)
    rows = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "domain"], name="one_table")]


class Term(models.Model):
    """A name's stable id. Stored labels hold ids, so a rename only points this row at another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="terms")
    kind = models.CharField(max_length=10)
    scope = models.BigIntegerField(default=0)
    """For a state slot, its domain's term. For a frame's slot, the frame's domain or intent."""
    name = models.CharField(max_length=200)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "scope", "name"], name="one_term")
        ]
