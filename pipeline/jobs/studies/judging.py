"""The LLM judge takes each case twice, once in each order."""

from dataclasses import replace

from pipeline.jobs.studies.asking import PatientAsk, ask_each, paid_run
from pipeline.judge.scorer import TRIES
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.progress import Progress, no_progress
from pipeline.model.study import Case, JudgeVerdict
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.studies.judging import judge_messages, judge_schema, read_evaluation


def judge_study(project: Project, name: str, progress: Progress = no_progress) -> tuple[int, int]:
    """Ask only what is not answered yet. Return how many answers there are, and of how many."""
    settings = project.settings.judge.model_copy(update={"logprobs": False})
    with project.store.read() as connection:
        study = stored.read_study(connection, name)
        known = stored.read_placeholders(connection, name)
    if (judge := settings.model) is None:
        raise ChatgaugeError(f"There is no judge. Name a model under [judge] in {SETTINGS_FILE}.")
    design, total = study.design, 2 * len(study.readable)

    async def answer(ask: PatientAsk, question: tuple[Case, bool]) -> None:
        case, is_swapped = question
        costs = []
        for _ in range(TRIES["retry"]):
            reply, usage = await ask(judge_messages(design, case, is_swapped), judge_schema(design))
            costs.append(usage.usd or 0.0)
            if reply.fault and reply.fault.remedy == "shorten":
                return
            if evaluation := read_evaluation(reply.text, design, is_swapped):
                privacy = project.settings.privacy
                reason = mask_text(evaluation.reason, project.key, known[case.number], privacy)
                evaluation = replace(evaluation, reason=reason, seconds=usage.seconds)
                usd = None if usage.usd is None else sum(costs)
                with project.store.write() as connection:
                    verdict = JudgeVerdict(judge, case.number, is_swapped, evaluation, usd)
                    stored.save_verdicts(connection, name, [verdict])
                done.add((case.number, is_swapped))
                progress("Asking the judge", len(done), total)
                return

    with paid_run(project) as run_id:
        with project.store.read() as connection:
            verdicts = stored.read_verdicts(connection, name)
        numbers = {case.number for case in study.readable}
        done = {
            (v.number, v.is_swapped) for v in verdicts if v.judge == judge and v.number in numbers
        }
        questions = [
            (case, is_swapped)
            for case in study.readable
            for is_swapped in (False, True)
            if (case.number, is_swapped) not in done
        ]
        ask_each(project, run_id, settings, questions, answer)
    return len(done), total
