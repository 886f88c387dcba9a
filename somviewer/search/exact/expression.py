"""What a search means. `str` gives it back in our own syntax, with every bracket."""

import re
from dataclasses import dataclass
from typing import Literal

TITLE, TEXT = "title", "text"
CONTENT = TITLE, TEXT
ATTRIBUTES = *CONTENT, "label", "id", "file", "link"  # any other place is a column


@dataclass(frozen=True)
class Words:
    """One word in any of its forms or, if `quoted`, some words as they are typed."""

    text: str
    quoted: bool = False
    places: tuple[str, ...] = CONTENT

    def __str__(self) -> str:
        return _within(self.places, f'"{self.text}"' if self.quoted else self.text)


@dataclass(frozen=True)
class Near:
    """With at most `gap` words between the two."""

    first: "Expression"
    second: "Expression"
    gap: int
    in_order: bool

    def __str__(self) -> str:
        name = "PRE" if self.in_order else "NEAR"
        return f"{_bracketed(self.first)} {name}/{self.gap} {_bracketed(self.second)}"


@dataclass(frozen=True)
class Group:
    operator: Literal["AND", "OR"]
    parts: tuple["Expression", ...]

    def __str__(self) -> str:
        return f" {self.operator} ".join(map(_bracketed, self.parts))


@dataclass(frozen=True)
class Not:
    part: "Expression"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.part)}"


@dataclass(frozen=True)
class HasTag:
    tag: str

    def __str__(self) -> str:
        return f"tag:{_name(self.tag)}"


@dataclass(frozen=True)
class Range:
    """Of a numeric column or of 'date', whose bounds are years, months or days."""

    column: str
    comparisons: tuple[tuple[str, str], ...]  # such as ('>=', '2019')

    def __str__(self) -> str:
        if len(self.comparisons) == 1:
            return _name(self.column) + "".join(self.comparisons[0])
        return f"{_name(self.column)}:" + "..".join(dict.fromkeys(v for _, v in self.comparisons))


Expression = Words | Near | Group | Not | HasTag | Range


def _bracketed(part: Expression) -> str:
    return f"({part})" if isinstance(part, Group | Near) else str(part)


def _within(places: tuple[str, ...], text: str) -> str:
    return text if places == CONTENT else f"{','.join(map(_name, places))}:{text}"


def _name(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name) else f'"{name}"'
