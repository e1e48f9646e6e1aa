"""Label Studio's JSON and JSON-MIN exports. A task is one turn, or a dialogue in ``Paragraphs``.

``Labels`` are spans and ``Choices`` are intents. Relations and other results wait in ``meta``.
"""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from msgspec import Struct

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format, Record, checked, first_of, others, write_list
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import intents_and_spans, marked, span_key, with_intents
from dialoom.formats.utterances import place, placed, regrouped

_MIN_KEYS = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_MIN_CHOICES = ("intent", "choice", "choices", "label", "sentiment", "category", "topic")
_TEXT_KEYS = ("text", "utterance", "sentence", "message", "content")
_SPAN_TYPES = ("labels", "paragraphlabels")


class _Result(Struct):
    type: str = ""
    value: Record = {}
    to_name: str = ""


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(Struct):
    data: Record
    annotations: list[_Annotation] = []
    predictions: list[_Annotation | int] = []


class _Region(Struct):
    start: int | str
    end: int | str
    labels: list[str] = []
    paragraphlabels: list[str] = []
    startOffset: int = 0
    endOffset: int = 0
    text: Any = None


class _Paragraph(Struct):
    text: str
    author: str = ""
    speaker: str = ""


class _Kept(Struct):
    text_key: str = "text"
    data: Record = {}
    task: Record = {}
    annotation: Record = {}
    further: list[Record] = []
    """Other people's annotations of the same task."""
    results: dict[str, Record] = {}
    """The id and control of each span's or choice's result."""
    other_results: list[Record] = []


class LabelStudio(Format):
    name = "label-studio"
    title = "Label Studio"
    extension = ".json"
    holds = CONVERSATION | Part.SPLIT | Part.FRAMES | Part.NO_FRAMES

    def recognises(self, source: Source) -> bool:
        sample = source.sample
        is_short = "annotation_id" in sample or any(_are_regions(sample, key) for key in sample)
        return (isinstance(sample.get("data"), dict) and "text" not in sample) or is_short

    def read(self, source: Source) -> Iterator[Dialogue]:
        return regrouped((self._piece(record, source) for record in source.records()), source)

    def _piece(self, record: Any, source: Source) -> tuple[Dialogue, bool]:
        if not isinstance(checked(record, Record).get("data"), dict):
            record = _in_full(record)
        if "completions" in record:
            record["annotations"] = record.pop("completions")
        task = checked(record, _Task)
        done = [n for n, one in enumerate(task.annotations) if not one.was_cancelled]
        chosen = min(done, key=lambda n: not task.annotations[n].ground_truth, default=None)
        annotation = None if chosen is None else record["annotations"].pop(chosen)
        if len(done) > 1:
            source.note("Tasks with further annotations, which are kept in meta")
        if annotation is None and task.predictions:
            source.report.note("Tasks with only predictions, which are kept in meta")
        results = annotation.get("result", []) if annotation else []
        key = _text_key(task.data, results)
        data = others(task.data, key)
        turns = _turns(task.data[key], source)
        kept: Record = {
            "text_key": None if key == "text" or turns[1:] else key,
            "task": others(record, "data", "annotations"),
            "annotation": others(annotation or {}, "result"),
            "further": record.get("annotations"),
        }
        if annotation is not None:
            elsewhere = {name for name in data if isinstance(data[name], str)}
            kept |= _label(turns, results, elsewhere, source)
        dialogue, is_part = place(turns[0], data, record.get("id"), source)
        dialogue.turns = turns
        turns[0].meta = self.keep({k: v for k, v in (kept | {"data": data}).items() if v})
        return dialogue, is_part

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        turns = placed(dialogues, report)
        write_list((self._task(turn, fields, report) for turn, fields in turns), out)

    def _task(self, turn: Turn, fields: Record, report: Report) -> Record:
        kept = self.kept(turn, _Kept)
        task = dict(kept.get("task", {}))
        if "turn" not in fields and fields.get("dialogue_id") == str(task.get("id")):
            del fields["dialogue_id"]
        task["data"] = {**kept.get("data", {}), **fields, kept.get("text_key", "text"): turn.text}
        task["annotations"] = []
        if turn.frames is not None:
            annotation = {**kept.get("annotation", {}), "result": _results(turn, kept, report)}
            if turn.origin == "machine":
                task["predictions"] = [{"result": annotation["result"], "score": turn.confidence}]
            else:
                task["annotations"].append(annotation)
        task["annotations"] += kept.get("further", ())
        return task


def _are_regions(record: Record, key: str) -> bool:
    first = first_of(record, key)
    return "start" in first and any(kind in first for kind in _SPAN_TYPES)


def _in_full(record: Record) -> Record:
    """A JSON-MIN record mixes the task's data with its results, each under its control's name."""
    data = others(record, "id", *_MIN_KEYS)
    results = []
    for key, value in list(data.items()):
        control = {"from_name": key, "to_name": "text"}
        if _are_regions(record, key):
            kind = next(kind for kind in _SPAN_TYPES if kind in value[0])
            results += [{**control, "type": kind, "value": one} for one in data.pop(key)]
        elif isinstance(value, dict) and "choices" in value:
            results.append({**control, "type": "choices", "value": data.pop(key)})
        elif key in _MIN_CHOICES and isinstance(value, str):
            results.append({**control, "type": "choices", "value": {"choices": [data.pop(key)]}})
    names = {"annotator": "completed_by", "annotation_id": "id"}
    annotation = {names.get(key, key): record[key] for key in _MIN_KEYS if key in record}
    annotations = [annotation | {"result": results}] if results or annotation.get("id") else []
    return {"data": data, "annotations": annotations} | (
        {"id": record["id"]} if "id" in record else {}
    )


