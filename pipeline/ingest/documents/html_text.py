"""The text that a person saw in a support tool's HTML."""

import html
import re

_BREAK = re.compile(r"<br\b[^<>]*>|</(?:p|div|li|h[1-6]|tr|pre|blockquote)>\s*", re.IGNORECASE)
_IMAGE = re.compile(r"<img\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def html_text(body: object) -> str:
    if not isinstance(body, str):
        return ""
    # Unescaped last, or a "&lt;b&gt;" that the user typed would be stripped as a tag.
    text = _TAG.sub("", _IMAGE.sub("[image]", _BREAK.sub("\n", body)))
    return html.unescape(text).strip()
