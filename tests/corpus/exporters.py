"""Articles and messages, written as databases and messengers write them."""

import json
import textwrap
from datetime import UTC, date, datetime
from html import escape
from typing import NamedTuple

from tests.corpus import makers


class Item(NamedTuple):
    title: str
    text: str
    date: date
    by: str  # a message's sender, or an article's source

    @property
    def seconds(self):
        return int(datetime(*self.date.timetuple()[:3], 9, tzinfo=UTC).timestamp())


ITEMS = [
    Item(
        "Bridge to reopen",
        "The bridge will carry trams again by spring.",
        date(2021, 3, 24),
        "Post",
    ),
    Item(
        "Café wins a prize",
        "Its crème brûlée was “the best”, judges said.",
        date(2022, 6, 9),
        "Écho",
    ),
    Item(
        "Bees return",
        "Keepers count more hives than in any earlier year.",
        date(2023, 5, 2),
        "Post",
    ),
]


def _paragraphs(lines):
    return makers.docx("".join(f"<p><t>{escape(line)}</t></p>" for line in lines))


def _nexis_uni(items):
    yield from ("Date and Time: Monday, May 1, 2023", "Job Number: 1", f"Documents ({len(items)})")
    for number, item in enumerate(items, 1):
        yield from (f"{number}. {item.title}", "Client/Matter: -None-", "Narrowed by:", "News")
    for item in items:
        yield from (item.title, item.by, f"{item.date:%B %d, %Y %A}", "Edition 1;")
        yield from (
            "Copyright 2021 All Rights Reserved",
            "Section: NEWS; Pg.\xa04",
            "Length:\xa09 words",
        )
        yield from (
            "Body",
            item.text,
            "Classification",
            "Language: ENGLISH",
            "Subject: ROADS (90%)",
        )
        yield from ("Load-Date: May 1, 2023", "End of Document")


def _nexis_classic(items):
    return "Download Request: All\n\n" + "".join(
        f"    {number} of {len(items)} DOCUMENTS\n\n\n    "
        f"{item.by}\n\n    {item.date:%B %d, %Y %A}\n"
        f"    Edition 1;\n\n{textwrap.fill(item.title, 30, break_on_hyphens=False)}\n\n"
        f"BYLINE: A reporter\nand another\n\nLENGTH: 9 words\n\n{item.text}\n\n"
        "LOAD-DATE: May 1, 2023\n\nLANGUAGE: ENGLISH\n\n    "
        "Copyright 2021 A\n    All Rights Reserved\n\n"
        for number, item in enumerate(items, 1)
    )


def _factiva(items):
    for number, item in enumerate(items):
        yield from ("X", item.title, "By a reporter from the northern desk", "1,009 words")
        yield from (f"{item.date:%d %B %Y}", "10:30", item.by, "POST", "English", "(c) 2021")
        yield from (item.text, f"Document POST000020210324eh3o{number:05}")


def _factiva_coded(items):
    for number, item in enumerate(items):
        yield from (("HD", item.title), ("WC", "9 words"), ("PD", f"{item.date:%d %B %Y}"))
        yield from (("SN", item.by), ("LP", ""), ("", item.text), ("NS", "gcat : News"))
        yield "AN", f"Document POST000020210324eh3o{number:05}"


def _pubmed_text(items):
    return "".join(
        f"{number}. {item.by}. {item.date:%Y %b %d};4(2):1-9. doi:\n10.1/x.\n\n{item.title}\n\n"
        f"Doe J(1).\n\nAuthor information:\n(1)A college.\n\n{item.text}\n\n© 2021 A press.\n\n"
        f"DOI: 10.1/x\nPMID: {number} [Indexed for MEDLINE]\n\n"
        f"Conflict of interest statement: None.\n\n\n"
        for number, item in enumerate(items, 1)
    )


def _pubmed_xml(items):
    records = (
        f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><Journal><PubDate>"
        f"{item.date:<Year>%Y</Year><Month>%b</Month><Day>%d</Day>}</PubDate>"
        f"<Title>{escape(item.by)}</Title></Journal><ArticleTitle><i>{escape(item.title)}</i>"
        f"</ArticleTitle><Abstract><AbstractText>{escape(item.text)}</AbstractText></Abstract>"
        "</Article></MedlineCitation></PubmedArticle>\n"
        for number, item in enumerate(items, 1)
    )
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{"".join(records)}</PubmedArticleSet>'


def _endnote_xml(items):
    records = (
        f"<record><titles><title><style>{escape(item.title)}</style></title><secondary-title>"
        f"{escape(item.by)}</secondary-title></titles><abstract>{escape(item.text)}</abstract>"
        f"{item.date:<dates><year>%Y</year><pub-dates><date>%Y/%m/%d</date></pub-dates></dates>}"
        "</record>"
        for item in items
    )
    return f"<xml><records>{''.join(records)}</records></xml>"


