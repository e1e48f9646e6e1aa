"""YAML with every scalar left as text, since ``no``, ``19:30`` and ``007`` are all slot values."""

from collections.abc import Iterator
from typing import Any

import yaml

from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.source import Source

SUFFIXES = (".yml", ".yaml")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null")


def load_yaml(source: Source) -> Any:
    text = source.whole()
    try:
        return _Builder(yaml.parse(text, _LOADER)).document()
    except yaml.MarkedYAMLError as error:
        raise InputError(
            f"invalid YAML: {error.problem}", place=_place(error.problem_mark)
        ) from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"invalid YAML: {error.reason}") from None


def _place(mark: Any) -> str:
    return f"line {mark.line + 1}, column {mark.column + 1}"


class _Builder:
    """PyYAML's own loaders bound neither nesting nor what aliases expand to."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def document(self) -> Any:
        documents = [
            self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)
        ]
        documents = [document for document in documents if document is not None]
        if len(documents) > 1:
            raise InputError("the file holds several YAML documents")
        return documents[0] if documents else None

    def _value(self, event: Any, depth: int) -> Any:
        if depth > limits.MAX_NESTING:
            raise InputError(limits.TOO_DEEP, place=_place(event.start_mark))
        before = self._size
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InputError(f"unknown alias *{event.anchor}", place=_place(event.start_mark))
            value, size = self._anchors[event.anchor or ""]
            self._grow(size)
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
            self._grow(len(event.value))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(depth + 1)
        self._grow(8)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._members():
            key = self._value(event, depth)
            if not isinstance(key, str) or key in mapping:
                cause = f"{key!r} is given twice" if isinstance(key, str) else "a key must be text"
                raise InputError(cause, place=_place(event.start_mark))
            mapping[key] = self._value(next(self._events), depth)
        inherited = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return {**inherited, **mapping}

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > limits.MAX_RECORD_LENGTH:
            raise InputError(limits.TOO_LONG)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Left to itself, PyYAML writes the rarer line breaks so that they read back as spaces.
        style = '"' if any(mark in data for mark in "\x85\u2028\u2029") else None
        style = style or ("|" if "\n" in data else None)
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_yaml(content: Any) -> str:
    return yaml.dump(content, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)
