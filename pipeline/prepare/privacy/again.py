"""Apply today's rules to text that was masked under earlier ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pipeline.model.key import Key
from pipeline.model.prepared import Masked
from pipeline.model.privacy_settings import PrivacySettings, compile_pattern
from pipeline.prepare.privacy.allow_list import allow_list
from pipeline.prepare.privacy.kinds import PLACEHOLDER, Kind, kind_of
from pipeline.prepare.privacy.mask import mask_conversation, mask_text
from pipeline.prepare.privacy.passages import EditableCopy
from pipeline.prepare.privacy.placeholders import digest, other_spellings

_MOST_PASSES = 4


class Remasker:
    def __init__(self, key: Key, privacy: PrivacySettings) -> None:
        self._key, self._privacy = key, privacy
        allowed = allow_list(privacy.allow)
        self._values = {digest(key, one): value for one, value in allowed.spellings.items()}
        self._phones = {digest(key, one): value for one, value in allowed.phones.items()}

    def remask(self, stored: Masked, notes: Sequence[str]) -> tuple[Masked, list[str]]:
        """The conversation and the notes on it, with allowed values back and new ones masked."""
        values = self._allowed_values(stored.placeholders)

        def restored(text: str) -> str | None:
            changed = PLACEHOLDER.sub(lambda found: values.get(found[0], found[0]), text)
            return None if changed == text else changed

        conversation = replace(stored.conversation, user_id=None)  # it is a hash already
        if values:
            conversation = EditableCopy(conversation).rewrite(lambda part: restored(part.text))
        notes = [restored(note) or note for note in notes]
        known = {hashed: name for hashed, name in stored.placeholders.items() if name not in values}
        # A note may have placeholders of its own, which a new value must not take.
        taken = {found[0] for note in notes for found in PLACEHOLDER.finditer(note)}
        reserved = {name: name for name in taken.difference(known.values())}
        known |= reserved
        # One new placeholder can show its neighbour to be a name: leave nothing for a rerun.
        for _ in range(_MOST_PASSES):
            before = conversation
            conversation, known = mask_conversation(before, self._key, known, self._privacy)
            if conversation == before:
                break
        conversation.user_id = stored.conversation.user_id
        notes = [mask_text(note, self._key, known, self._privacy) for note in notes]
        known = {hashed: name for hashed, name in known.items() if hashed not in reserved}
        return Masked(conversation, stored.message_digests, known), notes

    def mask_label(self, label: str) -> str:
        """Apply only the user's patterns, in any case: a topic's name has lost its words' own."""
        for name, pattern in self._privacy.patterns.items():
            compiled = compile_pattern(f"(?i){pattern}")
            if compiled.search(PLACEHOLDER.sub(" ", label)):
                label = compiled.sub(f"[{name}_1]", label)
        return label

    def _allowed_values(self, known: Mapping[str, str]) -> dict[str, str]:
        """The placeholders that stand for an allowed value and for nothing else."""
        values = {}
        for hashed, placeholder in known.items():
            kind = kind_of(placeholder)
            if kind is Kind.PHONE and hashed in self._phones:
                values[placeholder] = self._phones[hashed]
            elif value := self._values.get(hashed):
                # "Nova" is part of "Nova Smith", but cannot take her place.
                spellings = {hashed, *(digest(self._key, s) for s in other_spellings(value, kind))}
                if all(other in spellings for other in known if known[other] == placeholder):
                    values[placeholder] = value
        return values
