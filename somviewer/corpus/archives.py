"""The members of zip, tar and compressed files, unpacked in memory only."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, TypeAlias, cast

from somviewer.corpus.file import BLOCK, File
from somviewer.corpus.findings import Unreadable, reason_for
from somviewer.corpus.limits import Allowance
from somviewer.corpus.listing import Entry, is_clutter
from somviewer.errors import Cancelled
from somviewer.util.files import encoding_of

Unpacker: TypeAlias = Callable[[File, Allowance], AbstractContextManager[list[Entry]]]

_ENCRYPTED, _UTF_8 = 1, 0x800  # flags of a zip member
_CODE_PAGES = (
    "utf-8", "cp850", "cp852", "cp857", "cp866", "cp737", "cp932", "gb18030", "cp949", "big5",
)  # fmt: skip
_SHORT_FOR_TAR = (".tgz", ".tbz2", ".txz")


@contextmanager
def _zip(file: File, allowance: Allowance) -> Iterator[list[Entry]]:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable("it needs a password")
        try:
            return archive.open(member)
        except NotImplementedError:
            raise Unreadable("it is packed by a method that is not read") from None

    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        listed = [
            (name, item.file_size, partial(opened, item))
            for name, item in zip(_names(members), members, strict=True)
        ]
        yield _entries(file, allowance, listed)


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Without the flag for UTF-8, they are in their computer's code page, not always zipfile's."""
    raw = {
        each: each.filename.encode("cp437", "replace")
        for each in members
        if not each.flag_bits & _UTF_8
    }
    foreign = b"\n".join(name for name in raw.values() if not name.isascii())
    encoding = (foreign and encoding_of(foreign, _CODE_PAGES)) or "cp437"
    return [
        raw[each].decode(encoding, "replace") if each in raw else each.filename for each in members
    ]


@contextmanager
def _tar(file: File, allowance: Allowance) -> Iterator[list[Entry]]:
    def opened(member: tarfile.TarInfo) -> IO[bytes]:
        return cast(IO[bytes], archive.extractfile(member))

    with file.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        listed = []
        for member in archive:
            file.report(0)
            if member.isfile():
                listed.append((member.name, member.size, partial(opened, member)))
        yield _entries(file, allowance, listed)


@contextmanager
def _compressed(
    decompressor: Callable[[IO[bytes]], Any], file: File, allowance: Allowance
) -> Iterator[list[Entry]]:
    """One file, or the members of one tar file."""
    unpacked = io.BytesIO()
    with file.open() as stream, decompressor(stream) as source:
        position = 0
        while block := source.read(BLOCK):
            allowance.spend(len(block) - (stream.tell() - position))
            position = stream.tell()
            unpacked.write(block)
            file.report(0)
    data, name = unpacked.getvalue(), PurePosixPath(file.name)
    if name.suffix.lower() in _SHORT_FOR_TAR or name.stem.lower().endswith(".tar"):
        with _tar(File(file.name, data, report=file.report), allowance) as entries:
            yield entries
    else:
        yield [Entry((name.stem,), len(data), lambda: data)]


def _entries(
    file: File, allowance: Allowance, listed: list[tuple[str, int, partial[IO[bytes]]]]
) -> list[Entry]:
    allowance.spend(sum(size for _, size, _ in listed) - file.size)
    entries = []
    for name, size, opened in listed:
        parts = tuple(part for part in name.replace("\\", "/").split("/") if part.strip("."))
        if parts and not any(map(is_clutter, parts)):
            entries.append(Entry(parts, size, partial(_load, file, opened)))
    return entries


def _load(archive: File, opened: Callable[[], IO[bytes]]) -> bytes:
    data = io.BytesIO()
    try:
        with opened() as member:
            while block := member.read(BLOCK):
                data.write(block)
                archive.report(0)
    except Cancelled:
        raise
    except Exception as error:  # each decompressor has its own
        raise Unreadable(reason_for(error)) from error
    return data.getvalue()


ARCHIVES: dict[str, Unpacker] = {
    ".zip": _zip,
    ".tar": _tar,
    **dict.fromkeys((".gz", ".tgz"), partial(_compressed, gzip.open)),
    **dict.fromkeys((".bz2", ".tbz2"), partial(_compressed, bz2.open)),
    **dict.fromkeys((".xz", ".txz"), partial(_compressed, lzma.open)),
}
