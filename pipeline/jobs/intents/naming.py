"""Has the LLM name the discovered topics, once."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pipeline.jobs.intents.edits import show_as
from pipeline.jobs.judging.calls import metered_calls
from pipeline.judge.budget import LimitReached
from pipeline.judge.reply import Reply
from pipeline.judge.topic_names import naming_messages, naming_schema, read_names
from pipeline.learn.phrases import READ_CHARS
from pipeline.model.errors import ChatgaugeError
from pipeline.model.intent import OTHER
from pipeline.project import Project
from pipeline.store import intents as stored

SAMPLE = 600
OPENINGS_PER_TOPIC = 8


def name_topics(project: Project, run_id: int) -> None:
    """A topic that gets no name here keeps its phrases, so no fault stops the run."""
    openings = defaultdict[str, list[str]](list)
    with project.store.read() as connection:
        settled = {None, OTHER, *stored.read_intent_names(connection)}
        for row in stored.read_texts(connection, stored.unlabelled_sample(connection, SAMPLE)):
            if (
                row.read_intent not in settled
                and len(openings[row.read_intent]) < OPENINGS_PER_TOPIC
            ):
                openings[row.read_intent].append(row.opening[:READ_CHARS])
    with suppress(LimitReached, ChatgaugeError):
        reply = asyncio.run(_ask(project, run_id, openings)) if len(openings) > 1 else Reply()
        if reply.fault and reply.fault.remedy in ("busy", "unreachable", "stop"):
            return  # the next run asks again
        if names := read_names(reply.text, openings):
            show_as(project, names)
        with project.store.write() as connection:
            stored.mark_named(connection)


async def _ask(project: Project, run_id: int, openings: Mapping[str, Sequence[str]]) -> Reply:
    async with metered_calls(project, run_id) as ask:
        return await ask(naming_messages(openings), naming_schema(openings))
