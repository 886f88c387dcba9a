"""Which columns hold the text, the title, the label, the id, the date and the link."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from somviewer.corpus import dates
from somviewer.corpus.collection import TableLayout
from somviewer.corpus.tables import names
from somviewer.corpus.tables.numbers import is_measured, is_number
from somviewer.errors import SomviewerError
from somviewer.settings import ReadOptions

_ORDER = ("text", "title", "label", "id", "date", "link", "split", "numbers")
_LETTER_RUN = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = ("http://", "https://", "www.")
_ID_NAME = re.compile(r"column 1|.*(?:[ _.-][Ii][Dd]|[a-z]I[Dd])")
_APPARATUS = re.compile(r"referenc|cit[ae]|fund|affiliat|address|note", re.IGNORECASE)
_READ_OF_A_CELL = 500  # characters
_PROSE_LETTERS = 20  # in the typical cell of a free-text column


def named(options: ReadOptions) -> dict[str, list[str]]:
    """The roles that the user has settled, with their columns."""
    return {
        role: list(filter(None, [wanted] if isinstance(wanted, str) else wanted))
        for role, wanted in options.roles.items()
    }


def check_named(options: ReadOptions, tables: Sequence[TableLayout]) -> None:
    """Refuse a column that none of the tables has."""
    present = list(dict.fromkeys(name for table in tables for name in table.columns))
    for wanted in (name for group in named(options).values() for name in group):
        if matching(wanted, present) is None:
            which = f"{tables[0].name} has no" if len(tables) == 1 else "No table has a"
            whose = "Its" if len(tables) == 1 else "Their"
            listed = ", ".join(present[:100]) + (", …" if present[100:] else "")
            raise SomviewerError(f"{which} column '{wanted}'. {whose} columns are: {listed}.")


@dataclass
class RoleGuesser:
    """Gives the roles out, from the user's wishes, then the header, then the contents."""

    values: Mapping[str, Sequence[str]]  # a sample of each column's filled cells
    rows: int  # in the sample
    _roles: dict[str, list[str]] = field(default_factory=dict)

    def cast(self, options: ReadOptions) -> dict[str, list[str]]:
        for role, wanted in named(options).items():
            found = [name for each in wanted if (name := matching(each, self.values)) is not None]
            if found or not wanted:
                self._roles[role] = list(dict.fromkeys(found))
        self._from_header()
        self._from_numbers()
        self._from_contents()
        return {role: self._roles[role] for role in _ORDER if role in self._roles}

    def other_prose(self) -> list[str]:
        """The free-text columns that were given no role. A bibliography's are not of interest."""
        if self._is_bibliography():
            return []
        return [name for name in self._free() if _is_prose(self.values[name])]

    def open_questions(self) -> list[str]:
        """The columns of free text, unless the header says which one is the document."""
        texts = self._roles.get("text", [])
        if self._roles.get("title") or any(names.plain(n) in names.FULL_TEXT for n in texts):
            return []
        others = [n for n in self.other_prose() if _is_answered_freely(n, self.values[n])]
        return [name for name in self.values if name in texts + others]

    def _from_header(self) -> None:
        ids = [name for name in self._called(names.ID) if _varies(self.values[name])]
        self._give("id", self._fullest(ids, bool))
        is_bibliography = self._is_bibliography()
        titles = names.TITLE + names.TITLE_OF_A_RECORD * is_bibliography
        self._give("title", [name for name in self._called(titles) if self._could_title(name)])
        self._give("label", self._called(names.LABEL))
        self._give("split", self._called(names.SPLIT))
        days = names.DATE + names.DATE_OF_A_RECORD * is_bibliography
        self._give_date(self._fullest(self._called(days), _is_date))
        self._give("link", self._fullest(self._called(names.LINK), bool))
        self._give("text", self._called(names.FULL_TEXT))
        if is_bibliography:
            text = self._called(names.ABSTRACT)[:1] + self._called(names.KEYWORDS)
            text = text or self._called(names.LIKELY_TEXT)[:1] or self._long_prose()[:1]
            if text := text or self._roles.get("title", []):
                self._roles.setdefault("text", text)

    def _from_numbers(self) -> None:
        """A table without prose is about its numbers. Its words name the rows, or class them."""
        free, titles = self._free(), self._roles.get("title", [])
        looked_at = titles if "text" in self._roles else titles + free
        if self._roles.get("text") or any(map(self._could_be_prose, looked_at)):
            return
        numbers = [name for name in free if is_measured(name, self.values[name])]
        classes = [name for name in numbers if names.plain(name) in names.CLASS]
        if len(numbers) - len(classes) > 1:
            self._give("label", [name for name in classes if len(set(self.values[name])) <= 50])
            self._roles |= {
                "text": [],
                "numbers": [name for name in self._free() if name in numbers],
            }
            worded = self._where(lambda cells: _letters(cells) > len(cells) and _varies(cells))
            self._give("title", [name for name in worded if not _could_label(self.values[name])])

    def _could_be_prose(self, name: str) -> bool:
        plain, cells = names.plain(name), self.values[name]
        is_promised = plain in names.LIKELY_TEXT + names.TITLE and _letters(cells) > 0
        return is_promised or (_is_prose(cells) and not plain.endswith(("name", "names")))

    def _from_contents(self) -> None:
        self._give("link", self._where(_mostly(lambda cell: cell.startswith(_ADDRESS))))
        self._give_date(self._where(_mostly(dates.is_spelled_out)))
        if "text" not in self._roles:
            amounts = {name: _amount_of_text(name, self.values[name]) for name in self._free()}
            ranked = sorted(filter(amounts.get, amounts), key=amounts.__getitem__, reverse=True)
            titles = self._roles.get("title", [])
            if titles:  # a column of names or categories adds nothing to a title
                ranked = [name for name in ranked if self._could_be_body(name)]
            self._give("text", ranked or titles)
        self._give("id", [name for name in self._where(self._could_id) if _ID_NAME.fullmatch(name)])
        if not self._is_bibliography():
            self._give("label", self._where(_could_label))

    def _give(self, role: str, candidates: list[str]) -> None:
        if candidates:
            self._roles.setdefault(role, candidates[:1])

    def _give_date(self, candidates: list[str]) -> None:
        self._give("date", [name for name in candidates if not _is_withheld(self.values[name])])

    def _free(self) -> list[str]:
        taken = {name for group in self._roles.values() for name in group}
        return [name for name, cells in self.values.items() if cells and name not in taken]

    def _called(self, known: Sequence[str]) -> list[str]:
        found = [name for name in self._free() if names.plain(name) in known]
        return sorted(found, key=lambda name: known.index(names.plain(name)))

    def _where(self, fits: Callable[[Sequence[str]], bool]) -> list[str]:
        return [name for name in self._free() if fits(self.values[name])]

    def _fullest(self, candidates: list[str], fits: Callable[[str], bool]) -> list[str]:
        """Those with about as many fitting cells as the best of them."""
        counts = {name: sum(map(fits, self.values[name])) for name in candidates}
        return [name for name, count in counts.items() if count > 0.9 * max(counts.values())]

    def _is_bibliography(self) -> bool:
        present = set(map(names.plain, self.values))
        return not present.isdisjoint(names.ABSTRACT + names.BIBLIOGRAPHIC) or (
            len(present.intersection(names.IMPRINT)) > 2 and not present.isdisjoint(names.TITLE)
        )

    def _long_prose(self) -> list[str]:
        """Sentences, as no journal's name and no list of authors or references is."""

        def is_running(cell: str) -> bool:
            return sum(word.islower() for word in cell[:_READ_OF_A_CELL].split()) > 20

        return [
            name
            for name in self._where(lambda cells: sum(map(is_running, cells)) > self.rows / 2)
            if not _APPARATUS.search(name)
        ]

    def _could_title(self, name: str) -> bool:
        """A subject may also be a participant's number or a school subject."""
        cells = self.values[name]
        return names.plain(name) != "subject" or not (
            _could_label(cells) or all(map(is_number, cells))
        )

    def _could_be_body(self, name: str) -> bool:
        cells = self.values[name]
        if names.plain(name) in names.PEOPLE:
            return False
        worded = any(" " in cell or not cell.isascii() for cell in cells)
        return names.plain(name) in names.LIKELY_TEXT or (worded and not _could_label(cells))

    def _could_id(self, cells: Sequence[str]) -> bool:
        """Distinct codes. Mere words are more likely to be labels."""
        coded = all(" " not in cell and not cell.isalpha() and len(cell) <= 64 for cell in cells)
        return coded and len(set(cells)) == self.rows


