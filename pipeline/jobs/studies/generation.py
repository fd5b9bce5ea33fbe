"""Has two endpoints answer the same prompts under the same settings."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from pipeline.ingest.documents.shapes.parts import read_call
from pipeline.jobs.studies.asking import PatientAsk, ask_each, paid_run
from pipeline.model.conversation import Message
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.model.settings import JudgeSettings
from pipeline.model.study import Case, Design, Endpoint, Generation, Pair, Response
from pipeline.model.variants import VariantSettings
from pipeline.project import Project
from pipeline.store.studies.records import read_replies, save_reply
from pipeline.studies.blinding import Blinder
from pipeline.studies.contexts import request_messages


def generate(
    project: Project,
    design: Design,
    generation: Generation,
    prompts: Sequence[Pair],
    blinder: Blinder,
    progress: Progress,
) -> tuple[list[Pair], set[bytes]]:
    """Also return the digests under which the replies are kept until the study is frozen."""
    options: dict[str, Any] = {"tools": list(generation.tools)} if generation.tools else {}
    if generation.temperature is not None:
        options["temperature"] = generation.temperature
    servers = [_settings(project, generation, endpoint) for endpoint in generation.endpoints]
    prompts = [blinder.prompt(pair) for pair in prompts]

    def digest(side: int, pair: Pair) -> bytes:
        server = servers[side]
        asked = [side, server.model, server.base_url, server.max_output_tokens, options]
        return project.key.digest(
            "study reply", json.dumps([asked, request_messages(design, pair)])
        )

    async def answer(ask: PatientAsk, question: tuple[bytes, Pair]) -> None:
        # The first outcome stands: asking again after a refusal would flatter the side.
        wanted, pair = question
        reply, usage = await ask(request_messages(design, pair), {})
        message: Message = {"role": "assistant", "content": reply.text}
        if reply.tool_calls:
            message["tool_calls"] = [read_call(dict(call)) for call in reply.tool_calls]
        alone = Case(number=0, context=pair.context, facts=pair.facts, responses={"A": [message]})
        masked = blinder.clean(alone, pair.placeholders)[0].responses["A"]
        kept[wanted] = Response(masked, reply.fault is not None, usage)
        with project.store.write() as connection:
            save_reply(connection, wanted, next(iter(pair.conversation_ids), None), kept[wanted])
        progress("Generating replies", len(digests & kept.keys()), len(digests))

    questions = [{digest(side, pair): pair for pair in prompts} for side in (0, 1)]
    digests = questions[0].keys() | questions[1].keys()
    with paid_run(project) as run_id:
        with project.store.read() as connection:
            kept = {key: response for key, (_, response) in read_replies(connection).items()}
        # No question to either, then one, then the rest: a missing key or a wrong address on the
        # second side must show before the first is paid for in full.
        for most in (0, 1, None):
            for server, own in zip(servers, questions, strict=True):
                unasked = [question for question in own.items() if question[0] not in kept]
                ask_each(project, run_id, server, unasked[:most], answer, options)
    return [
        replace(pair, responses=tuple(kept[digest(side, pair)] for side in (0, 1)))
        for pair in prompts
    ], digests


def _settings(project: Project, generation: Generation, endpoint: Endpoint) -> JudgeSettings:
    """The judge's limits hold for these calls too. Its key goes only to its own server."""
    try:
        variant = VariantSettings(**vars(endpoint), logprobs=False)
        settings = variant.judge(project.settings.judge)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise ChatgaugeError(f"An endpoint's {fault['loc'][0]}: {cause}.") from None
    return settings.model_copy(update={"max_output_tokens": generation.max_output_tokens})
