"""Findings to a collection: distinct ids, few remarks, and a plain message if there is nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from somviewer.corpus.findings import Finding, Remark
from somviewer.corpus.reading import READERS
from somviewer.corpus.tables.roles import check_named
from somviewer.documents import Collection, Document, Skipped
from somviewer.errors import SomviewerError
from somviewer.settings import Columns
from somviewer.util.strings import counted

_MOST_REMARKS = 40


def gather(name: str, findings: Iterable[Finding], columns: Columns | None = None) -> Collection:
    documents: list[Document] = []
    skipped, remarks, tables = [], [], []
    ids: set[str] = set()
    copies: Counter[str] = Counter()
    for finding in findings:
        if isinstance(finding, Document):
            given = unique = finding.id or str(len(documents) + 1)
            while unique in ids:
                copies[given] += 1
                unique = f"{given} ({copies[given] + 1})"
            ids.add(unique)
            documents.append(finding if unique == finding.id else replace(finding, id=unique))
        elif isinstance(finding, Remark):
            remarks.append(finding)
        elif isinstance(finding, Skipped):
            skipped.append(finding)
        else:
            tables.append(finding)
    if columns and tables:
        check_named(columns, tables)
    if not documents:
        raise SomviewerError(_nothing_found(name, skipped))
    return Collection(name, documents, skipped, _merged(remarks), tables=tables)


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


def _nothing_found(name: str, skipped: list[Skipped]) -> str:
    lines = [f"There are no readable documents in {name}."]
    lines += [f"  {item.source}: {item.reason}" for item in skipped[:5]]
    if skipped[5:]:
        lines.append(f"  and {counted(len(skipped) - 5, 'other')}")
    return "\n".join([*lines, f"These formats are read: {' '.join(READERS)}"])
