"""A report for Word: the map, the themes with their shares and quotations, and the method."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import NamedTuple

import docx
import numpy as np
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.table import _Cell

from somviewer.explore.themes import Crosstab, ThemeTable
from somviewer.export.method import method, references
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.parallel import chunks
from somviewer.util.strings import counted, one_line, storable

_WIDTH = 16.6  # centimetres between the margins of A4; Letter has more
_COLUMNS, _MOST_COLUMNS = 7, 28  # groups in one table, and in all
_MOST_MEANS = 4
_LONGEST = 600  # characters of a quotation
_HEAT, _MUTED = np.array([0x5B, 0x9B, 0xE6]), RGBColor(0x5F, 0x6A, 0x7D)
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class _Entry(NamedTuple):
    text: str
    heat: float = 0
    bold: bool = False


def write(request: Request, picture: bytes, path: Path, progress: Progress) -> str:
    annotated, table, report = request.annotated, request.theme_table(), _blank()
    report.core_properties.title = title = _text(f"Themes in {annotated.collection.name}")[:250]
    report.add_heading(title, 0)
    is_part = len(request.positions) < len(annotated.documents)
    report.add_paragraph(
        f"{counted(len(table.themes), 'theme')} in "
        f"{counted(table.total, 'selected document' if is_part else 'document')}. "
        + _text(f"The largest is ‘{table.names[0]}’, with {table.shares[0]:.0%} of them.")
    )
    shape = report.add_picture(BytesIO(picture), Cm(_WIDTH))
    if shape.height > Cm(17):
        shape.width, shape.height = Cm(17 * shape.width / shape.height), Cm(17)
    _note(
        report,
        f"The map of all the documents. Each {annotated.model.row_map.lattice.tile.name} holds "
        f"similar {annotated.model.unit}s, and lines bound the regions.",
    )
    report.add_heading("The themes", 1)
    _sizes(report, table)
    if table.crosstab:
        report.add_heading(_text(f"Themes by {table.crosstab.field.name}"), 1)
        _crossed(report, table.names, table.crosstab)
    report.add_heading("In their own words", 1)
    progress.begin("Choosing quotations", len(table.themes))
    for at in np.flatnonzero(table.counts).tolist():
        _quoted(report, request, table, at)
        progress.advance()
    report.add_heading("Method", 1)
    report.add_paragraph(_text(method(annotated, table, request.themes, is_part)))
    for reference in references(table, request.themes):
        _note(report, reference)
    report.save(str(path))
    by = f" by {table.crosstab.field.name}" if table.crosstab else ""
    return f"a report of {counted(len(table.themes), 'theme')}{by}"


def _blank() -> Document:
    report = docx.Document()
    properties, (section,) = report.core_properties, report.sections
    properties.author, properties.comments = "", "Written by somviewer"
    properties.created = properties.modified = datetime.now(UTC)
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = Cm((21 - _WIDTH) / 2)
    report.styles["Normal"].font.name, report.styles["Normal"].font.size = "Calibri", Pt(10.5)
    quote = report.styles["Quote"].paragraph_format
    quote.left_indent, quote.space_after = Cm(0.8), Pt(4)
    return report


def _sizes(report: Document, table: ThemeTable) -> None:
    means = list(table.means.items())[:_MOST_MEANS]
    rows = [
        [
            _Entry(name),
            _Entry(f"{count:,}"),
            _Entry(f"{share:.1%}", share / max(table.shares.max(), 1e-9)),
        ]
        + [_Entry("–" if np.isnan(own[at]) else f"{own[at]:,.2f}") for _, own in means]
        for at, (name, count, share) in enumerate(
            zip(table.names, table.counts, table.shares, strict=True)
        )
    ]
    _table(report, ["Theme", "Documents", "Share", *(f"Mean {name}" for name, _ in means)], rows)
    overlap = " A document can have several themes." * bool(table.counts.sum() > table.total)
    _note(report, f"Shares are of {counted(table.total, 'document')}.{overlap}")


def _crossed(report: Document, names: list[str], crosstab: Crosstab) -> None:
    shares, shown = crosstab.shares, min(len(crosstab.groups), _MOST_COLUMNS)
    heats = np.nan_to_num(shares / max(np.nan_to_num(shares).max(initial=0), 1e-9))

    def entry(theme: int, group: int) -> _Entry:
        share, leaning = shares[theme, group], crosstab.leanings[theme, group]
        text = "–" if np.isnan(share) else f"{('', '▲ ', '▼ ')[leaning]}{share:.0%}"
        return _Entry(text, heats[theme, group], bool(leaning))

    tables = max(1, ceil(shown / _COLUMNS))  # of about equal width
    for part in chunks(shown, max(1, ceil(shown / tables))):
        groups = range(part.start, part.stop)
        rows = [[_Entry(name), *(entry(at, g) for g in groups)] for at, name in enumerate(names)]
        rows.append([_Entry("Documents"), *(_Entry(f"{crosstab.totals[g]:,}") for g in groups)])
        if part.start:
            report.add_paragraph()
        _table(report, ["Theme", *crosstab.groups[part]], rows)
    left_out = len(crosstab.groups) - shown + crosstab.left_out
    omitted = f" Not shown: {counted(left_out, 'further group')}." if left_out else ""
    _note(
        report,
        "Each theme’s share of a group’s documents. ▲ and ▼ mark where it is higher or lower than "
        f"in the other groups, by more than chance explains.{omitted}",
    )


def _quoted(report: Document, request: Request, table: ThemeTable, at: int) -> None:
    annotated, theme = request.annotated, table.themes[at]
    report.add_heading(_text(theme.name), 2)
    phrases = f" Telling phrases: {'; '.join(theme.phrases[:6])}." * bool(theme.phrases)
    _note(
        report, f"{counted(table.counts[at], 'document')}, {table.shares[at]:.1%}.{phrases}", True
    )
    for quotation in annotated.typical_quotations(theme, among=request.positions):
        document = annotated.documents.preview(quotation.position)
        words = _text(quotation.text[:_LONGEST]) + "…" * (len(quotation.text) > _LONGEST)
        source = ", ".join(
            filter(None, [document.title[:80] or f"document {document.id}", quotation.place.brief])
        )
        credit = report.add_paragraph(f"“{words}”", "Quote").add_run(f"  ({_text(source)})")
        credit.italic, credit.font.color.rgb, credit.font.size = False, _MUTED, Pt(9)


def _table(report: Document, header: Sequence[str], rows: Sequence[Sequence[_Entry]]) -> None:
    table = report.add_table(0, len(header), "Light List Accent 1")
    table.autofit, narrow = False, min(2.6, (_WIDTH - 5) / (len(header) - 1))
    widths = [_WIDTH - narrow * (len(header) - 1), *[narrow] * (len(header) - 1)]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    for entries in [[_Entry(name, bold=True) for name in header], *rows]:
        for column, (cell, entry) in enumerate(zip(table.add_row().cells, entries, strict=True)):
            (paragraph,) = cell.paragraphs
            run = paragraph.add_run(_text(entry.text))
            run.bold, run.font.size = entry.bold, Pt(9.5)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.keep_with_next = len(rows) <= 30
            if entry.heat:
                _shade(cell, entry.heat)


def _shade(cell: _Cell, heat: float) -> None:
    """python-docx has no call for it."""
    fill = bytes(np.round(255 + heat * (_HEAT - 255)).astype(np.uint8)).hex()
    shading = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): fill})
    cell._tc.get_or_add_tcPr().append(shading)


def _note(report: Document, text: str, leads: bool = False) -> None:
    paragraph = report.add_paragraph()
    paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(4)
    paragraph.paragraph_format.keep_with_next = leads
    font = paragraph.add_run(_text(text)).font
    font.size, font.color.rgb = Pt(9), _MUTED


def _text(text: str) -> str:
    return one_line(_NOT_IN_XML.sub(" ", storable(text)))
