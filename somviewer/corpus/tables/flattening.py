"""Values from JSON, YAML, Parquet or a program as the cells of a record."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from somviewer.util.strings import storable

_MOST_NESTED_COLUMNS = 30  # an object with more keys is a look-up table, and stays one cell


def flattened(value: Mapping[Any, Any], prefix: str = "") -> dict[str, str]:
    """Nested objects give columns such as 'user.name'."""
    record = {}
    for key, cell in value.items():
        name = _column_name(prefix, key)
        if isinstance(cell, str):
            record[name] = (cell if cell.isascii() else storable(cell)).strip()
        elif isinstance(cell, dict) and len(cell) <= _MOST_NESTED_COLUMNS:
            record.update(flattened(cell, f"{name}."))
        else:
            record[name] = storable(as_text(cell))
    return record


@lru_cache(1 << 12, typed=True)
def _column_name(prefix: str, key: object) -> str:
    return storable(f"{prefix}{key}")


def as_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and value != value):  # a data frame's blank
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    if isinstance(value, dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):  # text from an older program, or a picture
        return value.decode(errors="replace") if b"\0" not in value else ""
    return str(value)
