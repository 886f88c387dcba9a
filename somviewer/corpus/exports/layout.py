"""What every known layout has, whichever way its records are found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark
from somviewer.corpus.tables import records
from somviewer.corpus.tables.records import Record, Row
from somviewer.util.strings import counted


@dataclass(frozen=True, kw_only=True)
class Layout:
    kind: str  # completes 'read as …'
    finish: Callable[[Record], Record] = dict
    is_chat: bool = False  # then a record without text is a picture, a call or a notice

    def documents(self, rows: Iterable[Row], file: File) -> Iterator[Finding]:
        def finished() -> Iterator[Row]:
            silent = 0
            for row in rows:
                if not isinstance(row, dict):
                    yield row
                elif self.is_chat and not row.get("text"):
                    silent += 1
                else:
                    cells = self.finish(row).items()
                    yield {name: cell for name, cell in cells if cell or name == "text"}
            yield Remark(file.name, f"read as {self.kind}")
            if silent:
                text = "notices and messages without text are left out"
                yield Remark(file.name, text, [counted(silent, "message")])

        options = replace(file.options, label=file.options.label or "")
        return records.to_documents(finished(), replace(file, options=options))
