"""A grid of cells to records."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark
from somviewer.corpus.tables import header
from somviewer.corpus.tables.names import ID, plain
from somviewer.corpus.tables.overflow import Overflow
from somviewer.corpus.tables.records import Row
from somviewer.util.strings import DistinctNames, counted, one_line

NO_HEADER = "no header was found, so the first row is a document"

_SAMPLE_ROWS = 500


def to_records(grid: Iterable[list[str]], file: File, delimiter: str = "") -> Iterator[Row]:
    """`delimiter` is what the cells were split at, if they were split from text."""
    grid, told = iter(grid), file.form.header_row
    file.consulted.add("header_row")
    above = list(islice(grid, max(0, (told or 0) - 1)))
    rows = (row for row in grid if any(map(str.strip, row)))
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return
    place = header.find(sample, file.options) if told is None else 0 if told else None
    first: list[str] = []
    given = first
    if place is not None:
        above += sample[:place]
        first, *sample = sample[place:]
        given = first
        if sample and header.goes_on(first, sample[0], sample[1:]):
            given = header.joined(first, sample.pop(0))
        if sample and sample[0][0].startswith(header.THIRD_ROW):
            del sample[0]
    elif told is None:
        yield Remark(file.name, NO_HEADER)
    if shown := list(filter(None, (one_line(" ".join(row))[:60] for row in above))):
        yield Remark(file.name, "rows above the header are not read as documents", shown)
    if given != first:
        yield Remark(file.name, "the header has two rows, which together name the columns")

    overflow = Overflow.of(given, sample, delimiter)
    if overflow:
        sample, rows = list(map(overflow.mend, sample)), (overflow.mend(row) for row in rows)
    elif _has_row_names(given, sample):
        given = ["", *given]
    names = _distinct_names(given, max(map(len, [given, *sample])))
    padding = [""] * len(names)
    filled = {place for row in [given, *sample] for place, cell in enumerate(row) if cell.strip()}
    blank = [name for place, name in enumerate(names) if place not in filled]
    repeats = wide = 0
    for row in chain(sample, rows):
        if row == first:
            repeats += 1
            continue
        wide += bool(given) and len(row) > len(given) and any(row[len(given) :])
        record = dict(zip(names, map(str.strip, row + padding), strict=False))
        if len(row) > len(names):
            beyond = enumerate(map(str.strip, row[len(names) :]), len(names) + 1)
            record.update((f"column {number}", cell) for number, cell in beyond if cell)
        for name in blank:
            if not record[name]:
                del record[name]
        yield record
    if repeats:
        yield Remark(file.name, "repeats of the header are left out", [counted(repeats, "row")])
    if wide:
        text = "rows have more cells than the header, so check that the columns line up"
        yield Remark(file.name, text, [counted(wide, "row")])
    if overflow and overflow.mended:
        text = f"in rows with too many cells, the unquoted {delimiter!r} is read as text"
        yield Remark(file.name, text, [counted(overflow.mended, "row")])


def _has_row_names(given: list[str], sample: list[list[str]]) -> bool:
    """Whether each row starts with a number that the header has no cell for, as R writes it."""
    return (
        bool(given and sample)
        and plain(given[0]) not in ID
        and all(len(row) == len(given) + 1 and row[0].isdigit() for row in sample)
        and any(row[-1] for row in sample)
    )


def _distinct_names(given: list[str], width: int) -> list[str]:
    names, cells = DistinctNames(), given + [""] * (width - len(given))
    return [names.take(one_line(cell) or f"column {n}") for n, cell in enumerate(cells, 1)]
