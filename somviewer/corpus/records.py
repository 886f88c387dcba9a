"""Records to documents: which column is the text, the title, the label, the id and the split."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from somviewer.corpus.file import Finding, Note, Unreadable
from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.settings import Columns

Record = Mapping[str, str]

# Header names for each role, the most telling first.
ROLE_NAMES = {
    "id": ("id", "doc id", "docid", "document id", "uid", "key", "eid", "pmid", "response id"),
    "title": ("title", "article title", "document title", "headline", "subject", "heading"),
    "label": ("label", "labels", "topic", "topics", "category", "categories", "class"),
    "split": ("split",),
    "text": (
        *("text", "full text", "body", "abstract", "abstract note", "content", "contents"),
        *("answer", "answers", "response", "responses", "comment", "comments", "feedback"),
        *("review", "message", "description", "summary", "query", "sentence", "document"),
    ),
}
_SURE_TEXT_NAMES = ROLE_NAMES["text"][:5]
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ eE+-]*")
_LETTER_RUN = re.compile(r"[^\W\d_]{2,}")


def plain_name(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def to_documents(records: Sequence[Record], columns: Columns, source: str) -> Iterator[Finding]:
    if not records:
        raise Unreadable("it has no rows")
    roles = _find_roles(records, columns, source)
    yield Note(f"{source}: " + ", ".join(f"{role} from '{name}'" for role, name in roles.items()))
    text, title, id_, label, split = (
        roles.get(role, "\0") for role in ("text", "title", "id", "label", "split")
    )
    for record in records:
        labels = (part.strip() for part in record.get(label, "").split(";"))
        yield Document(
            text=record.get(text, ""),
            title=record.get(title, ""),
            id=record.get(id_, ""),
            labels=tuple(dict.fromkeys(filter(None, labels))),
            split=_SPLITS.get(record.get(split, "").casefold(), ""),
            fields={name: cell for name, cell in record.items() if name not in (text, title, id_)},
        )


def _find_roles(records: Sequence[Record], columns: Columns, source: str) -> dict[str, str]:
    names = list(dict.fromkeys(name for record in records for name in record))
    by_plain_name = {plain_name(name): name for name in reversed(names)}
    roles = {}
    for role, wanted in asdict(columns).items():
        if wanted is None:
            continue
        wanted = wanted if isinstance(wanted, str) else wanted[0]
        if plain_name(wanted) not in by_plain_name:
            raise SomviewerError(
                f"{source} has no column '{wanted}'. Its columns are: {', '.join(names)}."
            )
        roles[role] = wanted if wanted in names else by_plain_name[plain_name(wanted)]

    def free() -> list[str]:
        return [name for name in names if name not in roles.values()]

    for role, known in {**ROLE_NAMES, "text": _SURE_TEXT_NAMES}.items():
        found = [name for name in map(by_plain_name.get, known) if name in free()]
        if role not in roles and found and found[0] is not None:
            roles[role] = found[0]

    sample = records[:: 1 + len(records) // 2000]
    values = {name: [record.get(name, "") for record in sample] for name in names}
    if "text" not in roles:
        amounts = {name: _amount_of_text(name, values[name]) for name in free()}
        if any(amounts.values()):
            roles["text"] = max(amounts, key=amounts.__getitem__)
        elif "title" in roles:
            roles["text"] = roles["title"]
        else:
            raise Unreadable("none of its columns holds text")
    if "label" not in roles and (labels := [n for n in free() if _could_label(values[n])]):
        roles["label"] = labels[0]
    return roles


def _amount_of_text(name: str, values: list[str]) -> int:
    """Letters in the column's distinct values, counted more where the header promises text."""
    distinct = (value[:2000] for value in set(values) if "://" not in value[:10])
    letters = sum(len(run) for value in distinct for run in _LETTER_RUN.findall(value))
    return letters * (3 if plain_name(name) in ROLE_NAMES["text"] else 1)


def _could_label(values: list[str]) -> bool:
    kinds = set(values) - {""}
    return 2 <= len(kinds) <= min(50, sum(map(bool, values)) / 4) and all(
        len(kind) <= 40 and not is_number(kind) for kind in kinds
    )
