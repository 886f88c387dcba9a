"""Every known layout, as data. To read another, describe it here."""

import re

from somviewer.corpus import dates
from somviewer.corpus.exports import spellings
from somviewer.corpus.exports.blocks import Blocks
from somviewer.corpus.exports.tagged import Tagged
from somviewer.corpus.exports.trees import Tree, joined


def _named(listing: str) -> dict[str, str]:
    """From 'title: TI T1, year: PY'."""
    pairs = (each.split(":") for each in listing.split(","))
    return {tag: name.strip() for name, tags in pairs for tag in tags.split()}


def _patterns(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.MULTILINE) for pattern in patterns)


def _pattern(pattern: str) -> re.Pattern[str]:
    return _patterns(pattern)[0]


WEB_OF_SCIENCE = Tagged(
    kind="Web of Science records",
    suffixes=".ciw",
    signature=re.compile(r"FN .*\s+VR \d|PT [A-Z]\s+[A-Z][A-Z0-9] "),
    line=re.compile(r"([A-Z][A-Z0-9])(?: (.*))?"),
    first="PT",
    names=_named(
        "id: UT, title: TI, abstract: AB, author keywords: DE, keywords plus: ID, year: PY,"
        "month: PD, doi: DI, authors: AU, journal: SO, volume: VL, issue: IS, language: LA,"
        "entry type: DT, address: C1, references: CR, times cited: TC, subject categories: WC,"
        "publisher: PU, issn: SN"
    ),
    ends=("ER", "EF", "FN", "VR"),
    listed=("AU", "AF", "BE", "C1", "CR"),
    finish=spellings.dated,
)
TAGGED = (
    Tagged(
        kind="RIS records",
        suffixes=".ris",
        signature=re.compile(r"(?:.*\n){0,12}TY  ?- \w+\s*\n[A-Z][A-Z0-9]  ?-"),
        line=re.compile(r"([A-Z][A-Z0-9])  ?-(?: (.*))?"),
        first="TY",
        names=_named(
            "title: TI T1, abstract: AB N2, authors: AU A1, journal: T2 JF JO, year: PY Y1,"
            "book title: BT, entry type: TY, id: ID, keywords: KW, date: DA, doi: DO, url: UR,"
            "volume: VL, issue: IS, start page: SP, end page: EP, publisher: PB, language: LA,"
            "issn: SN, address: AD, notes: N1"
        ),
        ends=("ER",),
        listed=("KW", "UR"),
        finish=spellings.completed,
    ),
    Tagged(
        kind="PubMed records",
        suffixes=".nbib",
        signature=re.compile(r"(?:.*\n){0,4}PMID- \d"),
        line=re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*))?"),
        first="PMID",
        names=_named(
            "pmid: PMID, title: TI, book title: BTI, abstract: AB, other abstract: OAB,"
            "keywords: OT, mesh terms: MH, date: DP, authors: FAU, journal: JT, volume: VI,"
            "issue: IP, pages: PG, language: LA, entry type: PT, address: AD, issn: IS"
        ),
        finish=spellings.completed,
    ),
    Tagged(
        kind="EndNote records",
        suffixes=".enw",
        signature=re.compile(r"(?:.*\n){0,4}%0 \w.*\s+%\S "),
        line=re.compile(r"%(\S)(?: (.*))?"),
        first="0",
        names=_named(
            "entry type: 0, title: T, abstract: X, authors: A, year: D, date: 8, journal: J,"
            "book title: B, keywords: K, volume: V, issue: N, pages: P, publisher: I, doi: R,"
            "url: U, issn: @, language: G, address: +, notes: Z, accession number: M"
        ),
        listed=("K", "U"),
        finish=spellings.completed,
    ),
    WEB_OF_SCIENCE,
)

