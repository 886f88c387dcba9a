"""Markdown, with its front matter as fields and its links as their words."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark
from somviewer.corpus.formats.text import whole_or_parts
from somviewer.corpus.tables import names
from somviewer.corpus.tables.flattening import flattened
from somviewer.corpus.tables.records import Record
from somviewer.documents import Document

_FRONT_MATTER = re.compile(r"--- *\n(.{0,100000}?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_HEADING = re.compile(r"# +(.+)|(.+)\n=+(?:\n|$)")
_SUBHEADING = re.compile(r"#{2,6} +(.+)")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()\[\n]|\([^()\[\n]*\))*+\)")
_PICTURE = re.compile(r"!\[\[[^\[\]|\n]*\.(?i:png|jpe?g|gif|svg|webp|bmp)(?:\|[^\[\]\n]*)?\]\]")
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_WORDS = re.compile(r"[^\W\d_]+|.*[^\W\d_].* .*")  # and not a code such as 'sport_017'
_DATES = names.DATE + names.LAST_RESORT_DATE


def read(file: File) -> Iterator[Finding]:
    text, fields = file.text().strip(), dict[str, str]()
    if front := _FRONT_MATTER.match(text):
        if (found := _fields(front[1])) is not None:
            fields, text = found, text[front.end() :].strip()
        elif ":" in front[1]:
            yield Remark(file.name, "front matter that is not valid YAML is read as text")
    name = PurePosixPath(file.name).stem
    is_note = bool(fields or _WIKI_LINK.search(text) or _WORDS.fullmatch(name))
    text = _WIKI_LINK.sub(r"\1", _LINK.sub(r"\1", _PICTURE.sub("", text)))
    title = fields.pop(next((key for key in fields if names.plain(key) == "title"), ""), "")
    if not title and (heading := _HEADING.match(text) or (not is_note and _SUBHEADING.match(text))):
        title = heading[heading.lastindex or 0].strip(" #")
    if is_note:
        title = title or name
    by_name = {names.plain(key): value for key, value in fields.items()}
    date = next(filter(None, (dates.normalise(by_name.get(key, "")) for key in _DATES)), "")
    yield from whole_or_parts(Document(text, title, file.name, fields=fields, date=date), file)


def _fields(front_matter: str) -> Record | None:
    """Every value stays as typed. Aliases are refused: a few can stand for gigabytes."""
    import yaml

    try:
        events = yaml.parse(front_matter, yaml.BaseLoader)
        if any(isinstance(event, yaml.AliasEvent) for event in events):
            return None
        values = yaml.load(front_matter, yaml.BaseLoader)
        record = flattened(values) if isinstance(values, dict) else None
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return record and {key: _WIKI_LINK.sub(r"\1", value) for key, value in record.items()}
