"""Finding the files in what a user named. Archives are read in place and never extracted."""

import os
import posixpath
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.report import Report
from dialoom.formats.source import Source

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]


def discover(paths: Paths, report: Report, stack: ExitStack) -> list[Source]:
    """Archives stay open until ``stack`` closes."""
    named = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    finder = _Finder(report, stack, named)
    sources = [source for path in named for source in finder.expand(path)]
    for source in sources:
        source.others = sources
    return sources


def check_archive(archive: zipfile.ZipFile, packed_size: int) -> None:
    """``zipfile`` reads no more than a member's stated size, so those sizes can be trusted."""
    members = archive.infolist()
    if len(members) > limits.MAX_MEMBERS:
        raise InputError(f"the archive has more than {limits.MAX_MEMBERS:,} members")
    if sum(member.file_size for member in members) > limits.unpacked_limit(packed_size):
        raise InputError(limits.TOO_LARGE)
    # Only deflate is unpacked in steps of bounded size.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError("the archive uses an unusual compression; pack it as an ordinary zip")


def _placed(path: Path) -> Path:
    """One spelling for each file, however its folder was reached."""
    return path.parent.resolve() / path.name


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part != ".." and part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except (RuntimeError, ValueError):
        raise InputError("the archive is encrypted or damaged") from None


class _Finder:
    def __init__(self, report: Report, stack: ExitStack, named: list[Path]) -> None:
        self._report = report
        self._stack = stack
        self._named = named
        self._files: dict[Path, Source] = {}

    def expand(self, path: Path) -> list[Source]:
        if not path.is_dir():
            if not path.is_file():
                cause = "not a regular file" if path.exists() else "no such file or folder"
                raise InputError(cause, file=path.name)
            return self._unpack(self._file(path, path.name), path)
        sources = []
        for file in sorted(path.rglob("*")):
            relative = file.relative_to(path)
            if file.is_file() and not _is_hidden(relative.parts):
                source = self._file(file, relative.as_posix())
                source.named, source.folder = False, relative.parts[:-1]
                sources += self._unpack(source, file)
        return sources

    def _file(self, path: Path, name: str) -> Source:
        path = _placed(path)
        if path not in self._files:
            source = Source(name, path.stat().st_size, lambda: path.open("rb"), self._report)
            source.beside = partial(self._file_beside, path)
            self._files[path] = source
        self._files[path].name = name
        return self._files[path]

    def _file_beside(self, path: Path, name: str) -> Source | None:
        beside = path.parent / name
        near = [beside, beside.with_name(f"{beside.name}.gz")]
        given = [other for other in self._named if other.name.removesuffix(".gz") == name]
        found = next((file for file in near + given if file.is_file()), None)
        if found is None:
            return None
        return self._files.get(_placed(found)) or self._file(found, found.name)

    def _unpack(self, source: Source, path: Path) -> list[Source]:
        with source.blamed():
            if source.suffix == ".xlsx" or not source.head.startswith((b"PK\3\4", b"PK\5\6")):
                return [source]
            try:
                archive = self._stack.enter_context(zipfile.ZipFile(path))
            except (NotImplementedError, ValueError) as error:
                raise InputError(f"the archive is damaged ({error})") from None
            if "[Content_Types].xml" in archive.namelist():
                return [source]
            check_archive(archive, source.size)
        members: dict[PurePosixPath, Source] = {}
        sources = []
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = PurePosixPath(member.filename.replace("\\", "/"))
            if not inner.name or member.is_dir() or _is_hidden(inner.parts):
                continue
            opener = partial(_open_member, archive, member)
            name = f"{source.name}/{inner}"
            found = Source(
                name, member.file_size, opener, self._report, packed_size=member.compress_size
            )
            found.named, found.folder = False, inner.parts[:-1]
            found.beside = partial(_member_beside, members, inner.parent)
            members[inner.parent / found.path.name] = found
            sources.append(found)
        return sources


def _member_beside(
    members: dict[PurePosixPath, Source], folder: PurePosixPath, name: str
) -> Source | None:
    return members.get(PurePosixPath(posixpath.normpath(folder / name)))
