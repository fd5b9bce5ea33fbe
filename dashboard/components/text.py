"""Keeps users' text inert. Markdown would fetch an image that a conversation names."""

import re
from datetime import datetime
from html import escape
from typing import Literal
from zoneinfo import ZoneInfo

Tone = Literal["good", "bad", ""]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Html(str):
    """Markup that was built here, with everything inside it escaped."""


def plain(text: str) -> str:
    """For wherever Streamlit reads Markdown: labels, captions, help and messages."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))


def tag(name: str, *children: object, css: str = "", href: str = "", title: str = "") -> Html:
    inside = "".join(c if isinstance(c, Html) else escape(str(c)) for c in children)
    address = href and f' href="{escape(href)}"'
    hover = title and f' title="{escape(title)}"'
    return Html(f'<{name} class="{css}"{address}{hover}>{inside}</{name}>')


def defined(words: object, meaning: str) -> Html:
    """With its meaning under the pointer."""
    return tag("span", words, css="defined" * bool(meaning), title=meaning)


def chip(text: str, tone: Tone = "") -> Html:
    return tag("span", text, css=f"chip {tone}")


def muted(*parts: object) -> Html:
    return tag("div", " · ".join(str(part) for part in parts if part), css="muted")


def start_in_words(started_at: datetime | None, zone: ZoneInfo) -> str:
    return f"{started_at.astimezone(zone):%b %d, %Y %H:%M}" if started_at else "No date"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
