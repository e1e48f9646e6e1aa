import msgspec
from django.db import models
from django.db.models import Q

from apps.accounts.models import User
from apps.corpus import goals
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from dialoom import Dialogue

_decode_dialogue = msgspec.json.Decoder(Dialogue).decode


class Batch(models.Model):
    """One import. Its dialogues stay hidden until a single update publishes them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    published = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)


class Transcript(models.Model):
    """A dialogue without its labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="transcripts")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="transcripts")
    name = models.CharField(max_length=600)
    """The dialogue's id in files, which need not be unique."""
    split = models.CharField(max_length=5)
    digest = models.CharField(max_length=32)
    """Of the id and text as imported, so that importing them again adds nothing."""
    text_version = models.PositiveIntegerField(default=1)
    removed = models.BooleanField(default=False)
    """Out of the queue, training and exports, with all its work kept."""
    search_text = models.TextField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="imported_once")]
        indexes = [
            models.Index(fields=["project", "id"], condition=Q(removed=True), name="removed")
        ]

    def dialogue(self) -> Dialogue:
        dialogue = _decode_dialogue(self.content)
        if dialogue.goal:
            dialogue.goal = goals.with_names(dialogue.goal, knowledge(self.project).terms)
        dialogue.id = self.name
        dialogue.split = self.split  # type: ignore[assignment]
        return dialogue


class PastText(models.Model):
    """A transcript's content before a correction, which earlier revisions label."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="past_texts")
    version = models.PositiveIntegerField()
    content = models.BinaryField()
    corrector = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class Revision(models.Model):
    """One complete labelling of a dialogue. Its labels are never changed or deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="revisions")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    """Empty for imported labels."""
    annotator = models.CharField(max_length=500, blank=True)
    chosen = models.BooleanField(default=False)
    """The one revision of its dialogue that is exported and trained on."""
    is_review = models.BooleanField(default=False)
    """Made by a manager or reviewer from the labels that were chosen before."""
    text_version = models.PositiveIntegerField(default=1)
    seconds = models.FloatField(null=True)
    edits = models.PositiveIntegerField(null=True)
    edits_unaided = models.PositiveIntegerField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    facets = models.TextField()
    labels = models.BinaryField()
    suggestion = models.BinaryField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["transcript"], condition=Q(chosen=True), name="one_chosen"
            )
        ]
        indexes = [models.Index(fields=["project", "annotator"], name="revisions_by_annotator")]
