from datetime import date
from email.message import EmailMessage

import pytest
from compressed_rtf import compress

from somviewer.corpus.formats.replies import asides
from somviewer.documents import ASIDES_FOLLOW, Document
from tests.corpus.makers import msg, noted, pdf, reasons, texts

MAILBOX = """From a@example.org Mon Jan  1 10:00:00 2024
From: a@example.org
Subject: =?utf-8?q?Caf=C3=A9?= hours
Date: Mon, 1 Jan 2024 23:00:00 -0800

From now on we open early.
>From eight.

From b@example.org Tue Jan  2 10:00:00 2024
not a message at all

From b@example.org Tue Jan  2 11:00:00 2024
Subject: Thé
Content-Type: text/html; charset=no-such-charset

<p>Très bien.</p><blockquote><p>We open</p><p>early.</p></blockquote><p>See you.</p>
"""


def own_words(document):
    return " ".join(document.content.partition(ASIDES_FOLLOW)[0].split())


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox(read_files, name):
    collection = read_files({name: MAILBOX})
    first, second = collection.documents
    assert (first.title, first.date) == ("Café hours", "2024-01-01")
    assert first.text == "From now on we open early.\nFrom eight."
    assert first.fields["from"] == "a@example.org"
    assert own_words(second) == "Thé Très bien. See you."
    assert "early." in second.text
    assert list(reasons(collection)) == [f"{name}, message 2"]


def test_one_version_is_read_and_attachments_are_documents(read_files):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Lunch", "Mon, 1 Jan 2024 10:00:00 +0000"
    message.set_content("Crème, please.", charset="iso-8859-1", cte="quoted-printable")
    message.add_alternative("<p>Crème, please.</p>", subtype="html")
    message.add_attachment(pdf("Soup of the day"), "application", "pdf", filename="menü.pdf")
    message.add_attachment(pdf("Fish of the day"), "application", "pdf", filename="menü.pdf")
    message.add_attachment("text\nTea\nMilk\n", filename="../orders.csv")
    message.add_attachment(b"\0\1", "application", "octet-stream", filename="a.exe")
    message.add_attachment(b"\x89PNG", "image", "png", disposition="inline", filename="logo.png")
    separator = b"From a@example.org Mon Jan  1 10:00:00 2024\n"
    collection = read_files(
        {"a.mbox": separator + bytes(message) + b"\n" + separator + b"To: b\n\nBye"}
    )
    assert texts(collection) == [
        "Crème, please.",
        "Soup of the day",
        "Fish of the day",
        "Tea\n\nMilk",
        "Bye",
    ]
    menu, last = collection.documents[1], collection.documents[4]
    assert (menu.id, menu.date) == ("a.mbox/message 1/menü.pdf", "2024-01-01")
    assert (menu.fields["attached to"], last.file) == ("Lunch", "a.mbox")
    assert collection.sources[0].locate(menu.file).name == "a.mbox"
    assert reasons(collection) == {"a.mbox/message 1/a.exe": ".exe files are not read"}


def test_attachments_within_attachments_end_at_a_limit(read_files):
    data = b"Subject: last\n\nTea"
    for _ in range(10):
        message = EmailMessage()
        message.set_content("See inside")
        message.add_attachment(data, "application", "octet-stream", filename="a.eml")
        data = bytes(message)
    collection = read_files({"a.eml": data})
    assert texts(collection) == ["See inside"] * 9
    assert "limit of 8" in collection.skipped[0].reason


def test_a_mailbox_reads_as_a_mail_program_shows_it(read_files):
    def message(headers, body):
        return b"From - Mon Jun 03 10:00:00 2024\n" + headers + b"\n\n" + body + b"\n\n"

    sentence = b"From our meeting on Mon, 3 June at 10:30\nNote: we agreed."
    mailbox = (
        message(b"X-Mozilla-Status: 0001", b"Hello\n\n" + sentence)
        + message(b"X-Mozilla-Status: 0009", b"Thrown away")
        + message(
            b"Content-Type: text/plain; format=flowed; delsp=yes",
            b"A long wo \nrd  \nhere\n> and \n> so",
        )
        + message(b"Content-Type: text/plain; charset=iso-8859-1", b"\x93It\x92s \x805\x94")
    )
    collection = read_files({"Inbox": mailbox})
    assert texts(collection) == [
        f"Hello\n\n{sentence.decode()}",
        "A long word here\n> andso",
        "“It’s €5”",
    ]
    assert noted(collection, "deleted messages are left out: 1 message")


@pytest.mark.parametrize("kind", ["plain", "html", "rich"])
def test_outlook_messages(read_files, kind):
    body = {
        "plain": {0x1000: "Très bien.\r\n"},
        "html": {0x1013: b"<p>Tr&egrave;s bien.</p>"},
        "rich": {0x1009: compress(rb"{\rtf1\ansi Tr\'e8s bien.}")},
    }[kind]
    about = {0x0037: "Café", 0x0C1A: "Desk", 0x0C1F: "a@example.org", 0x0039: date(2024, 3, 4)}
    message, note = read_files({"a.msg": msg(about | body, {"note.txt": b"Tea"})}).documents
    assert (message.title, message.text, message.date) == ("Café", "Très bien.", "2024-03-04")
    assert message.fields["from"] == '"Desk" <a@example.org>'
    assert (note.id, note.text, note.date) == ("a.msg/note.txt", "Tea", "2024-03-04")


@pytest.mark.parametrize(
    "text",
    [
        "Yes.\nAt noon.\n\nOn 1 Jan 2024, the desk wrote:\n\n> Lunch?\n>\n> When?",
        "On Mon, 1 Jan 2024, the desk <a@example.org>\nwrote:\n> Lunch?\nYes.\n> When?\nAt noon.",
        "Yes.\nAt noon.\n\nAm 01.01.2024 schrieb a@example.org:\n> Essen?",
        "Yes.\nAt noon.\n-- \nThe front desk, which is open on every day of the week.",
        "Yes.\nAt noon.\n\nKind regards,\nFront desk\n\n-----Original Message-----\nLunch?",
        "Yes.\nAt noon.\n\nSent from my phone\n\nFrom: the desk\nSent: Monday\n\nLunch?",
    ],
)
def test_quotations_and_signatures_are_asides(text):
    assert own_words(Document(text, asides=asides(text))) == "Yes. At noon."


def test_the_senders_words_and_forwarded_ones_are_not_asides():
    assert not asides("Hello,\nThanks!\nThe oven works well again now.\nThe paper wrote:\nlittle")
    assert not asides("See below.\n\nFrom: the desk\nSent: Monday\n\nLunch?", forwarded=True)
