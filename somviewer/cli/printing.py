"""Results go to standard output, and everything else to standard error."""

import sys


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """Users' text may not steer the terminal."""
    return text.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
