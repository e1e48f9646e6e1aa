"""From dialogues to a file, folder or archive that appears whole or not at all."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from dialoom.dialogue import Dialogue
from dialoom.errors import DialoomError
from dialoom.formats.base import Format
from dialoom.formats.discovery import PathName
from dialoom.formats.losses import counting_losses
from dialoom.formats.registry import FORMATS
from dialoom.formats.report import Report

STANDARD_OUTPUT = Path("/dev/stdout")


def write(
    dialogues: Iterable[Dialogue],
    path: PathName,
    format: str = "jsonl",
    *,
    report: Report | None = None,
) -> int:
    """Write the dialogues and return their number. ``report`` learns what the format dropped."""
    writer = FORMATS.get(format)()
    report = Report() if report is None else report
    target = Path(path)
    count = 0

    def counted() -> Iterator[Dialogue]:
        nonlocal count
        own = writer.meta_key or writer.name
        for dialogue in counting_losses(dialogues, writer.holds, own, report):
            count += 1
            yield dialogue

    try:
        _check_target(writer, target)
        is_special = target.exists() and not (target.is_file() or target.is_dir())
        is_stream = is_special or target == STANDARD_OUTPUT
        final = target if is_stream else target.resolve()
        near = None if is_stream else final.parent
        with tempfile.TemporaryDirectory(prefix=".dialoom-", dir=near) as scratch:
            result = _produce(writer, counted(), target, Path(scratch), report)
            if count and result.is_file() and not result.stat().st_size:
                raise DialoomError(f"No turn has labels that {writer.name} can hold.")
            if is_stream:
                with result.open("rb") as finished, _stream(target) as stream:
                    shutil.copyfileobj(finished, stream)
            elif final.is_dir():
                for file in _files_in(result):
                    moved = final / file.relative_to(result)
                    moved.parent.mkdir(parents=True, exist_ok=True)
                    file.replace(moved)
            else:
                result.replace(final)
    except OSError as error:
        raise DialoomError(
            f"{target.name}: cannot be written ({error.strerror or error})"
        ) from None
    return count


def _stream(target: Path) -> IO[bytes]:
    """Opened again by its name, standard output would have an offset of its own."""
    return open(1, "wb", closefd=False) if target == STANDARD_OUTPUT else target.open("wb")


def _check_target(writer: Format, target: Path) -> None:
    makes_folder = writer.several_files and target.suffix.lower() != ".zip"
    if makes_folder and (target.suffix.lower() == ".gz" or target.is_file()):
        raise DialoomError(
            f"{target.name}: {writer.name} is several files; name a folder or a .zip"
        )
    if not target.parent.is_dir():
        raise DialoomError(f"{target}: its folder does not exist")
    if not makes_folder and target.is_dir():
        raise DialoomError(f"{target.name}: this is a folder; name a file")


def _produce(
    writer: Format, dialogues: Iterable[Dialogue], target: Path, scratch: Path, report: Report
) -> Path:
    folder = scratch / "files"
    folder.mkdir()
    packing = target.suffix.lower()
    result = folder
    if writer.several_files:
        writer.write_files(dialogues, folder, report)
    else:
        result = folder / f"dialogues{writer.extension}"
        with result.open("wb") as out:
            writer.write(dialogues, out, report)
    if packing == ".gz":
        with (
            result.open("rb") as content,
            (scratch / "packed.gz").open("wb") as out,
            gzip.GzipFile("", "wb", 6, out, mtime=0) as packed,
        ):
            shutil.copyfileobj(content, packed)
        return scratch / "packed.gz"
    if packing != ".zip":
        return result
    with zipfile.ZipFile(scratch / "packed.zip", "w") as archive:
        for file in _files_in(folder):
            with file.open("rb") as content:
                add_member(
                    archive, file.relative_to(folder).as_posix(), content, file.stat().st_size
                )
    return scratch / "packed.zip"


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def add_member(archive: zipfile.ZipFile, name: str, content: IO[bytes], size: int) -> None:
    """With a fixed date, so that the same dialogues give the same bytes."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
    member.external_attr = 0o644 << 16
    with archive.open(member, "w") as packed:
        shutil.copyfileobj(content, packed)