def _text_key(data: Record, results: list[Record]) -> str:
    """The labelling configuration is not exported, so the spans' own words have to tell."""
    texts = [key for key, value in data.items() if isinstance(value, str)]
    talks = [key for key in data if "text" in first_of(data, key)]
    if talks and ("text" not in texts or any(r.get("type") == "paragraphlabels" for r in results)):
        return talks[0]
    if not texts:
        raise InputError("the task's data has no text")
    regions = [checked(r.get("value"), _Region) for r in results if r.get("type") == "labels"]
    targets = {result.get("to_name") for result in results}

    def fit(key: str) -> tuple[int, bool, bool, int]:
        right = sum(data[key][_index(r.start) : _index(r.end)] == r.text for r in regions)
        return right, key in targets, key.lower() in _TEXT_KEYS, len(data[key])

    return max(texts, key=fit)


def _index(number: int | str) -> int:
    return (
        int(number) if isinstance(number, int) or (number.isdecimal() and len(number) < 10) else -1
    )


def _turns(content: Any, source: Source) -> list[Turn]:
    if isinstance(content, str):
        return [Turn("user", content)]
    paragraphs = checked(content, list[_Paragraph])
    names = [paragraph.author or paragraph.speaker for paragraph in paragraphs]
    cast = source.cast
    cast.begin(names)
    return [Turn(cast.speaker(name), one.text) for name, one in zip(names, paragraphs, strict=True)]


def _label(turns: list[Turn], results: list[Record], elsewhere: set[str], source: Source) -> Record:
    """Set the turns' frames, and return what else their writer will need.

    ``elsewhere`` names the task's other texts, whose spans are none of ours.
    """
    spans: list[list[Frame]] = [[] for _ in turns]
    intents: list[str] = []
    controls: Record = {}
    unread = []
    for result in results:
        frames: list[Frame] = []
        if result.get("type") == "choices" and len(turns) == 1:
            chosen = checked(result.get("value", {}).get("choices", []), list[str])
            frames = [Frame(name) for name in chosen]
            intents += chosen
        elif result.get("type") in _SPAN_TYPES and not _marks_another(result, elsewhere, turns[0]):
            region = checked(result.get("value"), _Region)
            start, end, number = _index(region.start), _index(region.end), 0
            if region.paragraphlabels:
                number = start if start == end else -1
                start, end = region.startOffset, region.endOffset
            if 0 <= number < len(turns):
                text = turns[number].text
                start, end = _fitted(text, start, end, region.text, source)
                frames = [
                    marked(text, name, start, end)
                    for name in region.labels + region.paragraphlabels
                ]
                spans[number] += frames
        if not frames:
            unread.append(result)
        elif result["type"] != "paragraphlabels":
            controls |= {span_key(frame): others(result, "value", "type") for frame in frames}
    source.report.note("Relations and other results, kept in meta", count=len(unread))
    for turn, found in zip(turns, spans, strict=True):
        turn.frames = with_intents(found, intents)
    return {"results": controls, "other_results": unread}


def _marks_another(result: Record, elsewhere: set[str], turn: Turn) -> bool:
    """A control's name need not be its text's, so the stated words have the last say."""
    region = checked(result.get("value"), _Region)
    fits = turn.text[_index(region.start) : _index(region.end)] == region.text
    return str(result.get("to_name")) in elsewhere and not fits


def _fitted(text: str, start: int, end: int, words: Any, source: Source) -> tuple[int, int]:
    """Older versions count UTF-16 units, and some count a Windows line break as one."""
    if not isinstance(words, str) or text[start:end] in (words, words.replace("\\n", "\n")):
        return start, end
    reach = sum(char > "\uffff" or char == "\r" for char in text[: end * 2])
    near = [
        at for at in range(max(0, start - reach), start + reach + 1) if text.startswith(words, at)
    ]
    if not near or not words:
        source.note("Spans whose stated words differ from the text", repr(words[:40]))
        return start, end
    start = min(near, key=lambda at: abs(at - start))
    source.note("Spans moved onto their stated words", repr(words[:40]))
    return start, start + len(words)


def _results(turn: Turn, kept: Record, report: Report) -> list[Record]:
    intents, spans = intents_and_spans(turn, report, overlaps=True)
    controls = kept.get("results", {})
    results: dict[str, Record] = {}
    for frame in (*spans, *map(Frame, intents)):
        kind, name = ("labels", "label") if frame.span else ("choices", "intent")
        control = {"from_name": name, "to_name": "text", **controls.get(span_key(frame), {})}
        value: Record = {kind: []}
        if frame.span:
            words = turn.text[frame.start : frame.end]
            value = {"start": frame.start, "end": frame.end, "text": words, kind: []}
        # Several labels on one region, or choices of one control, are a single result.
        result = results.setdefault(
            f"{frame.span}{control}", {**control, "type": kind, "value": value}
        )
        result["value"][kind].append(frame.slot or frame.intent)
    rest = kept.get("other_results", [])
    ids = {str(result.get("id")) for result in (*results.values(), *rest)}
    whole = [r for r in rest if all(str(r[end]) in ids for end in ("from_id", "to_id") if end in r)]
    report.dropped("relations whose span has changed", len(rest) - len(whole))
    return [*results.values(), *whole]
