"""Files that hold one document each: text, Markdown and HTML."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from somviewer.corpus.file import File
from somviewer.documents import Document

_HEADLINE = re.compile(r"([^\n]{0,119}[^\s.,;:])[ \t]*\n[ \t]*\n")
_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---\n", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title: *['\"]?(.*?)['\"]? *$", re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"#{1,6} +(.+)|(.+)\n=+(?:\n|$)")
_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "nav"]
_BLOCKS = "p,div,li,tr,dt,dd,pre,blockquote,section,article,header,footer,br,h1,h2,h3,h4,h5,h6"
_BREAK = "\u2029"  # stands for the end of a block while other white space is folded


def read_text(file: File) -> Iterator[Document]:
    text = file.text().strip()
    headline = _HEADLINE.match(text)
    yield Document(text, headline[1] if headline else "", file.name)


def read_markdown(file: File) -> Iterator[Document]:
    text, title = file.text().strip(), ""
    if front := _FRONT_MATTER.match(text):
        named = _FRONT_TITLE.search(front[1])
        text, title = text[front.end() :].strip(), named[1] if named else ""
    if not title and (heading := _MARKDOWN_HEADING.match(text)):
        title = (heading[1] or heading[2]).strip(" #")
    yield Document(text, title, file.name)


def read_html(file: File) -> Iterator[Document]:
    page = LexborHTMLParser(file.text())
    page.strip_tags(_NOT_CONTENT)
    title = page.css_first("title") or page.css_first("h1")
    for selector, mark in ((_BLOCKS, _BREAK), ("td,th", " ")):
        for node in page.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    blocks = (page.body.text() if page.body else "").split(_BREAK)
    text = "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))
    yield Document(text, " ".join(title.text().split()) if title else "", file.name)
