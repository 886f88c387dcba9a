"""The errors that callers can tell apart, and checks of what they pass."""

from collections.abc import Collection, Iterable
from numbers import Integral


class SomviewerError(ValueError):
    """A problem that the user can mend. Its message is shown as it is, with no traceback."""


class Conflict(SomviewerError):
    """Another program has changed a map file in a way that cannot be merged with ours."""


class Outpaced(Conflict):
    """Another program has changed a map file's documents before we could."""


class Overwritten(SomviewerError):
    """A map file was overwritten while its documents were still being read from it."""


class OnlyScans(SomviewerError):
    """There is nothing to read without text recognition."""


class Cancelled(Exception):
    """The user stopped a job."""


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise SomviewerError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_integer(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise SomviewerError(
            f"{name} must be a whole number from {low} to {high:,}, not {value!r}."
        )
    return int(value)


def keep_integer(options: object, name: str, low: int, high: int) -> None:
    """Check a frozen dataclass's field, and make it a plain `int`, which JSON can hold."""
    object.__setattr__(options, name, check_integer(name, getattr(options, name), low, high))


def check_options(given: Iterable[str], known: Iterable[str] = ()) -> None:
    if unknown := set(given).difference(known):
        raise SomviewerError(f"There is no option called {min(unknown)!r}.")


def check_hits(k: object) -> int:
    if not isinstance(k, Integral) or int(k) < 1:
        raise SomviewerError(f"The number of hits must be at least 1, and whole, not {k}.")
    return int(k)
