"""E-mail messages."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any

from somviewer.corpus import dates, pagetext
from somviewer.corpus.decoding import decode, tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import Attachment, Finding, Unreadable
from somviewer.corpus.formats import replies
from somviewer.documents import Document
from somviewer.util.strings import DistinctNames, one_line, storable

# Headers, among them a sender and one that only mail and news programs write.
_HEADERS = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?"
SIGNATURE = re.compile(
    rf"(?={_HEADERS}(?:From|Return-Path|Delivered-To):){_HEADERS}"
    r"(?:Message-ID|MIME-Version|Received|Newsgroups|Lines):",
    re.IGNORECASE,
)

_FIELDS = ("from", "to", "cc", "date", "message-id", "in-reply-to", "newsgroups", "x-gmail-labels")
_AS_MAIL_PROGRAMS_READ = {
    "iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "euc_kr": "cp949",
    "shift_jis": "cp932",
}  # fmt: skip
_FORWARDED = re.compile(r"(fwd?|wg|tr|rv):", re.IGNORECASE)
_QUOTE_OPENS, _QUOTE_CLOSES = "\ufdd1", "\ufdd2"  # code points that Unicode keeps out of texts


def read(file: File) -> Iterator[Finding]:
    yield from read_message(file.data(), file.name)


def read_message(data: bytes, id_: str, place: str = "") -> Iterator[Finding]:
    """`place` tells it from the others in a mailbox."""
    message = _parsed(data)
    if not message.keys():
        raise Unreadable("it is not an e-mail message")
    attachments: list[tuple[str, bytes]] = []
    text = "\n\n".join(filter(None, _texts(message, attachments)))
    headers = {name: _header(message[name]) for name in ("subject", *_FIELDS) if name in message}
    yield from findings(text, headers, attachments, id_, place)


def findings(
    text: str, headers: dict[str, str], attached: list[tuple[str, bytes]], id_: str, place: str = ""
) -> Iterator[Finding]:
    fields = dict(headers)
    subject, date = fields.pop("subject", ""), _date(fields.get("date", ""))
    inherited = {"attached to": subject or id_, "from": fields.get("from", "")}
    if attached:
        fields["attachments"] = "; ".join(name for name, _ in attached)
    asides = replies.asides(text, forwarded=bool(_FORWARDED.match(subject)))
    yield Document(text, subject, id_, fields=fields, date=date, asides=asides)
    names = DistinctNames()
    for name, data in attached:
        folder = names.take(name).removeprefix(name).strip()  # '(2)', for a second of that name
        yield Attachment(tuple(filter(None, (place, folder, name))), data, date, inherited)


def body_of(data: bytes) -> str:
    return "\n\n".join(_texts(_parsed(data), []))


def _parsed(data: bytes) -> Message:
    return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())


def _texts(part: Message, attachments: list[tuple[str, bytes]]) -> Iterator[str]:
    """The bodies in a part. Files are added to `attachments`, but not the pictures in a body."""
    kind = part.get_content_type()
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if kind == "multipart/alternative":  # the plainest comes first
            versions = ["\n\n".join(_texts(child, attachments)) for child in children]
            yield next(filter(None, versions), "")
        else:
            for child in children:
                yield from _texts(child, attachments)
        return
    attached = part.get_content_disposition() == "attachment"
    if not isinstance(data := part.get_payload(decode=True), bytes):
        return
    if attached or not kind.startswith(("text/plain", "text/html", "multipart/")):
        if attached or not kind.startswith("image/"):
            name = _header(part.get_filename()) or storable(kind)
            attachments.append((name.replace("/", "-"), data))
        return
    text = _decoded(data, part.get_content_charset())
    if str(part.get_param("format", "")).lower() == "flowed":
        text = _unflowed(text, str(part.get_param("delsp", "")).lower() == "yes")
    yield (from_html(text) if kind == "text/html" else text).strip()


def _unflowed(text: str, without_spaces: bool) -> str:
    """RFC 3676: a line that ends with a space goes on in the next one that is quoted as deeply."""
    paragraphs: list[list[str]] = []
    is_open, depth = False, 0
    for line in text.split("\n"):
        own = line.lstrip(">")
        marks, own = len(line) - len(own), own.removeprefix(" ")
        if not is_open or marks != depth or own == "-- ":
            paragraphs.append([">" * marks + " " if marks else ""])
        is_open, depth = own.endswith(" ") and own != "-- ", marks
        paragraphs[-1].append(own[:-1] if is_open and without_spaces else own)
    return "\n".join(map("".join, paragraphs))


def _decoded(data: bytes, charset: str | None) -> str:
    if charset:
        with suppress(LookupError, ValueError):  # the sender named it wrongly
            name = codecs.lookup(charset).name
            return storable(tidied(data.decode(_AS_MAIL_PROGRAMS_READ.get(name, name))))
    return decode(data)


def _header(value: object) -> str:
    pieces: list[tuple[bytes | str, str | None]] = [(str(value or ""), None)]
    with suppress(HeaderParseError, UnicodeError):
        pieces = list(decode_header(value or ""))  # type: ignore[arg-type]
    texts = []
    for piece, charset in pieces:
        with suppress(Unreadable):
            texts.append(piece if isinstance(piece, str) else _decoded(piece, charset))
    return storable(one_line("".join(texts)))


def _date(header: str) -> str:
    try:
        return dates.normalise(parsedate_to_datetime(header).date().isoformat())
    except (ValueError, OverflowError):
        return dates.normalise(header)


def from_html(markup: str) -> str:
    """Plain text, with quotations and signatures marked as plain-text mail marks them."""
    page = pagetext.parse(markup)
    for node in pagetext.select(page.document, "blockquote"):
        _enclose(page, node, _QUOTE_OPENS, _QUOTE_CLOSES)
    for node in pagetext.select(page.document, ".gmail_signature, #Signature"):
        _enclose(page, node, "--", "")
    lines, depth = [], 0
    for line in pagetext.of_page(page).split("\n"):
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