def matching(wanted: str, present: Iterable[str]) -> str | None:
    """'Q2: Why?' answers to either of its halves, too."""
    plain = names.plain(wanted)
    alike = [name for name in present if names.plain(name) == plain] or [
        name for name in present if plain in map(names.plain, name.split(": ", 1))
    ]
    return wanted if wanted in alike else next(iter(alike), None)


def _mostly(fits: Callable[[str], bool]) -> Callable[[Sequence[str]], bool]:
    def test(cells: Sequence[str]) -> bool:
        sample = cells[:: 1 + len(cells) // 50]
        return sum(len(cell.split()) < 8 and fits(cell) for cell in sample) >= 0.8 * len(sample)

    return test


def _varies(cells: Sequence[str]) -> bool:
    return len(set(cells)) >= len(cells) / 10


def _is_date(cell: str) -> bool:
    return bool(dates.normalise(cell, True))


def _is_withheld(cells: Sequence[str]) -> bool:
    """LimeSurvey gives every response this date where it keeps none."""
    return all(dates.normalise(cell, True) == "1980-01-01" for cell in cells)


def _letters(cells: Iterable[str]) -> int:
    """In the distinct cells, as repeated ones are categories."""
    texts = (cell[:_READ_OF_A_CELL] for cell in set(cells) if " " in cell or "://" not in cell)
    return sum(len(run) for text in texts for run in _LETTER_RUN.findall(text))


def _amount_of_text(name: str, cells: Sequence[str]) -> float:
    """Letters in the column, counted more where the header promises text."""
    seen = sum(min(len(cell), _READ_OF_A_CELL) for cell in cells)
    promised = names.plain(name.rpartition(".")[2]) in names.LIKELY_TEXT + names.FULL_TEXT
    return _letters(cells) * sum(map(len, cells)) / seen * (3 if promised else 1)


def _is_prose(cells: Sequence[str]) -> bool:
    worded = [cell for cell in cells if cell.count(" ") > 1 or not cell.isascii()]
    return _letters(worded) >= _PROSE_LETTERS * len(cells) / 2 and not _could_label(cells)


def _is_answered_freely(name: str, cells: Sequence[str]) -> bool:
    is_about_a_person = names.plain(name).endswith(("name", "address", "mail", "agent"))
    return not is_about_a_person and len(set(cells)) > min(50, len(cells) / 2)


def _could_label(cells: Sequence[str]) -> bool:
    kinds = set(cells)
    return 2 <= len(kinds) <= min(50, len(cells) / 4) and all(
        len(kind) <= 40 and not is_number(kind) for kind in kinds
    )
