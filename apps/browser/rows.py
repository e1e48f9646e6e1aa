"""What the list says about each dialogue."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from apps.annotation.models import Note, Seat
from apps.corpus.models import Revision, Transcript
from apps.learning.models import Suggestion
from dialoom.text import fold


@dataclass
class Row:
    transcript: Transcript
    turn: int
    """The first that holds the search text."""
    text: str
    turns: int
    status: str = "done"
    flagged: bool = False
    annotator: str = ""
    assignees: list[str] = field(default_factory=list)
    confidence: float | None = None


def rows_for(page: Sequence[Transcript], search: str) -> list[Row]:
    rows, wanted = {}, fold(search)
    for transcript in page:
        turns = transcript.dialogue().turns
        hit = next((index for index, turn in enumerate(turns) if wanted in fold(turn.text)), 0)
        rows[transcript.pk] = Row(transcript, hit, turns[hit].text, len(turns))
    seats = Seat.objects.filter(transcript__in=rows, done=False)
    for key, holder, meant in seats.values_list(
        "transcript", "holder__username", "meant_for__username"
    ):
        if holder or rows[key].status == "done":
            rows[key].status = "started" if holder else "waiting"
        rows[key].assignees += filter(None, [holder or meant])
    chosen = Revision.objects.filter(transcript__in=rows, chosen=True)
    for key, annotator in chosen.values_list("transcript", "annotator"):
        rows[key].annotator = annotator
    for key in Note.objects.filter(transcript__in=rows, kind="flag").values_list(
        "transcript", flat=True
    ):
        rows[key].flagged = True
    waiting = [key for key, row in rows.items() if row.status != "done"]
    for key, confidence in Suggestion.objects.filter(pk__in=waiting).values_list(
        "pk", "confidence"
    ):
        rows[key].confidence = confidence
    return list(rows.values())