_ANY, _PARAGRAPH = r"[\s\S]", r".+(?:\n.+){0,80}"
_DATE = (
    rf"(?P<date>(?:\w+(?:day|di|[dt]ag|,) )?(?:\d\d?\.? (?:de )?)?"
    rf"(?i:{dates.MONTH})\.?,? (?:de |\d\d?, ?)?\d{{4}}"
    r"|\d\d?[./]\d\d?[./]\d{4}|\d{4}(?:-\d\d-\d\d| ?年 ?\d\d? ?月 ?\d\d?))\b.{0,50}"
)
_UNI_BODY = (
    rf"(?P<head>{_ANY}{{0,5000}}?)^Body\n(?P<text>{_ANY}*?)"
    rf"(?P<tail>^(?:Classification\n|Load-Date:){_ANY}*?)?(?:^End of Document\n*)?\Z"
)
_NEXIS_HEAD = "(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|AUTOR|RUBRIK|LÄNGE|RUBRIQUE|LONGUEUR): "
_NEXIS_NUMBER = r"(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:of|von|de|van) \d+)"
_NEXIS_TOP = rf"{_NEXIS_NUMBER}\n+(?P<source>(?:.+\n+){{1,3}}?){_DATE}\n"
_NEXIS_BODY = (
    rf"(?P<text>{_ANY}*?)(?P<tail>^(?:LOAD-DATE|LANGUAGE|UPDATE|SPRACHE|DATE-CHARGEMENT|LANGUE): "
    rf"{_ANY}*?)?(?:^Copyright .*\s+(?:.*\s+){{0,2}})?\Z"
)
_FACTIVA_WORDS = r"\d[\d,. ]* (?:words|mots|Wörter|palabras|parole|palavras|woorden)"
_FACTIVA_ID = r"Do[ck]umento? (?P<id>(?=\w*\d)[A-Za-z0-9_]{12,30})\n"
_PUBMED_NOTES = rf"(?:(?!\d+\. ){_PARAGRAPH}\n\n+(?=\d+\. )){{0,3}}"  # on the record before
_PUBMED_ABSTRACT = (
    r"(?:(?:Collaborators|Author information|(?:Comment|Erratum|Update|Retraction) [a-z]+$)"
    rf"{_ANY}{{0,20000}}?\n\n+)*(?P<text>{_ANY}*?)(?:^(?:©|Copyright){_PARAGRAPH}\n\n+)?"
    r"(?:^DOI: (?P<doi>.+)\n)?(?:^PMCID: .+\n)?^PMID: (?P<pmid>\d+)"
)
_CHAT_DAY = r"(?P<date>\d{1,4}\u200f?[-/.년] ?\d\d?\u200f?[-/.월] ?\d{1,4})"
_CHAT_TIME = r"(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d)?[^\d\n\]]{0,14}?)"
_WHATSAPP_STAMPS = (
    # From an old iPhone. A log's lines are much the same, but have the year first, or a level.
    r"\u200e?\[?(?P<date>\d\d?[-/.]\d\d?[-/.]\d{2,4})\]?,? "
    r"(?P<time>\d\d?[:.]\d\d[:.]\d\d(?:\s[AaPp]\.?\s?[Mm]\.?)?): (?!DEBUG|INFO|WARN|ERROR)",
    rf"[\u200e\u200f]?\[?{_CHAT_DAY}[.일]?[,،]? \D{{0,6}}{_CHAT_TIME}(?:\] | [-–] )",
    rf"\[{_CHAT_TIME}, {_CHAT_DAY}\] ",  # copied from its window
)
_WHATSAPP_NOISE = (
    # A mark of direction starts what the app itself wrote, but also a pasted name or number.
    r"\A\u200e.*|\u200e(?:<.*>|\d+ \w+ (?=\u200e))|\u200e[^\W\d]+(?: [^\W\d]+){1,2}$"
    r"|\A<[^<>\n]{1,40}>$|\A\S+\.(?!com|org|net)\w{3,4} \(.{1,30}\)$"
    r"| ?<[^<>\n]{0,30}(?:edit[eaó]|bearbeitet|modifi|bewerkt)[^<>\n]{0,20}>$"
    r"|\A(?:This message was deleted|You deleted this message|null|Diese Nachricht wurde gelöscht"
    r"|Se eliminó este mensaje|Ce message a été supprimé|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd)\.?$"
)
BLOCKS = (
    Blocks(
        kind="articles from Nexis",
        sign=re.compile(r"End of Document"),
        edge=_pattern(r"^End of Document\n"),
        opens=False,
        shapes=_patterns(
            rf"(?:{_ANY}*Client/Matter:{_ANY}{{0,2000}}?\n(?=.+\n+.+\n+"  # the cover page
            rf"{_DATE.replace('?P<date>', '?:')}\n))?"
            rf"(?P<title>(?:.+\n+){{1,6}}?)(?P<source>.+)\n+{_DATE}\n{_UNI_BODY}",
            rf"(?P<title>.+)\n+(?P<source>.+)\n{_UNI_BODY}",
        ),
        label=_pattern(r"^([A-Z][\w-]{2,20}):"),
        noise=_pattern(r"^(?:Page \d+ of \d+|Graphic)\n"),
    ),
    Blocks(
        kind="articles from Nexis",
        sign=re.compile(r"D(?:OCUMENT|o[ck]ument \d)"),
        edge=_pattern(rf"^{_NEXIS_NUMBER}\n"),
        opens=True,
        shapes=_patterns(
            # Paragraphs with blank lines between them, or else a line each.
            rf"{_NEXIS_TOP}(?:.+\n){{0,3}}\n+(?P<title>(?!{_NEXIS_HEAD})(?:.+\n+){{1,6}}?)?"
            rf"(?P<head>(?:{_NEXIS_HEAD}{_PARAGRAPH}\n\n+)+){_NEXIS_BODY}",
            rf"{_NEXIS_TOP}\n*(?P<title>.+)\n+(?P<head>(?:{_NEXIS_HEAD}.+\n+)*){_NEXIS_BODY}",
        ),
        label=_pattern(r"^([A-ZÄ][A-ZÄ-]{2,20}): "),
    ),
    Blocks(
        kind="articles from Factiva",
        sign=re.compile(r"Do[ck]umento? [A-Za-z0-9_]{12}"),
        edge=_pattern(rf"^(?:AN\s+)?{_FACTIVA_ID}"),
        opens=False,
        shapes=_patterns(
            rf"(?P<head>{_ANY}{{0,20000}}?^HD\s{_ANY}{{0,3000}}?)^LP\s(?P<text>{_ANY}*?)"
            rf"(?P<tail>^(?:(?:CO|IN|NS|RE)\s+\w+ ?: |IP[CD]\s|PUB\s+.*\s+(?=AN\s))"
            rf"{_ANY}{{0,8000}}?)?"
            rf"^AN\s+{_FACTIVA_ID}",
            rf"{_ANY}{{0,50000}}?^(?P<above>(?:.+\n+){{1,3}}){_FACTIVA_WORDS}\n+{_DATE}\n+"
            r"(?:\d\d?:\d\d.*\n+)?(?P<source>.+)\n+"
            r"(?:(?:.{1,100}\n+){0,8}?(?i:\(?copyright|\(c\)|.{0,200}(?:©|rights reserved"
            r"|(?:\(c\)|copyright),? \d{4})).*\n)?"
            rf"(?P<text>{_ANY}*?)(?:^{_FACTIVA_ID}|\Z)",
        ),
        label=_pattern(
            r"^(SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|CO|IN|NS|RE|IP[CD]|PUB)\s"
        ),
        names=_named(
            "title: HD, date: PD, source: SN, author: BY, section: SE, language: LA, length: WC,"
            "companies: CO, industries: IN, subjects: NS, regions: RE, publisher: PUB"
        ),
        noise=_pattern(r"^TD\s"),
        finish=spellings.headlined,
    ),
    Blocks(
        kind="abstracts from PubMed",
        sign=re.compile(r"PMID: \d"),
        edge=_pattern(r"^PMID: \d+.*\n"),
        opens=False,
        shapes=_patterns(
            rf"{_PUBMED_NOTES}(?:\d+\. )?(?P<title>{_PARAGRAPH})\n\n+"  # a book's chapter
            rf"(?P<authors>{_PARAGRAPH})\n\n+In: (?P<journal>[^;]{{1,400}});\s(?P<date>\d{{4}})"
            rf".*(?:\n.+){{0,9}}\n\n+{_PUBMED_ABSTRACT}",
            rf"{_PUBMED_NOTES}(?:\d+\. )?(?P<journal>[^.\n]{{1,200}})\. "
            r"(?P<date>\d{4}(?: [A-Z][a-z]{2}\b(?: \d\d?\b)?)?)"
            rf"{_PARAGRAPH}\n\n+(?:RETRACTED ARTICLE\n\n+)?(?P<title>{_PARAGRAPH})\n\n+"
            rf"(?:\[Article in {_PARAGRAPH}\n\n+)?(?P<authors>{_PARAGRAPH})\n\n+{_PUBMED_ABSTRACT}",
        ),
        finish=spellings.completed,
    ),
    *(
        Blocks(
            kind="a WhatsApp chat",
            # Below a heading, one stamp is not enough: field notes have them too.
            sign=re.compile(
                rf"\A(?P<heading>(?:.{{0,200}}\n){{1,4}})??\s*{stamp}"
                rf"(?(heading){_ANY}{{0,5000}}?\n{re.sub(r'P<[a-z]+>', ':', stamp)})"
            ),
            proof=re.compile(
                rf"{stamp}[^:\n]*(?:end-to-end|Ende-zu-Ende|a extremo|bout en bout|ponta a ponta)"
            ),
            edge=_pattern(f"^{stamp}"),
            opens=True,
            shapes=_patterns(rf"{stamp}(?P<sender>[^:\n]{{1,80}}):\s(?P<text>{_ANY}*)", stamp),
            noise=_pattern(_WHATSAPP_NOISE),
            finish=spellings.unmarked,
            is_chat=True,
        )
        for stamp in _WHATSAPP_STAMPS
    ),
)

