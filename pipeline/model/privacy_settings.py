"""The [privacy] section: what else to mask, what never to, and how long text is kept."""

import re
from typing import Annotated, Any

import re2  # type: ignore[import-untyped]
from pydantic import AfterValidator, Field, field_validator

from pipeline.model.section import Section, Text

MOST_ALLOWED_WORDS = 24


def compile_pattern(pattern: str) -> Any:
    """RE2 never backtracks, so no pattern can hang a run."""
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def _allowed(value: str) -> str:
    if not 0 < len(re.findall(r"[^\W_]+", value)) <= MOST_ALLOWED_WORDS:
        raise ValueError(f"an allowed value has 1 to {MOST_ALLOWED_WORDS} words or numbers")
    return value


def _kind(name: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z_]{0,29}", name):
        raise ValueError("a pattern's name has up to 30 capitals and underscores, as in MEMBER_ID")
    return name


def _pattern(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(r"write the pattern in single quotes: in double ones, \b is a backspace")
    try:
        compiled = compile_pattern(pattern)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        if re.search(r"\(\?<?[=!]|\\[1-9]", cause):
            cause += "; RE2 has no look-around or back-references: mark the part to mask with "
            cause += "(?P<value>…)"
        raise ValueError(f"is not an RE2 regular expression ({cause})") from None
    if compiled.search(""):
        raise ValueError("matches empty text; make it need at least one character")
    return pattern


Allowed = Annotated[Text, AfterValidator(_allowed)]
KindName = Annotated[str, AfterValidator(_kind)]
Pattern = Annotated[str, AfterValidator(_pattern)]


class PrivacySettings(Section):
    allow: tuple[Allowed, ...] = ()
    patterns: dict[KindName, Pattern] = {}
    retention_days: Annotated[int, Field(ge=1, le=36_500, strict=True)] | None = None

    @field_validator("allow", mode="before")
    @classmethod
    def _is_a_list(cls, values: object) -> object:
        if not isinstance(values, list | tuple):
            raise ValueError('is a list, such as ["Acme", "help@example.com"]')
        return values
