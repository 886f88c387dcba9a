"""JSON Lines: one object, or one string, on each line."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

from somviewer.corpus import records
from somviewer.corpus.file import File, Finding
from somviewer.documents import Skipped

_parse = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode  # 1E5 stays as typed


def read(file: File) -> Iterator[Finding]:
    rows = []
    for number, line in enumerate(io.StringIO(file.text()), 1):
        if not line.strip():
            continue
        try:
            value = _parse(line)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, str):
            rows.append({"text": value})
        elif isinstance(value, dict):
            rows.append(as_record(value))
        else:
            yield Skipped(f"{file.name}, line {number}", "it is not a JSON object")
    yield from records.to_documents(rows, file.columns, file.name)


def as_record(value: Mapping[Any, Any]) -> dict[str, str]:
    return {str(name): _as_text(cell) for name, cell in value.items()}


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN is how data frames write a blank
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(map(_as_text, value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | bool) else str(value)
