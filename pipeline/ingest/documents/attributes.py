"""A span's attributes as one flat object, whichever envelope they came in."""

from typing import Any

from pipeline.ingest.documents.values import Record, as_record, decoded, records_in

_MESSAGE_LISTS = ("llm.input_messages", "llm.output_messages")
_MAY_BE_JSON = (*_MESSAGE_LISTS, "metadata")


def read_attributes(span: Record) -> Record:
    listed = decoded(span.get("attributes"))
    if isinstance(listed, list):
        found = _pairs(listed)
    else:
        # Phoenix's tables have a column for each attribute.
        columns = {key[11:]: value for key, value in span.items() if key.startswith("attributes.")}
        found = columns | as_record(listed)
    flat: Record = {}
    for key, value in found.items():
        _flatten(key, decoded(value) if key in _MAY_BE_JSON else value, flat)
    return flat


def numbered(attributes: Record, prefix: str) -> list[Record]:
    """The objects that `prefix.0.…`, `prefix.1.…` spell out, with 10 after 9."""
    found: dict[int, Record] = {}
    prefix += "."
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[len(prefix) :].partition(".")
            if number.isdecimal():
                found.setdefault(int(number), {})[rest] = value
    return [found[number] for number in sorted(found)]


def _flatten(key: str, value: Any, flat: Record) -> None:
    if type(value) is dict and not key.endswith(("value", "arguments", "result")):
        for name, inner in value.items():
            _flatten(f"{key}.{name}", inner, flat)
    elif type(value) is list and key.startswith(_MESSAGE_LISTS):
        for number, inner in enumerate(value):
            _flatten(f"{key}.{number}", inner, flat)
    elif value is not None and value != "":
        flat[key] = value


def _pairs(listed: object) -> Record:
    return {str(pair.get("key")): _value(pair.get("value")) for pair in records_in(listed)}


def _value(typed: Any) -> Any:
    """OTLP wraps each value in an object that names its type. Unused types may be null."""
    if not isinstance(typed, dict):
        return typed
    if len(typed) == 1 and "stringValue" in typed:
        return typed["stringValue"]
    for kind, value in typed.items():
        if value is None:
            continue
        if kind.startswith("array"):
            return [_value(item) for item in records_in(as_record(value).get("values"))]
        return _pairs(as_record(value).get("values")) if kind.startswith("kvlist") else value
    return None
