"""Errors, and the wording of messages for users."""


class SomviewerError(ValueError):
    """A problem that the user can mend. Its message is shown as it is, with no traceback."""


class Cancelled(Exception):
    """The user stopped a job."""


def counted(number: int, noun: str) -> str:
    """'1 document', '1,200 documents'."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
