"""Dates as people spell them, to YYYY, YYYY-MM or YYYY-MM-DD."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))  # as a pattern
_TIME = re.compile(r"[T ]?(?<!\d)\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)? ?(?:(?:UTC|GMT)?[+-]\d\d:?\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. 年년] ?(\d\d?)(?:[-/. 月월] ?(\d\d?))?)?(?!\d)")
_COMPACT = re.compile(r"((?:1[5-9]|20)\d\d)(0\d|1[0-2])(?:(\d\d)(?:T?\d{6}.*)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")  # a spreadsheet's count of days
UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # seconds or milliseconds
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
_LONGEST = 60  # characters


def normalise(value: str, day_first: bool | None = None) -> str:
    """Empty if the value is no date, or if it needs `day_first` and that is unknown."""
    if len(value) > _LONGEST:
        return ""
    return _normalise(_TIME.sub(" ", value).strip() if ":" in value else value.strip(), day_first)


def is_ambiguous(value: str) -> bool:
    return not normalise(value) and bool(normalise(value, True))


def is_spelled_out(value: str) -> bool:
    """Whether the value is a date whatever its column is called, as a mere number is not."""
    if value.replace(".", "", 1).isdigit() or len(_WORD.findall(value)) > 3:
        return False
    return len(normalise(value, True)) > 4


def day_comes_first(values: Iterable[str]) -> bool | None:
    """The order of day and month in a column, if its values show one order and not the other."""
    orders = set()
    for value in values:
        if found := _YEAR_LAST.match(value):
            first, second = int(found[1]), int(found[3])
            if (first > 12) != (second > 12):
                orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


@lru_cache(1 << 14)
def _normalise(value: str, day_first: bool | None) -> str:
    value = value.removesuffix(".0")
    if found := _YEAR_LAST.match(value):
        first, second = found[1], found[3]
        if max(int(first), int(second)) > 12 or int(first) == int(second):
            day_first = int(first) > 12
        elif day_first is None and found[2] == ".":  # nobody who writes dots puts the month first
            day_first = True
        if day_first is None:
            return ""
        return _spelled(found[4], *((second, first) if day_first else (first, second)))
    if months := [_MONTHS[word] for word in _WORD.findall(value.lower()) if word in _MONTHS]:
        return _with_month(months[0], value)
    if found := _COMPACT.fullmatch(value) or _YEAR_FIRST.match(value):
        return _spelled(*found.groups())
    if found := _MONTH_YEAR.fullmatch(value):
        return _spelled(found[2], found[1])
    if found := _SERIAL.fullmatch(value):
        return str(date(1899, 12, 30) + timedelta(int(found[1])))
    if found := UNIX_TIME.fullmatch(value):
        return str(date(1970, 1, 1) + timedelta(seconds=int(found[1])))
    years = [digits for digits in _DIGITS.findall(value) if len(digits) == 4]
    return _spelled(years[0]) if len(years) == 1 else ""  # "Spring 2019"


def _with_month(month: int, value: str) -> str:
    numbers = _DIGITS.findall(value)
    days = [number for number in numbers if len(number) <= 2]
    if years := [number for number in numbers if len(number) == 4]:
        return _spelled(years[0], str(month), *days[:1])
    return _spelled(days[1], str(month), days[0]) if len(days) == 2 else ""


def _spelled(year: str, month: str | None = None, day: str | None = None) -> str:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900  # as POSIX reads it
    parts = [int(part or 0) for part in (month, day)]
    try:
        whole = date(number, parts[0] or 1, parts[1] or 1).isoformat()
    except ValueError:
        return ""
    return whole[: 10 if all(parts) else 7 if parts[0] else 4] if 1000 <= number < 2200 else ""
