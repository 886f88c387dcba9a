"""Messages saved from Outlook."""

from collections.abc import Iterator
from typing import Any

from somviewer.corpus.decoding import tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats import mail, office, rtf
from somviewer.util.strings import one_line, storable

# Properties, by their numbers in [MS-OXPROPS].
_HEADERS = {"subject": 0x0037, "to": 0x0E04, "cc": 0x0E03, "message-id": 0x1035}
_RICH_TEXT, _DELIVERED = 0x1009, 0x0E06


def read(file: File) -> Iterator[Finding]:
    from oxmsg.message import Message

    with file.open() as stream:
        message = Message.load(stream)
    about = message.properties
    headers = {name: about.str_prop_value(number) for name, number in _HEADERS.items()}
    date = message.sent_date or about.date_prop_value(_DELIVERED)
    headers |= {"from": message.sender, "date": date.isoformat() if date else None}
    attached = [
        (_clean(each.file_name or "attached item").replace("/", "-"), each.file_bytes or b"")
        for each in message.attachments
    ]
    known = {name: one_line(_clean(value)) for name, value in headers.items() if value}
    yield from mail.findings(_clean(_body(message)).strip(), known, attached, file.name)


def _body(message: Any) -> str:
    from compressed_rtf import decompress

    if (plain := message.body) and plain.strip():
        return str(plain)
    if markup := message.html_body:
        return mail.from_html(markup)
    packed = message.properties.binary_prop_value(_RICH_TEXT)
    return office.single_spaced(rtf.text_of(decompress(packed))) if packed else ""


def _clean(text: str) -> str:
    return storable(tidied(text))
