"""Findings to a collection: distinct ids, few remarks, and a plain message if there is nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.findings import NEEDS_OCR, FileStart, Finding, Remark
from somviewer.corpus.reading import READERS
from somviewer.corpus.tables.roles import check_named
from somviewer.documents import Document, Skipped
from somviewer.errors import OnlyScans, SomviewerError
from somviewer.settings import ReadOptions
from somviewer.store.documents import Shelf
from somviewer.util.strings import DistinctNames, counted

_MOST_REMARKS = 40


def gather(name: str, findings: Iterable[Finding]) -> Collection:
    """The documents go to disk as they come."""
    shelf, ids = Shelf(), DistinctNames()
    skipped, remarks = [], []
    layouts: list[TableLayout] = []
    file, layout = FileStart(-1, "", ""), -1
    for finding in findings:
        if isinstance(finding, Document):
            id_ = ids.take(finding.id or str(len(shelf) + 1))
            if file.label and not finding.labels:
                fields = {"label": file.label, **finding.fields}
                finding = replace(finding, labels=(file.label,), fields=fields)
            shelf.put(finding, id_, (file.source, layout, finding.id), file=file.name)
        elif isinstance(finding, FileStart):
            file, layout = finding, -1
        elif isinstance(finding, TableLayout):
            layout = len(layouts)
            layouts.append(replace(finding, source=file.source))
        elif isinstance(finding, Remark):
            remarks.append(finding)
        elif isinstance(finding, Skipped):
            skipped.append(finding)
    return Collection(name, shelf.documents(), skipped, _merged(remarks), layouts=layouts)


def checked(collection: Collection, options: ReadOptions) -> Collection:
    """Refuses a column that no table has, and a collection of nothing."""
    if collection.layouts:
        check_named(options, collection.layouts)
    if not collection.documents:
        kind = OnlyScans if has_scans(collection) else SomviewerError
        raise kind(_nothing_found(collection.name, collection.skipped))
    return collection


def has_scans(collection: Collection) -> bool:
    reasons = (item.reason for item in collection.skipped)
    return any(line.endswith(NEEDS_OCR) for line in chain(reasons, collection.remarks))


def _merged(remarks: list[Remark]) -> list[str]:
    alike = defaultdict(list)
    for remark in remarks:
        alike[remark.text].append(remark)
    lines = []
    for text, group in alike.items():
        items = _listed([item for remark in group for item in remark.items], 10)
        line = f"{_listed([remark.source for remark in group], 2)}: {text}"
        lines.append(f"{line}: {items}" if items else line)
    if more := len(lines[_MOST_REMARKS:]):
        return [*lines[:_MOST_REMARKS], f"and {counted(more, 'more note')}"]
    return lines


def _listed(names: Sequence[str], most: int) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct[most:])
    return ", ".join(distinct[:most]) + (f" and {more:,} more" if more else "")


def _nothing_found(name: str, skipped: Sequence[Skipped]) -> str:
    lines = [f"There are no readable documents in {name}."]
    lines += [f"  {item.source}: {item.reason}" for item in skipped[:5]]
    if skipped[5:]:
        lines.append(f"  and {counted(len(skipped) - 5, 'other')}")
    return "\n".join([*lines, f"These formats are read: {' '.join(READERS)}"])
