from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pipeline.prepare.privacy import cues
from pipeline.prepare.privacy.addresses.shapes import find_address_shapes
from pipeline.prepare.privacy.addresses.streets import find_addresses
from pipeline.prepare.privacy.codes import find_codes
from pipeline.prepare.privacy.credentials import find_credentials
from pipeline.prepare.privacy.dates import find_birth_dates
from pipeline.prepare.privacy.fields import find_fields
from pipeline.prepare.privacy.labels import find_labels
from pipeline.prepare.privacy.logins import find_logins
from pipeline.prepare.privacy.names.cues import find_names
from pipeline.prepare.privacy.names.elsewhere import find_names_elsewhere
from pipeline.prepare.privacy.names.spelled import find_spelled_names
from pipeline.prepare.privacy.numbers import find_long_numbers, find_phones
from pipeline.prepare.privacy.own_patterns import Patterns, find_own_patterns
from pipeline.prepare.privacy.passwords import find_strong_passwords, find_worded_passwords
from pipeline.prepare.privacy.shapes import find_keys, find_shapes
from pipeline.prepare.privacy.tagging.tagger import find_unannounced
from pipeline.prepare.privacy.transcript import Passage, Transcript
from pipeline.prepare.privacy.vocabulary.languages import other_language_spans
from pipeline.prepare.privacy.vocabulary.lexicon import unusual_among
from pipeline.prepare.privacy.vocabulary.well_known import well_known_positions

Detector = Callable[[Transcript], None]

# Surest first: each sees only what the earlier ones left.
RULES: tuple[Detector, ...] = (
    find_labels,
    cues.find_replies,
    find_fields,
    find_keys,
    find_logins,
    # A password may look like anything, so it goes before the shapes that could split it.
    cues.find_labelled_secrets,
    find_shapes,
    find_addresses,
    find_address_shapes,
    cues.find_free_addresses,
    cues.find_other_labelled,
    find_phones,
    cues.find_answers,
    find_worded_passwords,
    find_strong_passwords,
    find_long_numbers,
    find_codes,
    find_names,
    find_names_elsewhere,
    find_spelled_names,
    find_credentials,
)


def transcript_of(passages: Sequence[Passage]) -> Transcript:
    transcript = Transcript(passages)
    transcript.well_known = well_known_positions(transcript)
    transcript.unusual = unusual_among(transcript.vocabulary)
    transcript.in_other_languages = other_language_spans(transcript)
    return transcript


def detect(transcripts: Sequence[Transcript], patterns: Patterns = ()) -> None:
    own = partial(find_own_patterns, patterns=patterns)
    apply((own, *RULES, find_unannounced, find_birth_dates), transcripts)


def apply(detectors: Iterable[Detector], transcripts: Sequence[Transcript]) -> None:
    """One detector at a time, whose code and tables then stay in the processor's cache."""
    for detector in detectors:
        for transcript in transcripts:
            detector(transcript)
