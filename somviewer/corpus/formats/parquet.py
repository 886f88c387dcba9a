"""Parquet tables."""

from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.limits import Allowance
from somviewer.corpus.tables import records
from somviewer.corpus.tables.flattening import flattened

_ROWS_AT_ONCE = 2000


def read(file: File) -> Iterator[Finding]:
    yield from records.to_documents(_rows(file), file)


def _rows(file: File) -> Iterator[records.Record]:
    try:
        import carquet
    except ModuleNotFoundError:
        raise Unreadable("Parquet needs the package carquet, or Python 3.13 or older") from None

    allowance = Allowance(file.size)
    for batch in carquet.iter_batches(file.content, batch_size=_ROWS_AT_ONCE):
        rows = list(map(flattened, batch.to_pylist()))
        allowance.spend(sum(len(cell) + 1 for row in rows for cell in row.values()))
        yield from rows
