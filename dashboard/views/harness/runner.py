"""Runs one of the two ready-made tests on a goldset, after showing what it costs."""

import streamlit as st

from dashboard import access
from dashboard.components.links import next_step
from dashboard.components.progress import progress_bar
from dashboard.components.text import plain
from pipeline.jobs.harness.estimate import estimate
from pipeline.jobs.harness.plan import make_plan
from pipeline.jobs.harness.running import run_plan
from pipeline.jobs.judging.calls import metered_calls
from pipeline.model.errors import ChatgaugeError
from pipeline.model.variants import DEFAULT_VARIANTS, EXEMPLAR_VARIANTS
from pipeline.project import Project
from pipeline.reports.harness import wording

_TESTS = {
    "exemplars": ("Do the exemplars help?", EXEMPLAR_VARIANTS),
    "calls": ("Is one call as good as a call for each metric?", DEFAULT_VARIANTS),
}


def run_harness(project: Project, goldset: str) -> None:
    if project.settings.judge.model is None:
        st.markdown("A test asks the judge again, so one must be connected.")
        next_step("Connect a judge", "connect")
        return
    test = st.radio(
        "Test",
        list(_TESTS),
        index=list(_TESTS).index(
            "calls" if st.query_params.get("test") == "calls" else "exemplars"
        ),
        format_func=lambda name: _TESTS[name][0],
    )
    st.caption("Other models, prompts and definitions are tested with `chatgauge harness run`.")
    if test == "exemplars" and not project.rubric.exemplars:
        st.markdown("The judge has no exemplars yet.")
        next_step("Pick exemplars", "exemplars")
        return
    row = st.container(horizontal=True)
    wants_cost = row.button("See the cost")
    wants_run = row.button("Run the test", type="primary", disabled=not access.may("admin"))
    if not wants_cost and not wants_run:
        return
    plan = make_plan(project, goldset, _TESTS[test][1])
    if wants_cost:
        calls, _, _, cost = wording.usage(estimate(project, plan).total)
        st.info(plain(f"Calls: {calls}. Cost: {cost}. The judge's daily limits apply."))
        return
    access.require("admin")
    with project.only_run():
        account = run_plan(project, plan, metered_calls, progress_bar())
    if stopped := account.fault or account.limit_reached:
        raise ChatgaugeError(f"The test stopped: {stopped}. Run it again to go on from there.")
    st.rerun()
