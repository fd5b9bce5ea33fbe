"""A message's text as HTML. It can take shape, but it cannot link, load or run anything."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dashboard.components.text import Html, tag
from pipeline.model.search import Query

MOST_PARSED_CHARS = 30_000
NO_QUERY = Query()

_PLACEHOLDER = re.compile(r"\[[A-Z_]+_\d+\]")
_MAY_BE_MARKDOWN = re.compile(r"[*`|~]|(?<!\w)_|^\s*(?:[-+>#]|\d+[.)]\s)", re.MULTILINE)

# Nothing is on but these. A link or an image stays the text that was written, address and all.
_parser = MarkdownIt("zero", {"breaks": True}).enable(
    [
        *("list", "fence", "blockquote", "heading", "hr", "table"),
        *("newline", "backticks", "emphasis", "strikethrough"),
    ]
)


def said(text: str, query: Query = NO_QUERY) -> Html:
    """Exactly as it was typed."""
    return tag("div", marked(text, query), css="said")


def formatted(text: str, query: Query = NO_QUERY) -> Html:
    if len(text) > MOST_PARSED_CHARS or not _MAY_BE_MARKDOWN.search(text):
        return said(text, query)
    return tag("div", Html(_parser.render(text, {"query": query})), css="formatted")


def marked(text: str, query: Query = NO_QUERY) -> Html:
    """What was searched for stands out, and so does what was masked."""
    pieces, done = [], 0
    for start, end in query.spans(text):
        pieces += [_with_masks(text[done:start]), tag("mark", text[start:end])]
        done = end
    return Html("".join(pieces) + _with_masks(text[done:]))


def _with_masks(text: str) -> str:
    return _PLACEHOLDER.sub(r'<span class="masked">\g<0></span>', escape(text))


def _render_as(kind: str, template: str) -> None:
    def render(_: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
        return template.format(marked(tokens[at].content, env["query"]))

    _parser.add_render_rule(kind, render)


_render_as("text", "{}")
_render_as("code_inline", "<code>{}</code>")
_render_as("fence", "<pre><code>{}</code></pre>")
# A message's headings are not the page's.
_parser.add_render_rule("heading_open", lambda *_: '<p class="heading">')
_parser.add_render_rule("heading_close", lambda *_: "</p>")
