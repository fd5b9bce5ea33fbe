from collections.abc import Sequence

from pipeline.prepare.privacy import cues
from pipeline.prepare.privacy.addresses.shapes import find_address_shapes
from pipeline.prepare.privacy.addresses.streets import find_addresses
from pipeline.prepare.privacy.codes import find_codes
from pipeline.prepare.privacy.credentials import find_credentials
from pipeline.prepare.privacy.dates import find_birth_dates
from pipeline.prepare.privacy.fields import find_fields
from pipeline.prepare.privacy.kinds import Kind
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


def detect(passages: Sequence[Passage], patterns: Patterns = ()) -> Transcript:
    """Run the detectors, surest first: each sees only what the earlier ones left."""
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
    labels = find_labels(transcript)
    answers = list(cues.replies(transcript, labels))

    find_own_patterns(transcript, patterns)
    find_fields(transcript)
    find_keys(transcript)
    find_logins(transcript)
    # A password may look like anything, so it goes before the shapes that could split it.
    cues.find_labelled(transcript, [label for label in labels if label.kind is Kind.SECRET])
    find_shapes(transcript)
    find_addresses(transcript)
    find_address_shapes(transcript)
    cues.find_free_addresses(transcript, labels, answers)
    cues.find_labelled(transcript, [label for label in labels if label.kind is not Kind.SECRET])
    find_phones(transcript)
    cues.find_answers(transcript, answers)
    find_worded_passwords(transcript, labels, answers)
    find_strong_passwords(transcript)
    find_long_numbers(transcript)
    find_codes(transcript)
    find_names(transcript, labels, answers)
    find_names_elsewhere(transcript)
    find_spelled_names(transcript)
    find_credentials(transcript, labels)
