import re

_GROUP = re.compile(r"(?<!\\)\((?!\?)")


def one_of(phrases: str) -> str:
    """Make one pattern of phrases that are separated by semicolons or line breaks.

    Each phrase is a regular expression in which a space is a space and no group captures. They are
    matched against `Turn.said`, so they have no capitals, accents or apostrophes.
    """
    alternatives = filter(None, map(str.strip, re.split(r"[;\n]", phrases)))
    return _GROUP.sub("(?:", f"({'|'.join(alternatives)})")