JSON = (
    Tree(
        kind="Telegram messages",
        within="chats.list|",
        records="messages",
        signs={"type": "message", "date": r"\d", "from|from_id": ""},
        cells={"id": "id", "text": ("text", spellings.pieces), "sender": "from", "date": "date"},
        shared={"chat": "name"},
        notices={"type": "service"},
        is_chat=True,
    ),
    Tree(
        kind="Slack messages",
        records="messages|",
        signs={"type": "message", "ts": r"\d{9,10}\.\d"},
        cells={
            "id": "ts",
            "text": ("text|attachments.text", spellings.with_names),
            "sender": ("user_profile.real_name|user|username", spellings.person),
            "date": ("ts", spellings.moment),
            "thread": "thread_ts",
        },
        notices={"subtype": "channel_|group_|bot_add|bot_remove|pinned|tombstone|reminder"},
        is_chat=True,
    ),
    Tree(
        kind="Messenger or Instagram messages",
        records="messages",
        signs={"sender_name|senderName": "", "timestamp_ms|timestamp": r"\d{12}"},
        cells={
            "text": ("content|text", spellings.unescaped),
            "sender": ("sender_name|senderName", spellings.unescaped),
            "date": ("timestamp_ms|timestamp", spellings.moment),
        },
        shared={"chat": ("title|threadName", spellings.unescaped)},
        notices={
            "content": r"Liked a message$|Reacted .{1,20} to your message|.* sent an attachment"
        },
        is_chat=True,
    ),
    Tree(
        kind="works from OpenAlex",
        records="results|",
        signs={"abstract_inverted_index|authorships": r"\{"},
        cells={
            "id": "id",
            "title": "title|display_name",
            "abstract": ("abstract_inverted_index|abstract", spellings.from_positions),
            "keywords": "keywords.display_name",
            "authors": "authorships.author.display_name",
            "date": "publication_date|publication_year",
            "journal": "primary_location.source.display_name",
            "doi": "doi",
        },
        keeps_the_rest=True,
    ),
    Tree(
        kind="CSL records",
        records="message.items|items|",
        signs={"title": "", "issued.date-parts|issued.raw|container-title": ""},
        cells={
            "id": "id|DOI",
            "title": "title",
            "abstract": "abstract",
            "keywords": "keyword",
            "authors": ("author", spellings.parts("family|literal|name", "given")),
            "date": ("issued.date-parts|issued.raw|issued.literal", spellings.date_from_parts),
            "journal": "container-title",
            "entry type": "type",
            "pages": "page",
            "doi": "DOI",
            "url": "URL",
        },
        keeps_the_rest=True,
    ),
)

