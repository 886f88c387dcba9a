from email.message import EmailMessage

import pytest

from somviewer.corpus.formats.replies import asides
from somviewer.documents import ASIDES_FOLLOW, Document
from tests.corpus.makers import noted, reasons, texts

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


def test_one_version_is_read_and_attachments_are_named(read_files):
    message = EmailMessage()
    message.set_content("Crème, please.", charset="iso-8859-1", cte="quoted-printable")
    message.add_alternative("<p>Crème, please.</p>", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="menü.pdf")
    collection = read_files({"a.eml": bytes(message)})
    assert texts(collection) == ["Crème, please."]
    assert noted(collection, "attachments are not read: menü.pdf")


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
