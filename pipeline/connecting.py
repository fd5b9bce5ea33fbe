"""Connects a judge: tries it on an invented conversation, then saves its settings."""

import asyncio
import os
from dataclasses import asdict

from pipeline.jobs.account import Account
from pipeline.jobs.judging.calls import metered_calls
from pipeline.judge.budget import LimitReached
from pipeline.judge.scorer import score
from pipeline.model.conversation import Message
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.settings_file import draft_with_judge, save_judge_settings
from pipeline.store.runs import finish_run, spend_of_run, start_run

PASTED_KEY_VARIABLE = "CHATGAUGE_JUDGE_KEY"

_INVENTED: list[Message] = [
    {"role": "user", "content": "How many days are in a week?"},
    {"role": "assistant", "content": "Seven."},
]


def connect_judge(project: Project, model: str, base_url: str, key: str) -> None:
    """A key is kept in this process's memory only. Nothing changes unless the judge answers."""
    now = project.settings.judge
    is_same_server = base_url.rstrip("/") == now.base_url.rstrip("/")
    # One server's key never follows the judge to another.
    variable = now.api_key_env if is_same_server else None
    fields = {"model": model, "base_url": base_url, "api_key_env": variable}
    draft = draft_with_judge(project, **fields)
    if key and not (variable := draft.settings.judge.key_variable):
        fields["api_key_env"] = variable = PASTED_KEY_VARIABLE
        draft = draft_with_judge(project, **fields)
    with project.only_run():
        pasted = {variable: key} if key and variable else {}
        before = {name: os.environ.get(name, "") for name in pasted}
        os.environ.update(pasted)
        try:
            _try(draft)
        except BaseException:
            os.environ.update(before)
            raise
        save_judge_settings(project.folder, **fields)


def lacks_key(project: Project) -> bool:
    variable = project.settings.judge.key_variable
    return variable is not None and not os.environ.get(variable, "").strip()


def _try(project: Project) -> None:
    if lacks_key(project):
        raise ChatgaugeError("This server needs a key. Paste it in.")
    run_id = start_run(project.store, "try judge")
    try:
        fault = asyncio.run(_fault(project, run_id))
    finally:
        spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(Account(spend=spend)))
    if fault:
        raise ChatgaugeError(f"The judge did not answer, so nothing was saved. {fault}.")


async def _fault(project: Project, run_id: int) -> str | None:
    async with metered_calls(project, run_id) as ask:
        try:
            card = await score(ask, project.base_rubric, _INVENTED)
        except LimitReached as limit:
            return f"Today's {limit}"
    return card.fault.reason if card.fault else None
