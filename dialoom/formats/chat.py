"""``messages`` with roles, as chat models are tuned on. ShareGPT's ``conversations`` are read too.

Here "system" is the prompt and "assistant" is our system. Prompts and tool calls are not turns,
so they wait in ``meta`` to be written back in their places.
"""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from msgspec import Struct

from dialoom.dialogue import Dialogue, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format, Record, checked, first_of, others, write_lines
from dialoom.formats.losses import CONVERSATION
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import speaker_named

_NOT_TURNS = ("developer", "tool", "function", "function_call", "observation", "ipython")
_SHAREGPT = {"from": "role", "value": "content"}


class _Message(Struct):
    role: str
    content: str | list[Record] | None = None


class _Kept(Struct):
    before: list[Record] = []
    after: list[Record] = []
    parts: list[Record] = []
    """Content that is not text, such as images."""
    rest: Record = {}


class Chat(Format):
    name = "chat"
    title = "Chat messages"
    extension = ".jsonl"
    holds = CONVERSATION

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, "messages") or first_of(source.sample, "conversations")
        return "role" in first or "from" in first or {"role", "content"} <= source.sample.keys()

    def read(self, source: Source) -> Iterator[Dialogue]:
        if "role" in source.sample:
            yield self.dialogue({"messages": list(source.records())})
            return
        for record in source.records():
            yield self.dialogue({"messages": record} if isinstance(record, list) else record)

    def dialogue(self, record: Any) -> Dialogue:
        key = "conversations" if "conversations" in checked(record, Record) else "messages"
        if key not in record:
            raise InputError("missing the field `messages`")
        raws = [
            {_SHAREGPT.get(name, name): value for name, value in message.items()}
            for message in checked(record[key], list[Record])
        ]
        messages = checked(raws, list[_Message])
        roles = [message.role.strip().lower() for message in messages]
        system_speaks = (
            set(roles) == {"user", "system"} and "system" in roles[roles.index("user") :]
        )
        turns: list[Turn] = []
        waiting: list[Record] = []
        for role, message, raw in zip(roles, messages, raws, strict=True):
            is_prompt = role == "system" and not system_speaks
            if role == "user" and message.content is None:
                raise InputError("a user's message has no content")
            if is_prompt or role in _NOT_TURNS or message.content is None:
                waiting.append(raw)
                continue
            content = message.content
            parts = [{"text": content}] if isinstance(content, str) else content
            kept = {
                "before": waiting,
                "parts": [part for part in parts if not isinstance(part.get("text"), str)],
                "rest": others(raw, "role", "content"),
            }
            text = "\n".join(part["text"] for part in parts if isinstance(part.get("text"), str))
            meta = self.keep({name: value for name, value in kept.items() if value})
            turns.append(Turn(speaker_named(role), text, meta=meta))
            waiting = []
        name = record["id"] if isinstance(record.get("id"), str | int) else None
        kept = {"after": waiting, "rest": others(record, key, "id")}
        meta = self.keep({name: value for name, value in kept.items() if value})
        return Dialogue(id=None if name is None else str(name), turns=turns, meta=meta)

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        write_lines(map(self._record, dialogues), out)

    def _record(self, dialogue: Dialogue) -> Record:
        messages = []
        for turn in dialogue.turns:
            kept = self.kept(turn, _Kept)
            content: Any = turn.text
            if kept.get("parts"):
                content = [{"type": "text", "text": turn.text}, *kept["parts"]]
            role = "user" if turn.speaker == "user" else "assistant"
            messages += kept.get("before", ())
            messages.append({**kept.get("rest", {}), "role": role, "content": content})
        kept = self.kept(dialogue, _Kept)
        named = {} if dialogue.id is None else {"id": dialogue.id}
        return {**named, **kept.get("rest", {}), "messages": messages + kept.get("after", [])}
