"""The counts of a PRISMA flow diagram, for one tag."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.work.work import SUGGESTED, Work


@dataclass(frozen=True)
class Flow:
    """In documents. `identified` = `copies` + `screened` + `unread`."""

    sources: dict[str, int]  # by file
    identified: int
    copies: int
    screened: int
    excluded: int
    included: int
    unread: int
    suggested: int  # those of them that have the tag all the same

    def lines(self) -> list[tuple[str, int]]:
        sources = self.sources.items() if 1 < len(self.sources) <= 20 else ()
        return [
            ("Records identified", self.identified),
            *((f"    from {name}", count) for name, count in sources),
            ("Copies removed", self.copies),
            ("Records screened", self.screened),
            ("    excluded", self.excluded),
            ("    included", self.included),
            ("Not screened", self.unread),
            *[("    accepted as suggested", self.suggested)] * bool(self.suggested),
        ]


def flow_of(model: Model, work: Work, tag: str) -> Flow:
    copies, total = model.index.copies, len(model.documents)

    def originals(keys: Iterable[int]) -> set[int]:
        return set(model.originals_of(keys).tolist())

    quoted = {own.document for own in work.facts("quotations", tag) if own.note != SUGGESTED}
    included = originals(quoted | work.confirmed(tag))
    excluded = originals(work.facts("rejections", tag)) - included
    screened = len(included) + len(excluded)
    return Flow(
        sources=model.index.derived(_sources),
        identified=total,
        copies=len(copies),
        screened=screened,
        excluded=len(excluded),
        included=len(included),
        unread=total - len(copies) - screened,
        suggested=len(originals(work.bearers_of(tag)) - included - excluded),
    )


def _sources(index: Index) -> dict[str, int]:
    files = Counter(index.collection.documents.column("file"))
    return {name or index.collection.name: count for name, count in files.most_common()}
