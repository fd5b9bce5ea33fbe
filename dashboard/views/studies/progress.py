"""An open study's checklist, and the owner's tools. Evaluators can open this too."""

from functools import partial
from urllib.parse import quote

import streamlit as st

from dashboard import access
from dashboard.components.links import next_step
from dashboard.components.progress import progress_bar
from dashboard.components.tables import show_table
from dashboard.components.text import chip, counted, muted, plain, tag
from dashboard.views.studies.navigation import errors_in_place, go_to
from dashboard.views.studies.uploads import on_disk
from pipeline.jobs.studies import closing
from pipeline.jobs.studies.evaluating import import_workbook
from pipeline.jobs.studies.judging import judge_study
from pipeline.project import Project
from pipeline.reports.studies.blind import Status, blinded_workbook, study_status
from pipeline.studies.checklist import SECOND_OPINION


def show_progress(project: Project, name: str) -> None:
    left, right = st.columns([3, 2])
    if access.may("admin"):
        with right:  # first, so that the checklist has what these did
            _workbook(project, name)
            _judge(project, name)
    status = study_status(project, name)
    with left:
        with st.card("Before it can close", height="content"):
            _checklist(project, status)
        with st.card("Evaluators", height="content"):
            _evaluators(project, status)


def _checklist(project: Project, status: Status) -> None:
    lines = (
        tag(
            "div",
            chip("Met", "good") if check.holds else chip("Not yet", "bad"),
            tag("b", check.title),
            muted(check.lacking),
            css="rating",
        )
        for check in status.checklist
    )
    st.html(tag("div", *lines))
    if not access.may("admin"):
        return
    failing = {check.item for check in status.checklist if not check.holds}
    waived = failing == {SECOND_OPINION} and st.checkbox(
        "Close without a second evaluator. The record will say so."
    )
    if st.button("Close and reveal", type="primary", disabled=bool(failing) and not waived):
        with errors_in_place():
            access.require("admin")
            closing.close_study(project, status.name, without_second=waived)
            st.rerun()


def _evaluators(project: Project, status: Status) -> None:
    link = f"{(st.context.url or '').partition('?')[0]}?study={quote(status.name)}"
    st.caption("Send them this link. The first to start is the first evaluator.")
    st.code(link, language=None)
    if status.evaluators:
        rows = [
            (
                e.evaluator,
                e.role,
                "yes" if e.has_attested else "no",
                f"{e.finished} of {e.assigned}",
            )
            for e in status.evaluators
        ]
        show_table(["Name", "Role", "Handed in", ">Finished"], rows, "evaluators")
    if not access.may("admin"):
        return
    row = st.container(horizontal=True)
    if counted_people := [e.evaluator for e in status.evaluators if e.role != "set aside"]:
        with row.popover("Set someone's work aside", key="set aside"), errors_in_place():
            st.caption("If they left, or learned which side is which. It stays in the record.")
            person, reason = st.selectbox("Whose", counted_people), st.text_input("Why")
            if st.button("Set aside"):
                access.require("admin")
                closing.set_aside(project, status.name, person, reason)
                st.rerun()
    # Without keys, this one would take the other's place, and be open under the pointer.
    with row.popover("Discard the study", key="discard"):
        if st.button("Delete it and all work on it, for good"):
            access.require("admin")
            closing.discard(project, status.name)
            go_to()
            st.rerun()


def _workbook(project: Project, name: str) -> None:
    with st.card("An outside evaluator", caption="Needs only a spreadsheet.", height="content"):
        st.download_button(
            "Download the blinded workbook",
            partial(blinded_workbook, project, name),
            f"{name}.xlsx",
            icon=":material/download:",
            on_click="ignore",
        )
        upload = st.file_uploader("The workbook, filled in")
        if upload and st.button("Import these answers"):
            with errors_in_place(), on_disk([upload]) as (path,):
                access.require("admin")
                person, cases, problems = import_workbook(project, name, path)
                st.success(plain(f"Saved {person}'s answers on {counted(cases, 'case')}."))
                if problems:
                    st.warning("  \n".join(map(plain, ["Not handed in yet:", *problems])))


def _judge(project: Project, name: str) -> None:
    """Its model is not named: it may be one of the sides."""
    caption = "It takes each case in both orders, and is reported apart from people."
    with st.card("The LLM judge", caption=caption, height="content"), errors_in_place():
        if project.settings.judge.model is None:
            next_step("Connect a judge", "connect")
        elif st.button("Ask the judge"):
            access.require("admin")
            with st.empty():  # the answer takes the bar's place
                done, total = judge_study(project, name, progress_bar())
                tell = st.success if done == total else st.warning
                tell(f"It gave {done} of {total} answers.")
