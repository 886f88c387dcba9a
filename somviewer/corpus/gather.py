"""Findings to a collection: distinct ids, few remarks, and a plain message if there is nothing."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.findings import NEEDS_OCR, FileStart, Finding, Remark
from somviewer.corpus.reading import SUFFIXES
from somviewer.corpus.tables.roles import check_named
from somviewer.documents import Document, Skipped
from somviewer.errors import OnlyScans, SomviewerError
from somviewer.settings import ReadOptions
from somviewer.store.documents import Shelf
from somviewer.util.strings import DistinctNames, counted

_MOST_REMARKS = 40


def gather(name: str, findings: Iterable[Finding]) -> Collection:
    """The documents go to disk as they come."""
    shelf, hashes = Shelf(), array("q")
    skipped, remarks = [], []
    layouts: list[TableLayout] = []
    file, layout = FileStart(-1, "", ""), -1
    for finding in findings:
        if isinstance(finding, Document):
            id_ = finding.id or str(len(hashes) + 1)
            hashes.append(hash(id_))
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
    documents = shelf.documents()
    ordered = np.sort(np.frombuffer(hashes, np.int64))
    if repeated := set(ordered[1:][ordered[1:] == ordered[:-1]].tolist()):
        shelf.rename(_distinct_ids(documents.column("id"), repeated))
    return Collection(name, documents, skipped, _merged(remarks), layouts=layouts)


def _distinct_ids(ids: Iterable[str], repeated: set[int]) -> dict[int, str]:
    """Only those that could clash are remembered, as all of them would fill the memory."""
    names = DistinctNames()
    clashing = (
        (at, id_) for at, id_ in enumerate(ids) if hash(id_) in repeated or id_.endswith(")")
    )
    return {at: new for at, id_ in clashing if (new := names.take(id_)) != id_}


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
    return "\n".join([*lines, f"These formats are read: {' '.join(SUFFIXES)}"])
