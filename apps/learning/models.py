from django.db import models

from apps.corpus.models import Transcript
from apps.projects.models import Project


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    archive = models.FileField(blank=True, max_length=200)
    """The zipped model folder. Old versions keep their scores but lose this."""
    dialogues = models.PositiveIntegerField()
    last_revision = models.BigIntegerField()
    """Revisions with a higher id are news to this model."""
    renames = models.PositiveIntegerField(default=0)
    """The project's count when training began. With a lower one, the model knows old names."""
    seconds = models.FloatField()
    scores = models.JSONField(null=True)
    """On the dev split; empty while none of it is labelled."""
    seen_values = models.BinaryField(default=b"{}")
    """JSON: by domain and slot, the values in its training labels, commonest first."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_number")]


class Suggestion(models.Model):
    """The one current set of suggestions for a dialogue."""

    transcript = models.OneToOneField(Transcript, models.CASCADE, primary_key=True)
    stamp = models.CharField(max_length=60)
    """Names the model, schema and KB that made it, or is ``imported``, which no model replaces."""
    text_version = models.PositiveIntegerField(default=1)
    confidence = models.FloatField(null=True)
    """That of its most doubtful turn."""
    facets = models.TextField()
    labels = models.BinaryField()

    IMPORTED = "imported"
