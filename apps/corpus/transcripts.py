"""Storing and finding a project's dialogues."""

from hashlib import blake2b

import msgspec
from django.db.models import QuerySet

from apps.corpus import goals
from apps.corpus.models import Transcript
from apps.projects.models import Project
from apps.projects.terms import Terms
from apps.web import sql
from dialoom.dialogue import Dialogue, Split
from dialoom.text import fold

_HELD_OUT: dict[int, Split] = {0: "dev", 1: "test"}


def published(project: Project) -> QuerySet[Transcript]:
    return project.transcripts.filter(batch__published=True, removed=False)


def lock(transcript: Transcript) -> int:
    """Hold it until the transaction ends. Returns the current version of its text."""
    query = "SELECT text_version FROM corpus_transcript WHERE id = %(id)s"
    return int(sql.rows(query + sql.locking("FOR NO KEY UPDATE"), id=transcript.pk)[0][0])


def _searchable(text: str) -> str:
    return fold(text.replace("\0", " "))


def containing(transcripts: QuerySet[Transcript], text: str) -> QuerySet[Transcript]:
    wanted = _searchable(text)
    return transcripts.filter(search_text__contains=wanted) if wanted else transcripts


def set_text(transcript: Transcript, dialogue: Dialogue, terms: Terms) -> None:
    goal = goals.with_ids(dialogue.goal, terms) if dialogue.goal else None
    plain = Dialogue(goal=goal, turns=dialogue.unlabelled().turns, meta=dialogue.meta)
    transcript.content = msgspec.json.encode(plain)
    # One line a turn, so that no hit runs across two.
    lines = [transcript.name, *(turn.text for turn in dialogue.turns)]
    transcript.search_text = "\n".join(map(_searchable, lines))


def split_for(dialogue: Dialogue) -> Split:
    """A tenth each for dev and test, by the text, so that copies never straddle two splits."""
    if dialogue.split:
        return dialogue.split
    text = fold(" ".join(turn.text for turn in dialogue.turns))
    return _HELD_OUT.get(
        int.from_bytes(blake2b(text.encode(), digest_size=4).digest()) % 10, "train"
    )
