"""Files to findings: each file goes to its reader, here or in a worker."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeAlias

from somviewer.corpus import formats, limits
from somviewer.corpus.archives import ARCHIVES
from somviewer.corpus.collection import TableLayout
from somviewer.corpus.file import File, read_with
from somviewer.corpus.findings import (
    Attachment,
    FileStart,
    Finding,
    Remark,
    Unreadable,
    guarded,
    reason_for,
)
from somviewer.corpus.formats import recognition, sniffing
from somviewer.corpus.limits import Allowance
from somviewer.corpus.listing import Entry, arrange
from somviewer.corpus.subprocesses import Subprocesses
from somviewer.documents import Document, Skipped
from somviewer.errors import Cancelled, SomviewerError
from somviewer.progress import Progress
from somviewer.settings import ReadOptions
from somviewer.util.files import check_room

SUFFIXES = (*formats.BY_SUFFIX, *ARCHIVES)

_AHEAD = 32  # files that are handed to the subprocesses before their turn
_POLL_SECONDS = 0.05
_TOO_DEEP = f"it lies inside more archives than the limit of {limits.ARCHIVE_DEPTH}"


Wishes: TypeAlias = Callable[[Entry], tuple[ReadOptions, Sequence[TableLayout]]]


def read_entries(
    listed: Sequence[Entry | Remark], wishes: Wishes, progress: Progress
) -> Iterator[Finding]:
    """`wishes` gives the roles that are settled for a file's tables, and layouts to go by."""
    check_room(2 * sum(item.size for item in listed if isinstance(item, Entry)))
    progress.begin("Reading", _steps(listed))
    with closing(Subprocesses()) as subprocesses:
        waiting: deque[Iterable[Finding]] = deque()
        for job in _Planner(wishes, progress, subprocesses).jobs(listed):
            waiting.append(job)
            if len(waiting) > _AHEAD:
                yield from waiting.popleft()
        while waiting:
            yield from waiting.popleft()


def _steps(listed: Iterable[Entry | Remark]) -> int:
    """One for each file, and one for each megabyte."""
    return sum(1 + item.size // limits.MEGABYTE for item in listed if isinstance(item, Entry))


@dataclass
class _Meter:
    """One file's part of the progress."""

    progress: Progress
    steps: int
    done: int = 0

    def report(self, share: float) -> None:
        self.progress.check()
        if (steps := int(min(share, 1) * self.steps) - self.done) > 0:
            self.done += steps
            self.progress.advance(steps)


@dataclass(frozen=True)
class _Planner:
    """Turns entries into jobs. A job gives a file's findings when it is iterated."""

    wishes: Wishes
    progress: Progress
    subprocesses: Subprocesses
    depth: int = 0  # of archives around the entries
    allowance: Allowance | None = None  # of the outermost of them

    def jobs(self, listed: Iterable[Entry | Remark]) -> Iterator[Iterable[Finding]]:
        for item in listed:
            if isinstance(item, Remark):
                yield [item]
                continue
            meter = _Meter(self.progress, _steps([item]))
            try:
                yield from self._jobs_for(item, meter)
            except (Cancelled, SomviewerError):
                raise
            except Exception as error:  # archive libraries raise all kinds on damaged input
                yield [Skipped(item.name, reason_for(error))]
                meter.report(1)

    def _jobs_for(self, entry: Entry, meter: _Meter) -> Iterator[Iterable[Finding]]:
        limits.check_size(entry.size, limits.FILE_SIZE)
        options, earlier = self.wishes(entry)
        file = File(
            entry.name,
            entry.load(),
            options,
            earlier=earlier,
            people=entry.people,
            is_named=entry.is_named,
        )
        if not entry.size:
            raise Unreadable("it is empty")
        if file.form.ocr:
            recognition.check_installed()
        if entry.suffix in ARCHIVES and not sniffing.suffix_of(file):
            yield from self._unpacked(entry, replace(file, report=meter.report))
            meter.report(1)
            return
        format_ = formats.of(file, entry.suffix)
        limits.check_size(entry.size, format_.limit)
        if format_.isolated:
            findings = self._awaited(self.subprocesses.submit(format_.read, file))
        else:
            findings = read_with(format_.read, replace(file, report=meter.report))
        yield self._finished(entry, guarded(entry.name, findings), meter)

    def _unpacked(self, archive: Entry, file: File) -> Iterator[Iterable[Finding]]:
        if self.depth == limits.ARCHIVE_DEPTH:
            raise Unreadable(_TOO_DEEP)
        allowance = self.allowance or Allowance(archive.size)
        with ARCHIVES[archive.suffix](file, allowance) as members:
            if not members:
                raise Unreadable("it holds no files")
            listed = [
                replace(
                    item,
                    parts=archive.parts + item.parts,
                    label=archive.label or item.label,
                    source=archive.source,
                )
                if isinstance(item, Entry)
                else item
                for item in arrange(archive.name, members)
            ]
            self.progress.total += _steps(listed)
            yield from replace(self, depth=self.depth + 1, allowance=allowance).jobs(listed)

    def _awaited(self, future: Future[list[Finding]]) -> Iterator[Finding]:
        while not wait([future], _POLL_SECONDS).done:
            self.progress.check()
        yield from future.result()

    def _finished(
        self, entry: Entry, findings: Iterable[Finding], meter: _Meter
    ) -> Iterator[Finding]:
        yield FileStart(entry.source, entry.name, entry.label)
        for finding in findings:
            self.progress.check()
            if isinstance(finding, Attachment):
                yield from self._attached(entry, finding)
                yield FileStart(entry.source, entry.name, entry.label)
            else:
                yield finding
        meter.report(1)

    def _attached(self, message: Entry, attachment: Attachment) -> Iterator[Finding]:
        """A table gives one document, so that its rows do not swamp the messages."""
        data, parts = attachment.data, message.parts + attachment.parts
        entry = Entry(parts, len(data), lambda: data, message.label, message.source)
        if self.depth == limits.ARCHIVE_DEPTH:
            yield Skipped(entry.name, _TOO_DEEP)
            return
        self.progress.total += _steps([entry])
        options = ReadOptions(ocr=self.wishes(message)[0].ocr)
        allowance = self.allowance or Allowance(len(data))
        inner = replace(
            self, wishes=lambda _: (options, ()), depth=self.depth + 1, allowance=allowance
        )
        for job in inner.jobs([entry]):
            found = list(job)
            if any(isinstance(each, TableLayout) for each in found):
                rows = (f"{d.title}\n{d.text}".strip() for d in found if isinstance(d, Document))
                start = next(each for each in found if isinstance(each, FileStart))
                found = [start, Document("\n\n".join(rows), id=start.name)]
            for each in found:
                if isinstance(each, Document):
                    fields = {**attachment.fields, **each.fields}
                    each = replace(each, date=attachment.date or each.date, fields=fields)
                yield each
