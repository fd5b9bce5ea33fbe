"""Brands, places and public figures that read like someone's name, and are left readable."""

from importlib.resources import files

from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.transcript import Transcript, beginnings_of

_LISTS = ("brands", "places", "figures")


def listed(name: str) -> list[str]:
    """The folded entries of one of the comma-separated files in lists/."""
    text = (files("pipeline.prepare.privacy") / "lists" / f"{name}.txt").read_text("utf-8")
    return [entry.strip() for entry in text.split(",")]


BRANDS, PLACES, FIGURES = (frozenset(e for e in listed(name) if " " not in e) for name in _LISTS)
_OF_SEVERAL_WORDS = [entry for name in _LISTS for entry in listed(name) if " " in entry]
_PHRASES = frozenset(map(normalise, _OF_SEVERAL_WORDS))
_BEGINNINGS = beginnings_of(*_OF_SEVERAL_WORDS)


def well_known_positions(transcript: Transcript) -> frozenset[int]:
    """Every position inside a well-known name of several words."""
    return frozenset(
        position
        for phrase, start, end in transcript.phrases(_BEGINNINGS, most_words=4, wanted=_PHRASES)
        if end - start > len(phrase)
        for position in range(start, end)
    )
