"""The header names that tell a column's role, the most telling first."""

import re

_SEPARATORS = re.compile(r"[\s_-]+")


def plain(name: str) -> str:
    """The same for 'Response ID', 'response_id' and 'ResponseId'."""
    return _SEPARATORS.sub("", name.casefold())


def _names(*lines: str) -> tuple[str, ...]:
    return tuple(plain(name) for line in lines for name in line.split(","))


ID = _names(
    "id, doc id, document id, uid, key, eid, ut (unique id), pmid, response id, respondent id, "
    "respondent"
)
TITLE = _names(
    "title, article title, document title, primary title, item title, headline, subject, heading",
    "titel, titre, título, titulo, titolo, 标题",
)
LABEL = _names(
    "label, labels, topic, topics, category, categories, class",
    "kategorie, catégorie, categoría, categoria",
)
CLASS = _names("target, cluster, group, species, cultivar, type, outcome")  # also as numbers
SPLIT = _names("split")
DATE = _names(
    "date, publication date, date published, pub date, published, published at, created at",
    "created, created utc, timestamp, datetime, recorded date, submitted, submitted at",
    "datum, fecha, data, 日期, year, publication year, published year, pub year, jahr, année, año",
)
LAST_RESORT_DATE = _names("date created, creation date, date modified, modified")
LINK = _names("url, link, permalink, uri, href, doi")
FULL_TEXT = _names("text, texts, full text, body, texte, texto, testo, tekst, текст, 文本")
ABSTRACT = _names("abstract, abstract note, notes abstract, abstract text, ab")
KEYWORDS = _names(
    "keywords, author keywords, index keywords, keywords plus, mesh terms",
    "manual tags, automatic tags, author supplied keywords, index terms",
)
LIKELY_TEXT = _names(
    "content, contents, answer, answers, response, responses, comment, comments, feedback",
    "review, message, description, summary, query, sentence, document",
    "antwort, kommentar, réponse, commentaire, respuesta, comentario, 内容, 评论",
)
PEOPLE = _names("name, author, authors, user, username")
BIBLIOGRAPHIC = _names("doi, issn, isbn, journal, source title, publication title, entry type")
IMPRINT = _names("authors, author, publication, source, publisher, volume, issue, pages, citation")
# Elsewhere these mean other things.
TITLE_OF_A_RECORD = _names("display name, ti, t1")
DATE_OF_A_RECORD = _names("issued, cover date, py, yr, y1")

KNOWN = frozenset(ID + TITLE + LABEL + SPLIT + LINK + FULL_TEXT + ABSTRACT + LIKELY_TEXT) | {
    "date",
    *PEOPLE,
}
