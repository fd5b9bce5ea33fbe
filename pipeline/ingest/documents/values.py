"""Forgiving access to parsed JSON, whose nested fields may still be JSON text."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

Record = dict[str, Any]

_MOST_ENCODINGS = 3  # Langfuse hands out JSON text that was encoded twice


def decoded(value: Any) -> Any:
    for _ in range(_MOST_ENCODINGS):
        if type(value) is not str or not value.startswith(("{", "[", '"')):
            break
        try:
            value = from_json(value)
        except ValueError:
            break
    return value


def as_record(value: object) -> Record:
    value = decoded(value) if type(value) is str else value
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    value = decoded(value) if type(value) is str else value
    return value if isinstance(value, list) else []


def records_in(value: object) -> list[Record]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def first(record: Mapping[str, Any], *keys: str) -> Any:
    """The first of these fields that is set. Exports write null, "" or NaN for one that is not."""
    for key in keys:
        if (value := record.get(key)) is not None and value != "" and value == value:
            return value
    return None


def key_names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


def is_true(value: object) -> bool:
    """Tables hold their booleans as text."""
    return value is True or str(value).lower() in ("true", "1")
