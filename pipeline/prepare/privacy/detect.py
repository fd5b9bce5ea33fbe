from collections.abc import Sequence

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

# Surest first: each sees only what the earlier ones left.
_RULES = (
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


def detect(passages: Sequence[Passage], patterns: Patterns = ()) -> Transcript:
    transcript = transcript_of(passages)
    apply_rules(transcript, patterns)
    find_unannounced(transcript)
    find_birth_dates(transcript)
    return transcript


def transcript_of(passages: Sequence[Passage]) -> Transcript:
    transcript = Transcript(passages)
    transcript.well_known = well_known_positions(transcript)
    transcript.unusual = unusual_among(transcript.vocabulary)
    transcript.in_other_languages = other_language_spans(transcript)
    return transcript


def apply_rules(transcript: Transcript, patterns: Patterns = ()) -> None:
    find_own_patterns(transcript, patterns)
    for rule in _RULES:
        rule(transcript)
