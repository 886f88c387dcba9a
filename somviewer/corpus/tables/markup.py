"""Cells that hold HTML or XML, as abstracts from publishers and posts from forums do."""

import html
import re

# Attributes need their values, so that 'a<b and c>d' stays as it is.
_TAG = re.compile(
    r"""</?(?:[a-z]+:)?([a-z][\w-]*)(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>""",
    re.IGNORECASE,
)
_STRUCTURE = re.compile(
    r"</(?:[a-z]+:[\w-]+|p|div|li|h\d|td|a|span|sub|sup|strong|em|italic)>|<(?:br|p) ?/?>",
    re.IGNORECASE,
)
_UNSHOWN = re.compile(r"<(script|style|(?:mml:)?annotation)\b[^<>]*>[^<]*</\1>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
_PARAGRAPHS = (
    "p", "div", "li", "tr", "sec", "title", "abstract", "blockquote", "pre", "list-item",
    "h1", "h2", "h3", "h4", "h5", "h6",
)  # fmt: skip
_AFTER = dict.fromkeys(_PARAGRAPHS, "\n\n") | {"br": "\n", "td": " ", "th": " "}


def without_markup(cell: str, is_published: bool = False) -> str:
    """A mere '<b>' is something that a person typed, unless the cell is from a publisher."""
    if "<" in cell and (_STRUCTURE.search(cell) or (is_published and "</" in cell)):
        cell = _TAG.sub(lambda tag: _AFTER.get(tag[1].lower(), ""), _UNSHOWN.sub("", cell))
        cell = "\n\n".join(filter(None, map(str.strip, cell.split("\n\n"))))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell
