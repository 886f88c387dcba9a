"""Web pages: the article, without menus and scripts."""

from collections.abc import Iterator
from typing import Any

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.documents import Document

_DATES = 'meta[property="article:published_time"], meta[name="date" i], meta[name="dc.date" i]'
_LINKS = 'link[rel="canonical"], meta[property="og:url"]'
_LEAST_ARTICLE = 0.05  # of the page's text; below it, the article was taken for a side bar


def read(file: File) -> Iterator[Document]:
    page = parse(file.text())
    article, whole = plain_text(page, main_content=True), plain_text(page)
    title, link = _title(page), _attribute(page, _LINKS)
    if 0 < (start := article.find(f"\n{title}\n")) < len(article) / 4 and title:
        article = article[start:].lstrip()  # what stands above the headline is not the article
    yield Document(
        article if len(article) > _LEAST_ARTICLE * len(whole) else whole,
        title,
        file.name,
        date=dates.normalise(_attribute(page, _DATES)),
        link=link if link.startswith(("http://", "https://")) else "",
    )


def parse(markup: str) -> Any:
    from resiliparse.parse.html import HTMLTree

    return HTMLTree.parse(markup)


def plain_text(page: Any, main_content: bool = False) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    text = extract_plain_text(
        page,
        main_content=main_content,
        list_bullets=False,
        alt_texts=False,
        comments=False,
        skip_elements=["nav", "template", "svg"],
    )
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


def _title(page: Any) -> str:
    """The page's title, or its heading where the title only adds the name of the site."""
    title = " ".join((page.title or "").split())
    headings = [" ".join(node.text.split()) for node in page.document.query_selector_all("h1")]
    within = (text for text in headings if text in title and 2 * len(text) >= len(title))
    return next(within, title) or next(iter(headings), "")


def _attribute(page: Any, selector: str) -> str:
    node = page.document.query_selector(selector)
    return (node.getattr("content") or node.getattr("href") or "").strip() if node else ""
