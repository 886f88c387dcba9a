"""A survey's respondents to their answers: one record for each open question that they answered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from somviewer.corpus.findings import Unreadable
from somviewer.corpus.tables.roles import matching
from somviewer.settings import ReadOptions
from somviewer.util.strings import DistinctNames


def named_questions(wanted: Sequence[str], columns: Iterable[str]) -> list[str]:
    found = {name: matching(name, columns) or "" for name in wanted}
    if lacking := [name for name in wanted if not found[name]]:
        raise Unreadable(f"it has no column '{lacking[0]}'")
    return list(dict.fromkeys(found.values()))


def one_by_one(
    respondents: Iterable[dict[str, str]],
    columns: Iterable[str],
    questions: Sequence[str],
    roles: Mapping[str, Sequence[str]],
) -> tuple[Iterator[dict[str, str]], ReadOptions]:
    """The answers' records, and their roles. Each has its respondent's other cells."""
    distinct = DistinctNames(set(columns) - set(questions))
    id_, question, answer = map(distinct.take, ("answer id", "question", "answer"))
    own_id = "".join(roles.get("id", ()))
    respondent = own_id or distinct.take("respondent")

    short = [name.partition(": ")[0] for name in questions]  # such as 'Q2'
    codes = dict(zip(questions, short if len(set(short)) == len(short) else questions, strict=True))

    def records() -> Iterator[dict[str, str]]:
        for number, cells in enumerate(respondents, 1):
            about = {name: cell for name, cell in cells.items() if name not in questions}
            about[respondent] = who = cells.get(own_id) or str(number)
            for asked in filter(cells.get, questions):
                # Without ids of their own, answers are known by what they say, not by their row.
                known_by = {id_: f"{who}/{codes[asked]}"} if own_id else {}
                yield {**known_by, question: asked.replace(";", ","), answer: cells[asked], **about}

    label = "".join(roles.get("label", ()))
    options = ReadOptions(text=answer, title="", id=id_ if own_id else "")
    return records(), replace(options, label="" if label in questions else label)
