"""Reads files as a run does, either up to the masking or into a store."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pipeline.ingest.items import SetAside
from pipeline.ingest.sources import find_sources
from pipeline.ingest.stream import read_sources
from pipeline.jobs.load import load
from pipeline.model.key import Key
from pipeline.model.prepared import Raw
from pipeline.model.progress import no_progress
from pipeline.model.settings import parse_settings
from pipeline.project import Project
from pipeline.store.conversations import read_conversations
from pipeline.store.runs import start_run


@dataclass
class Reading:
    chats: list = field(default_factory=list)
    faults: list = field(default_factory=list)  # (line, cause), with 0 for the whole file
    set_aside: Counter = field(default_factory=Counter)

    @property
    def chat(self):
        assert not self.faults
        [only] = self.chats
        return only

    @property
    def lines(self):
        return lines_of(self.chat.messages)


def lines_of(messages):
    def line(message):
        calls = [
            "{name}({arguments})".format(**c["function"]) for c in message.get("tool_calls", ())
        ]
        speaker = "person" if message.get("human") else message["role"]
        return " ".join(filter(None, [f"{speaker}:", message["content"], *calls]))

    return list(map(line, messages))


def read_files(paths, settings=""):
    reading, sources = Reading(), find_sources(paths, parse_settings(settings))
    for item in read_sources(sources, Key(b"k" * 32), lambda links: {}, no_progress):
        if isinstance(item, Raw):
            reading.chats.append(item.conversation)
        elif isinstance(item, SetAside):
            reading.set_aside[item.what] += 1
        else:
            reading.faults.append((getattr(item, "line", 0), item.cause))
    return reading


class Archive:
    """A project that only loads, which is a small part of a run's time."""

    def __init__(self, folder):
        self._project = Project(folder)

    def load(self, *paths):
        project = self._project
        sources = find_sources(paths, project.settings)
        return load(project, sources, start_run(project.store, "run"), no_progress)

    def chats(self):
        span = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
        with self._project.store.read() as connection:
            return {row.id: row._asdict() for row in read_conversations(connection, *span)}
