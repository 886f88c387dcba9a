"""HTML to the text that a browser shows."""

import re
from typing import Any

from somviewer.corpus.tables.markup import without_markup
from somviewer.util.strings import one_line

# XHTML may close these at once. As HTML, they would swallow the rest of the page.
_CLOSED_AT_ONCE = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


def parse(markup: str) -> Any:
    from resiliparse.parse.html import HTMLTree

    return HTMLTree.parse(_CLOSED_AT_ONCE.sub("", markup))


def select(node: Any, selector: str) -> list[Any]:
    return list(node.query_selector_all(selector)[:])  # unsliced, it searches anew for each item


def of_page(page: Any, main_content: bool = False, replies: bool = True) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    text = extract_plain_text(
        page,
        main_content=main_content,
        list_bullets=False,
        alt_texts=False,
        comments=replies,
        skip_elements=["nav", "template", "svg", "rt"],
    )
    return "\n".join(map(one_line, text.split("\n"))).strip()


def of_markup(markup: str) -> str:
    return of_page(parse(markup))


def of_node(node: Any) -> str:
    """Quickly, where there are thousands."""
    return without_markup(one_line(node.html), is_published=True).strip()