# The XML reader hands over each element that has such a tag.
XML = {
    **dict.fromkeys(
        ("PubmedArticle", "PubmedBookArticle"),
        Tree(
            kind="PubMed records",
            records="",
            cells={
                "pmid": "*/PMID",
                "title": ".//ArticleTitle|.//BookTitle",
                "abstract": (".//Abstract/AbstractText|.//AbstractText", joined("\n\n")),
                "keywords": ".//Keyword",
                "mesh terms": ".//DescriptorName",
                "authors": (".//Author", spellings.parts("LastName|CollectiveName", "ForeName")),
                "date": (".//PubDate", spellings.parts("*", between=" ")),
                "journal": ".//Journal/Title",
                "volume": ".//JournalIssue/Volume",
                "issue": ".//JournalIssue/Issue",
                "pages": ".//MedlinePgn",
                "language": ".//Language",
                "doi": "PubmedData/ArticleIdList/ArticleId[@IdType='doi']",
            },
            finish=spellings.completed,
        ),
    ),
    "record": Tree(
        kind="EndNote records",
        records="",
        signs={"titles|ref-type": ""},
        cells={
            "id": "rec-number",
            "title": "titles/title",
            "abstract": "abstract",
            "keywords": "keywords/keyword",
            "authors": "contributors/authors/author",
            "year": "dates/year",
            "date": "dates/pub-dates/date",
            "journal": "periodical/full-title|titles/secondary-title",
            "volume": "volume",
            "issue": "number",
            "pages": "pages",
            "language": "language",
            "doi": "electronic-resource-num",
            "url": "urls/related-urls/url|urls/web-urls/url",
            "notes": "notes",
        },
        finish=spellings.dated,
    ),
}

HTML = (
    Tree(
        kind="Telegram messages",
        records=".history .message.default",
        signs={".date@title": r"\d"},
        cells={
            "text": ".text",
            "sender": ".message > .body > .from_name",
            "date": ".body > .date@title",
        },
        carried=("sender",),
        is_chat=True,
    ),
    Tree(
        kind="Messenger or Instagram messages",
        records="._a6-g",
        signs={"._a6-h": "", "._a6-p": "", "._a6-o": r".*\d"},
        cells={"text": "._a6-p", "sender": "._a6-h", "date": "._a6-o"},
        is_chat=True,
    ),
)
