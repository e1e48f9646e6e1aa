"""Appending labellings, and reading them back with their text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from apps.corpus import labels
from apps.corpus.facets import facets_of
from apps.corpus.models import Revision, Transcript
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from dialoom import Dialogue

CHUNK = 200


def append(*revisions: Revision) -> None:
    """Save revisions. The caller holds the lock on their transcripts.

    The chosen revision is the latest one of the first person to submit, until somebody reviews
    it. Imported labels are chosen only while no person has submitted.
    """
    transcript_ids = {revision.transcript_id for revision in revisions}
    stored = Revision.objects.filter(transcript_id__in=transcript_ids, chosen=True)
    before = list(stored.only("transcript_id", "author_id", "annotator", "chosen"))
    holders = {holder.transcript_id: holder for holder in before}
    for revision in revisions:
        holder = holders.get(revision.transcript_id)
        revision.facets = facets_of(revision.labels)
        revision.chosen = holder is None or _supersedes(revision, holder)
        if revision.chosen:
            holders[revision.transcript_id] = revision
            if holder:
                holder.chosen = False
    if superseded := [holder.pk for holder in before if not holder.chosen]:
        Revision.objects.filter(pk__in=superseded).update(chosen=False)
    Revision.objects.bulk_create(revisions)


def _supersedes(revision: Revision, holder: Revision) -> bool:
    if revision.is_review:
        return True
    if revision.author_id:
        return holder.author_id in (None, revision.author_id)
    return holder.author_id is None and holder.annotator == revision.annotator


def latest_by_annotator(revisions: Iterable[Revision]) -> list[Revision]:
    """Given in order of saving."""
    return list({(each.author_id, each.annotator): each for each in revisions}.values())


def in_chunks(transcripts: QuerySet[Transcript]) -> Iterator[list[Transcript]]:
    """Short queries, so that no cursor stays open while others write."""
    after = 0
    ordered = transcripts.defer("search_text").order_by("pk")
    while chunk := list(ordered.filter(pk__gt=after)[:CHUNK]):
        yield chunk
        after = chunk[-1].pk


def with_labels(
    project: Project, transcripts: list[Transcript], *, all_annotators: bool = False
) -> Iterator[tuple[Transcript, Dialogue]]:
    """Each dialogue with its chosen labels, or once for each annotator. Unlabelled ones too."""
    terms = knowledge(project).terms
    rows = Revision.objects.filter(transcript__in=transcripts).defer(
        "suggestion", "facets", "created"
    )
    found: dict[int, list[Revision]] = defaultdict(list)
    for revision in rows.order_by("pk") if all_annotators else rows.filter(chosen=True):
        found[revision.transcript_id].append(revision)
    for transcript in transcripts:
        revisions = latest_by_annotator(found[transcript.pk])
        if any(each.text_version != transcript.text_version for each in revisions):
            # The text was corrected between the two queries.
            transcript.refresh_from_db()
            current = rows.filter(transcript=transcript, text_version=transcript.text_version)
            revisions = latest_by_annotator(
                current.order_by("pk") if all_annotators else current.filter(chosen=True)
            )
        text = transcript.dialogue()
        if not revisions:
            yield transcript, text
        for revision in sorted(revisions, key=lambda each: not each.chosen):
            dialogue = labels.decode(revision.labels, text, terms)
            dialogue.annotator = revision.annotator or None
            yield transcript, dialogue


def trusted(project: Project, transcripts: QuerySet[Transcript]) -> Iterator[Dialogue]:
    """The dialogues that have people's or imported labels, with only those."""
    for chunk in in_chunks(transcripts.filter(revisions__chosen=True)):
        for _, dialogue in with_labels(project, chunk):
            if (checked := dialogue.without_machine_labels()).is_labelled:
                yield checked
