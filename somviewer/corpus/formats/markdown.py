"""Markdown, with its front matter as fields and its links as their words."""

import re
from collections.abc import Iterator

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.documents import Document

_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---(?:\n|$)", re.DOTALL)
_SETTING = re.compile(r"^(\w+):(.*(?:\n[ -].*)*)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +(.+)|(.+)\n=+(?:\n|$)")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\[\n]*\)")


def read(file: File) -> Iterator[Document]:
    text, fields = file.text().strip(), {}
    if front := _FRONT_MATTER.match(text):
        settings = _SETTING.findall(front[1])
        fields = {name: " ".join(value.split()).strip("'\"") for name, value in settings}
        text = text[front.end() :].strip()
    text = _LINK.sub(r"\1", text)
    title = fields.pop("title", "")
    if not title and (heading := _HEADING.match(text)):
        title = (heading[1] or heading[2]).strip(" #")
    date = dates.normalise(fields.get("date", ""))
    yield Document(text, title, file.name, fields=fields, date=date)
