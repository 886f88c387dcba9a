"""A search as it is typed, or pasted from a literature database, to an expression."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NoReturn

from somviewer.errors import SomviewerError
from somviewer.search.exact import fields
from somviewer.search.exact.expression import (
    CONTENT,
    Expression,
    Group,
    HasTag,
    Near,
    Not,
    Range,
    Words,
)
from somviewer.text.folding import folded
from somviewer.util.strings import one_line

_MOST_CHARACTERS, _DEEPEST = 20_000, 50

_QUOTES = '"“”„«»'
_NAME = r"[^\W\d][\w,-]*"
_OVID = r"\.(?P<ovid>[a-z]{2}(?:,[a-z]{2})*)\.?(?=[\s)]|$)"
_COCHRANE = r":(?P<cochrane>(?:ti|ab|kw)(?:,[a-z]{2})*)(?=[\s)]|$)"
_TOKEN = re.compile(
    rf"""(?P<open>\()|(?P<close>\))|(?P<minus>-(?=[^\s)\d-]))
    |\[(?P<pubmed>[^\]]+)\]|(?<=\S)(?:{_OVID}|{_COCHRANE})
    |(?!\w+://)(?P<field>{_NAME}|"[^"]+")(?:\s*(?P<sign>[<>]=?|=)\s*|:(?P<after>[<>]=?)?(?=[^\s)])(?!(?:ti|ab|kw)\b))
    |[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]?|\{{(?P<braced>[^}}]*)\}}
    |(?P<word>(?:(?!\.(?:ti|ab|tw|mp|kw|kf|sh|hw|af|pt|au)(?:,[a-z]{{2}})*\.?(?:[\s)]|$)|:(?:ti|ab|kw)\b)[^\s()\[{_QUOTES}])+|\S)""",
    re.VERBOSE,
)
_NEAR = re.compile(r"(?P<name>NEAR|PRE|W|NEXT|ADJ|N)(?:/?(?P<gap>\d{1,3}))?")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_HAS_SYNTAX = re.compile(rf"[(\[*{_QUOTES}]|\.[a-z]{{2}}[.,]")
_SCOPUS = re.compile(r"\bTITLE-ABS")
_COMPARISONS = {"AFT": ">", "BEF": "<", "IS": "="}  # Scopus's


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    sign: str = ""  # of a field


def parse(text: str, columns: Sequence[str], tags: Collection[str]) -> Expression:
    """Open quotes and brackets close at the end, so that a search can be read as it is typed."""
    if len(text) > _MOST_CHARACTERS:
        raise SomviewerError(
            f"A search has at most {_MOST_CHARACTERS:,} characters. For a text, use Find similar."
        )
    is_question = " " in text.strip() and not _HAS_SYNTAX.search(text)  # then '?' is no wildcard
    tokens = list(_tokens(text.replace("?", " ") if is_question and " OR " not in text else text))
    # Each database binds its operators in its own order.
    order = {"OR": 1, "AND": 2, "NOT": 2, "NEAR": 3}
    if _SCOPUS.search(text):
        order = {"NOT": 1, "AND": 2, "NEAR": 3, "OR": 4}
    elif any(token.kind == "pubmed" for token in tokens):
        order = {"OR": 2, "AND": 2, "NOT": 2, "NEAR": 3}
    parser = _Parser(tokens, order, columns, tags)
    expression = parser.expression(0, 0)
    if parser.tokens:
        _refuse("There is a ) without a ( before it")
    return parser.settled(expression)


def _tokens(text: str) -> Iterator[_Token]:
    matches, has_syntax = list(_TOKEN.finditer(text)), bool(_HAS_SYNTAX.search(text))
    kinds = [(match.lastgroup or "", match[match.lastgroup or 0]) for match in matches]
    skip = 0
    for at, (match, (kind, own)) in enumerate(zip(matches, kinds, strict=True)):
        following, after = kinds[at + 1] if at + 1 < len(kinds) else ("", "")
        is_between = 0 < at < len(kinds) - 1 and kinds[at - 1][0] not in ("open", "field", "sign")
        near = _NEAR.fullmatch(own.upper()) if is_between and following != "close" else None
        if skip:
            skip -= 1
        elif match["field"]:
            yield _Token("field", match["field"].strip('"'), match["sign"] or match["after"] or "")
        elif kind == "pubmed" and not (at and (fields.is_code(own.partition(":~")[0]))):
            _refuse(
                f"[{own}] is no field that somviewer knows. To find it as text, put it in quotes"
            )
        elif kind in ("ovid", "cochrane"):
            yield _Token("suffix", own)
        elif kind != "word":
            yield _Token("phrase" if kind == "braced" else kind, own)
        elif own in ("AND", "OR", "NOT") or (
            is_between and own in ("and", "or", "not" * has_syntax)
        ):
            yield _Token(own.upper(), own)
        elif near and _is_near(own, near, has_syntax):
            yield _Token("NEAR", own.upper())
        elif own == "PUBYEAR" and after in _COMPARISONS:
            skip = 1
            yield _Token("field", own, _COMPARISONS[after])
        elif own in ("LIMIT-TO", "EXCLUDE") and following == "open":
            _refuse(f"{own}(…) cannot be read. Leave it out, and use Filter")
        elif (
            own.isupper()
            and fields.is_code(own)
            and (following == "open" or (len(own) == 2 and following == "phrase"))
        ):
            yield _Token("field", own)
        elif own == "exp" and re.match(r"[^()]*?/(\s|\)|$)", text[match.end() :]):
            _refuse("'exp …/' needs a thesaurus. Put the headings in quotes, joined by OR")
        else:
            yield _Token("word", own)


def _is_near(word: str, near: re.Match[str], has_syntax: bool) -> bool:
    """'N2' and 'near' are words too."""
    if near["name"] in ("N", "W", "PRE"):
        return bool(near["gap"]) and ("/" in word or (has_syntax and word.isupper()))
    return bool(near["gap"]) or word.isupper() or (near["name"] == "ADJ" and has_syntax)


def _refuse(reason: str) -> NoReturn:
    raise SomviewerError(f"{reason}.")


@dataclass
class _Parser:
    tokens: list[_Token]
    order: dict[str, int]
    columns: Sequence[str]
    tags: Collection[str]

    def expression(self, least: int, depth: int) -> Expression:
        """Of the operators that bind at least so tightly. Two words side by side mean AND."""
        left = self._operand(depth)
        while self.tokens and self.tokens[0].kind != "close":
            token = self.tokens[0]
            kind = token.kind if token.kind in self.order else "AND"
            if kind == "AND" and [each.kind for each in self.tokens[:2]] == ["AND", "NOT"]:
                kind = "NOT"
            if self.order[kind] < least:
                break
            del self.tokens[: (token.kind in self.order) + (kind == "NOT" and token.kind == "AND")]
            right = self.expression(self.order[kind] + 1, depth)
            if kind == "NEAR":
                left, depth = _near(left, right, token.text), depth + 1
            else:
                joined = _joined(
                    "OR" if kind == "OR" else "AND", left, Not(right) if kind == "NOT" else right
                )
                depth += isinstance(left, Group) and left.operator != joined.operator
                left = joined
        return left

    def _operand(self, depth: int) -> Expression:
        if depth > _DEEPEST:
            _refuse(f"A search can be nested at most {_DEEPEST} deep")
        if not self.tokens:
            _refuse("The search ends where a word should follow")
        token = self.tokens.pop(0)
        found: Expression
        if token.kind in ("NOT", "minus"):
            return Not(self._operand(depth + 1))
        if token.kind == "field":
            return self._scoped(self._operand(depth + 1), token.text, token.sign)
        if token.kind == "open":
            found = self.expression(0, depth + 1)
            del self.tokens[:1]
        elif token.kind in ("word", "phrase"):
            found = self._words(token)
        else:
            _refuse(
                f"A word should come before '{token.text}'. To find that itself, put it in quotes"
            )
        while self.tokens and self.tokens[0].kind in ("pubmed", "suffix"):
            found = self._suffixed(found, self.tokens.pop(0).text)
        return found

    def _words(self, token: _Token) -> Words:
        """PubMed takes all the words before a field as one phrase."""
        run = next((at for at, each in enumerate(self.tokens) if each.kind != "word"), 0)
        if token.kind == "word" and run and self.tokens[run].kind == "pubmed":
            token = _Token("phrase", " ".join(each.text for each in [token, *self.tokens[:run]]))
            del self.tokens[:run]
        if not one_line(folded(token.text)):
            _refuse("There is nothing between the quotes")
        if (
            token.kind == "word"
            and re.fullmatch(r"#\d+", token.text)
            and self.tokens
            and self.tokens[0].kind in self.order
        ):
            _refuse(f"{token.text} is a line of a search history. Paste that line in its place")
        return Words(one_line(token.text), token.kind == "phrase", ())

    def _suffixed(self, found: Expression, name: str) -> Expression:
        name, _, gap = name.partition(":~")
        if gap.isdecimal() and isinstance(found, Words) and len(words := found.text.split()) == 2:
            found = Near(Words(words[0], True, ()), Words(words[1], True, ()), int(gap), False)
        elif gap:
            _refuse("[…:~n] can be read for two words only. Use NEAR/n")
        return self._scoped(found, name, "")

    def _scoped(self, found: Expression, name: str, sign: str) -> Expression:
        places = fields.places_named(name, self.columns)
        if not places:
            known = ", ".join(
                dict.fromkeys(["title", "text", "label", "tag", "date", *self.columns[:20]])
            )
            _refuse(
                f"There is no field '{name}'. To find it as text, put it in quotes. Fields: {known}"
            )
        return self.settled(found, places, sign)

    def settled(
        self, found: Expression, places: tuple[str, ...] = CONTENT, sign: str = ""
    ) -> Expression:
        """With these places for all the words that have none yet."""
        match found:
            case Group():
                return replace(
                    found, parts=tuple(self.settled(p, places, sign) for p in found.parts)
                )
            case Not():
                return Not(self.settled(found.part, places, sign))
            case Near():
                first, second = (self.settled(p, places, sign) for p in (found.first, found.second))
                return _near(first, second, f"{'PRE' if found.in_order else 'NEAR'}/{found.gap}")
            case Words(places=()):
                if places == (fields.TAG,):
                    return self._tagged(found.text)
                return _range(places[0], sign, found.text) or replace(found, places=places)
        return found

    def _tagged(self, typed: str) -> HasTag:
        like = [tag for tag in self.tags if tag == typed] or [
            t for t in self.tags if folded(t) == folded(typed)
        ]
        if not like:
            _refuse(f"There is no tag '{typed}'. Tags: {', '.join(self.tags) or 'none'}")
        return HasTag(like[0])


def _joined(operator: Literal["AND", "OR"], *both: Expression) -> Group:
    own = (p.parts if isinstance(p, Group) and p.operator == operator else (p,) for p in both)
    return Group(operator, tuple(part for parts in own for part in parts))


def _near(first: Expression, second: Expression, operator: str) -> Near:
    def has_a_place(part: Expression) -> bool:
        if isinstance(part, Group):
            return part.operator == "OR" and all(map(has_a_place, part.parts))
        return isinstance(part, Words | Near)

    if not (has_a_place(first) and has_a_place(second)):
        _refuse(f"{operator} joins words, phrases, or several of them with OR between")
    near = _NEAR.fullmatch(operator)
    assert near
    name, gap = near["name"], int(near["gap"] or (15 if near["name"] == "NEAR" else 0))
    if name == "ADJ" and gap:  # Ovid counts steps, not the words between
        return Near(first, second, gap - 1, False)
    return Near(first, second, gap, name in ("PRE", "NEXT", "ADJ") or operator == f"W{gap}")


def _range(column: str, sign: str, text: str) -> Range | None:
    """None for what is only words."""
    is_date = column == fields.DATE
    ends = re.split(r"\.\.|:|(?<=^\d{4})[-–](?=\d{4}$)" if is_date else r"\.\.", text)
    if not is_date and (column in CONTENT or (sign in ("", "=") and len(ends) == 1)):
        if sign not in ("", "="):
            _refuse(f"{column} is no number, so {sign} cannot compare it")
        return None
    values = [_value(end, is_date) if end else "" for end in ends]
    if len(values) > 2 or not any(values):
        _refuse(f"'{text}' is no range. Write one as 2019..2021")
    signs = (sign,) if sign not in ("", "=") else (">=", "<=")
    pairs = zip(signs, (values[0], values[-1]), strict=False)
    return Range(column, tuple(pair for pair in pairs if pair[1]))


def _value(text: str, is_date: bool) -> str:
    if not (found := (_DATE if is_date else _NUMBER).fullmatch(text)):
        _refuse(f"'{text}' is no date such as 2019-05-31" if is_date else f"'{text}' is no number")
    return "-".join(part.zfill(2) for part in found.groups() if part) if is_date else text