def _work(item):
    words = item.text.split(" ")
    index = {word: [at for at, each in enumerate(words) if each == word] for word in sorted(words)}
    source = {"source": {"display_name": item.by}}
    about = {"title": item.title, "publication_date": str(item.date), "primary_location": source}
    return {**about, "abstract_inverted_index": index}


def _citation(item):
    issued = {"date-parts": [item.date.timetuple()[:3]]}
    return {
        "title": item.title,
        "abstract": item.text,
        "issued": issued,
        "container-title": item.by,
    }


def _telegram(item):
    text = [item.text[:3], {"type": "bold", "text": item.text[3:]}]
    return {"type": "message", "date": f"{item.date}T09:00:00", "from": item.by, "text": text}


def _meta(item):
    name, text = (each.encode().decode("latin-1") for each in (item.by, item.text))
    return {"sender_name": name, "timestamp_ms": 1000 * item.seconds, "content": text}


def _slack(item):
    about = {
        "type": "message",
        "ts": f"{item.seconds}.000100",
        "user_profile": {"real_name": item.by},
    }
    return {**about, "text": escape(item.text, quote=False)}


def _page(parts):
    return f"<html><body>{''.join(parts)}</body></html>"


ARTICLES = {
    "nexis.docx": lambda items: _paragraphs(_nexis_uni(items)),
    "nexis.rtf": lambda items: makers.rtf(*_nexis_uni(items)),
    "nexis.txt": _nexis_classic,
    "factiva.rtf": lambda items: makers.rtf(*_factiva(items)),
    "factiva.html": lambda items: _page(
        f"<div>{escape(line)}</div>" for line in ["Factiva", "Dow Jones", *_factiva(items)]
    ),
    "coded.rtf": lambda items: makers.rtf(*map(" ".join, _factiva_coded(items))),
    "coded.html": lambda items: _page(
        f"<table><tr><td><b>{code}</b>&nbsp;</td><td>{escape(cell)}</td></tr></table>"
        for code, cell in _factiva_coded(items)
    ),
    "pubmed.txt": _pubmed_text,
    "pubmed.xml": _pubmed_xml,
    "endnote.xml": _endnote_xml,
    "endnote.enw": lambda items: "".join(
        f"%0 Journal Article\n%T {item.title}\n%J {item.by}\n%8 {item.date}\n%X {item.text}\n\n"
        for item in items
    ),
    "openalex.json": lambda items: json.dumps({"meta": {}, "results": list(map(_work, items))}),
    "openalex.jsonl": lambda items: "".join(f"{json.dumps(_work(item))}\n" for item in items),
    "csl.json": lambda items: json.dumps(list(map(_citation, items)), indent=1),
}
CHATS = {
    "android.txt": lambda items: (
        "13/01/2020, 09:00 - Messages are encrypted.\n"
        + "".join(f"{item.date:%d/%m/%Y}, 09:10 - {item.by}: {item.text}\n" for item in items)
        + "13/01/2024, 09:00 - Post: <Media omitted>\n"
    ),
    "iphone.txt": lambda items: (
        "".join(
            f"[{item.date:%m/%d/%y}, 9:10:11\u202fAM] {item.by}: {item.text}\r\n" for item in items
        )
        + "\u200e[1/13/24, 9:10:11\u202fPM] Post: \u200eimage omitted\r\n"
    ),
    "telegram.json": lambda items: json.dumps(
        {"name": "A", "messages": [{"type": "service", "text": ""}, *map(_telegram, items)]}
    ),
    "account.json": lambda items: json.dumps(
        {"chats": {"list": [{"name": "A", "messages": [_telegram(item)]} for item in items]}}
    ),
    "telegram.html": lambda items: _page(
        '<div class="history"><div class="message default"><div class="body">'
        f'<div class="date" title="{item.date:%d.%m.%Y} 09:00:00 UTC+01:00">09:00</div>'
        + f'<div class="from_name">{escape(item.by)}</div>'
        * (not at or items[at - 1].by != item.by)
        + f'<div class="text">{escape(item.text)}</div></div></div></div>'
        for at, item in enumerate(items)
    ),
    "slack.json": lambda items: json.dumps(list(map(_slack, items))),
    "messenger.json": lambda items: json.dumps({"title": "A", "messages": list(map(_meta, items))}),
    "messenger.html": lambda items: _page(
        f'<div class="_a6-g"><h2 class="_a6-h">{escape(item.by)}</h2><div class="_a6-p">'
        f'{escape(item.text)}</div><div class="_a6-o">{item.date:%b %d, %Y} 9:00:00 am</div></div>'
        for item in items
    ),
}
