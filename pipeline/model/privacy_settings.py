"""The [privacy] section: what else to mask, and what never to."""

from pipeline.model.section import Section, Text


class PrivacySettings(Section):
    allow: tuple[Text, ...] = ()
    patterns: dict[Text, Text] = {}
