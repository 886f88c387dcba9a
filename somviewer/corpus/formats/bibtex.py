"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from somviewer.corpus.exports.spellings import dated
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.tables import records
from somviewer.documents import Skipped
from somviewer.util.strings import one_line

SIGNATURE = re.compile(
    r"(?:(?:%.*|Scopus|EXPORT DATE.*)?\r?\n){0,12}@[A-Za-z]+ ?\{.*,\s+[\w-]+ *= *[{\"]"
)

_VERBATIM = ("url", "doi", "file", "eprint")
_PLAIN_SIGN = re.compile(r"(?<!\\)[%&#]")  # exports do not escape them, and mean no comment
# The converter drops these with their words, or fails on them.
_STYLE = re.compile(
    r"\\(?:text(?:tt|sf|up|md|normal|su(?:per|b)script)|[mhf]box|path|mkbib\w+|enquote)(?= ?\{)"
)
_ADDRESS = re.compile(r"\\href ?\{[^{}]*\}")
_TOKEN = re.compile(r'\\.|[{}"#]|[^\\{}"#]+', re.DOTALL)


def read(file: File) -> Iterator[Finding]:
    yield from records.to_documents(_rows(file), file)


def _rows(file: File) -> Iterator[records.Row]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    strings: dict[str, str] = {}
    found = False
    for parsed in parse_string(file.text(), parse_stack=[]).blocks:
        block = parsed
        if isinstance(parsed, model.ParsingFailedBlock):  # a repeated key or field is no harm
            block = parsed.ignore_error_block or parsed
        if isinstance(block, model.String):
            strings[block.key.lower()] = _resolved(block.value, strings)
        elif isinstance(block, model.Entry):
            found = True
            yield _record(block, strings)
        elif isinstance(block, model.ParsingFailedBlock):
            line = (block.start_line or 0) + 1
            yield Skipped(f"{file.name}, line {line}", "it is not a well-formed BibTeX entry")
    if not found:
        raise Unreadable("it holds no BibTeX entries")


def _record(entry: Any, strings: Mapping[str, str]) -> records.Record:
    record = {"id": entry.key.strip(), "entry type": entry.entry_type.lower()}
    for field in entry.fields:
        name, value = field.key.lower(), _resolved(field.value, strings)
        value = one_line(value if name in _VERBATIM else _unicode(value))
        name = "id field" if name == "id" else name
        record[name] = f"{record[name]}; {value}" if name in record else value
    return dated(record)


def _resolved(value: str, strings: Mapping[str, str]) -> str:
    """A value without its braces or quotes, with abbreviations spelled out and # applied."""
    parts, depth, quoted = [], 0, False
    for token in _TOKEN.findall(value):
        inside = depth > 0 or quoted
        depth += (token == "{") - (token == "}")
        quoted ^= token == '"' and not depth
        if inside and (depth > 0 or quoted):
            parts.append(token)
        elif token not in ("{", "}", '"', "#"):
            parts.append(strings.get(token.strip().lower(), token.strip()))
    return "".join(parts)


def _unicode(latex: str) -> str:
    if "\\" not in latex:
        return latex.replace("{", "").replace("}", "")
    latex = _STYLE.sub("", _ADDRESS.sub("", latex))
    if latex.count("$") % 2:  # a price, not a formula
        latex = re.sub(r"(?<!\\)\$", r"\\$", latex)
    try:
        return str(_converter().latex_to_text(_PLAIN_SIGN.sub(r"\\\g<0>", latex)))
    except Exception:  # it fails in many ways on macros that lack their arguments
        return latex


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
