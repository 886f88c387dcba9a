"""Web pages: the article and its replies, without menus and scripts; or the records they list."""

import re
from collections.abc import Iterator
from typing import Any

from somviewer.corpus import dates, pagetext
from somviewer.corpus.exports import known
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats import text
from somviewer.corpus.tables import grid, names, records
from somviewer.documents import Document
from somviewer.util.strings import one_line

SIGNATURE = re.compile(
    r"(?:<\?xml[^<>]*>\s*)?(?:<!--.{0,300}?-->\s*){0,3}<(?:!doctype html|html|head|body|meta)\b",
    re.IGNORECASE | re.DOTALL,
)

_DATES = 'meta[property="article:published_time"], meta[name="date" i], meta[name="dc.date" i]'
_LINKS = 'link[rel="canonical"], meta[property="og:url"]'
_LEAST_ARTICLE = 0.05  # of the page's text; below it, the article was taken for a side bar
_LONGEST_POST = 2000  # characters; what opens a thread is shorter than an article with comments


def read(file: File) -> Iterator[Finding]:
    page = pagetext.parse(file.text())
    whole = pagetext.of_page(page)
    if layout := next((each for each in known.HTML if each.fits(page.document)), None):
        yield from layout.documents(layout.rows([page.document], file), file)
    elif many := text.records_in(whole, file):
        yield from many
    elif rows := _table(page, len(whole), file):
        yield from records.to_documents(grid.to_records(rows, file), file)
    else:
        yield _article(page, whole, file)


def _article(page: Any, whole: str, file: File) -> Document:
    article = pagetext.of_page(page, main_content=True, replies=False)
    if len(article) < _LONGEST_POST or _attribute(page, 'meta[property="og:type"]') != "article":
        article = pagetext.of_page(page, main_content=True)
    title, link = _title(page), _attribute(page, _LINKS)
    if 0 < (start := article.find(f"\n{title}\n")) < len(article) / 4 and title:
        article = article[start:].lstrip()  # what stands above the headline is not the article
    return Document(
        article if len(article) > _LEAST_ARTICLE * len(whole) else whole,
        title,
        file.name,
        date=dates.normalise(_attribute(page, _DATES)),
        link=link if link.startswith(("http://", "https://")) else "",
    )


def _table(page: Any, length: int, file: File) -> list[list[str]]:
    """The rows of a page that is saved as a spreadsheet, or is nothing but a table of texts."""
    lines = pagetext.select(page.document, "tr")
    if not lines or page.document.query_selector("table table"):
        return []
    is_named_as_a_table = file.name.lower().endswith((".xls", ".xlsx", ".csv"))
    header = {names.plain(cell.text) for cell in pagetext.select(lines[0], "td, th")}
    if not is_named_as_a_table and header.isdisjoint(names.FULL_TEXT + names.ABSTRACT):
        return []
    rows = [list(map(pagetext.of_node, pagetext.select(line, "td, th"))) for line in lines]
    is_all = sum(len(cell) + 1 for row in rows for cell in row) > 0.9 * length
    return rows if is_named_as_a_table or is_all else []


def _title(page: Any) -> str:
    """The page's title, or its heading where the title only adds the name of the site."""
    title = one_line(page.title or "")
    headings = [one_line(node.text) for node in pagetext.select(page.document, "h1")]
    within = (text for text in headings if text in title and 2 * len(text) >= len(title))
    return next(within, title) or next(iter(headings), "")


def _attribute(page: Any, selector: str) -> str:
    node = page.document.query_selector(selector)
    return (node.getattr("content") or node.getattr("href") or "").strip() if node else ""
