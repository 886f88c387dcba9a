"""E-mail messages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any

from somviewer.corpus import dates
from somviewer.corpus.decoding import decode, tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.corpus.formats import html, replies
from somviewer.documents import Document
from somviewer.util.strings import storable

# Headers, among them a sender and one that only mail and news programs write.
_HEADERS = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?"
SIGNATURE = re.compile(
    rf"(?={_HEADERS}(?:From|Return-Path|Delivered-To):){_HEADERS}"
    r"(?:Message-ID|MIME-Version|Received|Newsgroups|Lines):",
    re.IGNORECASE,
)

_FIELDS = ("from", "to", "cc", "date", "message-id", "in-reply-to", "newsgroups", "x-gmail-labels")
_FORWARDED = re.compile(r"(fwd?|wg|tr|rv):", re.IGNORECASE)
_QUOTE_OPENS, _QUOTE_CLOSES = "\ufdd1", "\ufdd2"  # code points that Unicode keeps out of texts


def read(file: File) -> Iterator[Finding]:
    yield from read_message(file.data(), file.name, file.name)


def read_message(data: bytes, id_: str, source: str) -> Iterator[Finding]:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not message.keys():
        raise Unreadable("it is not an e-mail message")
    attachments: list[str] = []
    text = "\n\n".join(filter(None, _texts(message, attachments)))
    subject = _header(message.get("subject"))
    fields = {name: _header(message[name]) for name in _FIELDS if name in message}
    if attachments:
        fields["attachments"] = "; ".join(attachments)
        yield Remark(source, "attachments are not read", attachments)
    asides = replies.asides(text, forwarded=bool(_FORWARDED.match(subject)))
    date = _date(fields.get("date", ""))
    yield Document(text, subject, id_, fields=fields, date=date, asides=asides)


def _texts(part: Message, attachments: list[str]) -> Iterator[str]:
    """The bodies in a part. The names of everything else are added to `attachments`."""
    kind = part.get_content_type()
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if kind == "multipart/alternative":  # the plainest comes first
            versions = ("\n\n".join(_texts(child, attachments)) for child in children)
            yield next(filter(None, versions), "")
        else:
            for child in children:
                yield from _texts(child, attachments)
        return
    attached = part.get_content_disposition() == "attachment"
    if attached or not kind.startswith(("text/plain", "text/html", "multipart/")):
        attachments.append(_header(part.get_filename()) or storable(kind))
    elif isinstance(data := part.get_payload(decode=True), bytes):
        text = _decoded(data, part.get_content_charset())
        yield (_from_html(text) if kind == "text/html" else text).strip()


def _decoded(data: bytes, charset: str | None) -> str:
    if charset:
        with suppress(LookupError, ValueError):  # the sender named it wrongly
            return storable(tidied(data.decode(charset)))
    return decode(data)


def _header(value: object) -> str:
    pieces: list[tuple[bytes | str, str | None]] = [(str(value or ""), None)]
    with suppress(HeaderParseError, UnicodeError):
        pieces = list(decode_header(value or ""))  # type: ignore[arg-type]
    texts = []
    for piece, charset in pieces:
        with suppress(Unreadable):
            texts.append(piece if isinstance(piece, str) else _decoded(piece, charset))
    return storable(" ".join("".join(texts).split()))


def _date(header: str) -> str:
    try:
        return dates.normalise(parsedate_to_datetime(header).date().isoformat())
    except (ValueError, OverflowError):
        return dates.normalise(header)


def _from_html(markup: str) -> str:
    """Plain text, with quotations and signatures marked as plain-text mail marks them."""
    page = html.parse(markup)
    for node in page.document.query_selector_all("blockquote"):
        _enclose(page, node, _QUOTE_OPENS, _QUOTE_CLOSES)
    for node in page.document.query_selector_all(".gmail_signature, #Signature"):
        _enclose(page, node, "--", "")
    lines, depth = [], 0
    for line in html.plain_text(page).split("\n"):
        depth += line.count(_QUOTE_OPENS) - line.count(_QUOTE_CLOSES)
        bare = line.replace(_QUOTE_OPENS, "").replace(_QUOTE_CLOSES, "")
        if bare or not line:
            lines.append(f"> {bare}" if depth > 0 else bare)
    return "\n".join(lines)


def _enclose(page: Any, node: Any, opening: str, closing: str) -> None:
    first, last = page.create_element("div"), page.create_element("div")
    first.text, last.text = opening, closing
    node.parent.insert_before(first, node)
    node.append_child(last)
