"""Records for a reference manager, as RIS or BibTeX, with the user's tags and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from somviewer.corpus.tables.names import DATE, KEYWORDS, plain
from somviewer.corpus.tables.records import record_of
from somviewer.documents import Document
from somviewer.explore.fields import spells_date
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.strings import DistinctNames, counted, one_line, plain_words, values_in

# RIS's tag, BibTeX's field, and the columns that hold it. The first that a record has is taken.
_FIELDS = [
    ("AU", "author", "authors, author, author full names, au"),
    ("A2", "editor", "editor, editors, a2"),
    ("T2", "journal", "journal, source title, publication title, journaltitle, booktitle"),
    ("J2", "shortjournal", "j2, ta, journal abbreviation, abbreviated source title"),
    ("VL", "volume", "volume"),
    ("IS", "number", "issue, number"),
    ("SP", "pages", "pages, start page, page start, bp"),
    ("EP", "", "end page, page end, ep"),
    ("DO", "doi", "doi"),
    ("UR", "url", "url, link"),
    ("SN", "issn", "issn, isbn"),
    ("PB", "publisher", "publisher"),
    ("LA", "language", "language, language of original document"),
    ("AD", "address", "address, affiliations"),
    ("N1", "note", "notes, note"),
]
_TYPES = [
    ("JOUR", "article", "article, journal article, journalarticle, review"),
    ("BOOK", "book", "book"),
    ("CHAP", "incollection", "inbook, book chapter, book section, booksection"),
    ("CONF", "inproceedings", "cpaper, conference paper, conferencepaper, proceedings paper"),
    ("THES", "phdthesis", "thesis, mastersthesis, dissertation"),
    ("RPRT", "techreport", "report"),
    ("GEN", "misc", "misc"),
]
_LISTS = "AU", "A2", "A3", "A4", "KW", "UR"  # a line for each value
_RIS_TAG = re.compile(r"[A-Z][A-Z0-9]")
_NOT_IN_A_KEY = re.compile(r"[^\w:./-]+", re.ASCII)
_DOI = re.compile(r"10\.\d{4,9}/[^\s;]+")
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {s: f"\\{s}" for s in "&%$#_"}


@dataclass
class _Reference:
    document: Document
    kind: str  # as it came
    abstract: str
    keywords: list[str]
    notes: list[str]
    known: dict[str, str] = field(default_factory=dict)  # by RIS's tag
    others: dict[str, str] = field(default_factory=dict)  # by column

    @property
    def types(self) -> tuple[str, str]:
        """RIS's and BibTeX's."""
        kinds = set(map(plain, values_in(self.kind)))
        for ris, bibtex, others in _TYPES:
            if kinds & {plain(name) for name in (ris, bibtex, *others.split(","))}:
                return ris, bibtex
        return _TYPES[0 if "T2" in self.known else -1][:2]


def write_ris(request: Request, path: Path, progress: Progress) -> str:
    with path.open("w", encoding="utf-8", errors="replace", newline="\r\n") as file:
        for reference in _references(request, progress):
            for tag, value in _ris_lines(reference):
                values = values_in(value) if tag in _LISTS else [value]
                file.writelines(f"{tag}  - {one_line(own)}\n" for own in values if own.strip())
            file.write("ER  - \n\n")
    return counted(len(request.positions), "record")


def write_bibtex(request: Request, path: Path, progress: Progress) -> str:
    keys = DistinctNames()
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for reference in _references(request, progress):
            is_own = reference.document.file.lower().endswith(".bib")
            kind = reference.kind if is_own and reference.kind.isalpha() else reference.types[1]
            key = _NOT_IN_A_KEY.sub("_", keys.take(_key(reference, is_own)))
            file.write(f"@{kind}{{{key},\n")
            for name, value in _bibtex_fields(reference).items():
                escapes = {"{": "%7B", "}": "%7D", "\\": "/"} if name in ("url", "doi") else _TEX
                if escapes is _TEX and not re.search("[{}]", re.sub("{[^{}]*}", "", value)):
                    escapes = _TEX | {"{": r"\{", "}": r"\}"}  # BibTeX needs even these in pairs
                if text := one_line(value).translate(str.maketrans(escapes)):
                    file.write(f"  {name} = {{{text}}},\n")
            file.write("}\n\n")
    return counted(len(request.positions), "record")


def _references(request: Request, progress: Progress) -> Iterator[_Reference]:
    annotated, layouts = request.annotated, request.annotated.collection.layouts
    chosen = annotated.documents.take(request.positions)
    progress.begin("Exporting", len(chosen))
    for at, document, origin in zip(
        request.positions.tolist(), chosen, chosen.origins(), strict=True
    ):
        cells, abstract = dict(document.fields), document.text
        if origin.layout >= 0 and len(texts := layouts[origin.layout].roles.get("text", ())) > 1:
            whole = record_of(document, "", layouts[origin.layout])
            cells |= {name: whole[name] for name in texts if plain(name) in KEYWORDS}
            abstract = "\n\n".join(whole[name] for name in texts if name not in cells)
        if origin.layout >= 0 and origin.given_id:
            cells |= dict.fromkeys(layouts[origin.layout].roles.get("id", ()), origin.given_id)
        keywords = [cells.pop(name) for name in list(cells) if plain(name) in KEYWORDS]
        keys = annotated.twin_keys(at)
        notes = [annotated.work.note_on(key) for key in keys]
        notes += (
            f"{tag}: “{own.text}” {own.note}"
            for key in keys
            for tag, own in annotated.work.quotations_in(key)
        )
        reference = _Reference(
            document,
            _take(cells, "entry type, document type, item type, publication type"),
            abstract,
            [*keywords, *annotated.tags_of(at)],
            list(filter(None, notes)),
            {tag: value for tag, _, names in _FIELDS if (value := _take(cells, names))},
        )
        _complete(reference, cells)
        yield reference
        progress.advance()


def _take(cells: dict[str, str], names: str) -> str:
    for wanted in map(plain, names.split(",")):
        for name, cell in cells.items():
            if cell and plain(name) == wanted:
                return cells.pop(name)
    return ""


def _complete(reference: _Reference, cells: dict[str, str]) -> None:
    known, document = reference.known, reference.document
    if document.file.lower().endswith(".bib"):
        known |= {tag: known[tag].replace(" and ", "; ") for tag in ("AU", "A2") if tag in known}
    if "DO" not in known and (
        doi := _DOI.search(" ".join(cells.get(n, "") for n in ("AID", "LID", "L3")))
    ):
        known["DO"] = doi[0]
    if "UR" not in known and document.link and "DO" not in known:
        known["UR"] = document.link
    if pages := re.fullmatch(r"(\w+)\s*[-–]+\s*(\w+)", known.get("SP", "")):
        known["SP"], known["EP"] = pages.groups()
    if document.labels and "; ".join(document.labels) not in cells.values():
        cells = {"label": "; ".join(document.labels)} | cells
    reference.others = {
        name: cell
        for name, cell in cells.items()
        if cell and not (plain(name) in DATE and spells_date(cell, document.date))
    }


def _ris_lines(reference: _Reference) -> Iterator[tuple[str, str]]:
    document, is_own = reference.document, reference.document.file.lower().endswith(".ris")
    yield "TY", reference.kind if is_own and reference.kind.isalpha() else reference.types[0]
    yield "TI", document.title or document.heading
    yield from reference.known.items()
    yield "PY", document.date[:4]
    yield "DA", document.date.replace("-", "/") if document.date[4:] else ""
    yield "AB", reference.abstract
    yield from (("KW", keyword) for keyword in reference.keywords)
    yield from (("N1", note) for note in reference.notes)
    for name, cell in reference.others.items():
        if name == "id" or (is_own and _RIS_TAG.fullmatch(name) and name not in ("TY", "ER")):
            yield name.upper(), cell
        else:
            yield "N1", f"{name}: {cell}"


def _bibtex_fields(reference: _Reference) -> dict[str, str]:
    document, known = reference.document, dict(reference.known)
    known |= {tag: " and ".join(values_in(known[tag])) for tag in ("AU", "A2") if tag in known}
    known["SP"] = "--".join(filter(None, [known.get("SP"), known.get("EP")]))
    known["UR"] = known.get("UR", "").partition("; ")[0]
    fields = {"title": document.title or document.heading}
    fields |= {name: known.get(tag, "") for tag, name, _ in _FIELDS if name}
    if reference.types[0] in ("CHAP", "CONF"):
        fields["booktitle"] = fields.pop("journal")
    keywords = (word for own in reference.keywords for word in values_in(own))
    fields |= {"year": document.date[:4], "date": document.date if document.date[4:] else ""}
    fields |= {"abstract": reference.abstract, "keywords": ", ".join(keywords)}
    fields["annote"] = " / ".join(reference.notes)
    for column, cell in reference.others.items():
        name = "-".join(filter(str.isascii, plain_words(column)))
        if not name[:1].isalpha():
            fields["note"] = f"{fields['note']} {column}: {cell}"
        elif column != "id" or not document.file.lower().endswith(".bib"):
            while fields.get(name):
                name = f"source-{name}"
            fields[name] = cell
    return fields


def _key(reference: _Reference, is_own: bool) -> str:
    first = plain_words(reference.known.get("AU", ""))[:1]
    document = reference.document
    key = document.id if is_own or not first else f"{first[0]}{document.date[:4]}"
    return _NOT_IN_A_KEY.sub("_", key)
