"""An evaluator's way through a study: the example, each case in turn, and handing in."""

import time
from dataclasses import replace

import streamlit as st

from dashboard import access
from dashboard.components.tables import show_table
from dashboard.components.text import counted, plain
from dashboard.views.studies.case import evaluation_form, show_case
from dashboard.views.studies.navigation import errors_in_place, go_to
from pipeline.jobs.studies.evaluating import hand_in, save_work
from pipeline.model.study import LABELS, Design, Evaluation, Evaluator, Study
from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.studies.checklist import assigned, unfinished
from pipeline.studies.evidence import citable, gaps
from pipeline.studies.rubric import ATTESTATION, EXAMPLE, EXAMPLE_ANSWER, EXAMPLE_RULES

LONGEST_PAUSE_SECONDS = 300  # between two clicks; beyond it, the evaluator was away
# It runs whenever its text changes, which is with each new case.
_TO_THE_TOP = "<script>document.querySelector('.stMain').scrollTo(0, 0) // {}</script>"


def show_evaluating(project: Project, study: Study) -> None:
    access.require("reviewer")
    person = access.signature(inline=True)
    evaluator, numbers = study.evaluator(person), [c.number for c in assigned(study, person)]
    if not person:
        st.info("Give your name to begin, or to go on where you stopped.")
        _brief(study.design)
    elif evaluator and evaluator.set_aside is not None:
        st.info("The owner has set your work on this study aside.")
    elif not numbers:
        st.info(
            "You would be a second evaluator, and no case needs a second opinion so far. "
            "Low-confidence and critical cases appear here as the first evaluator finds them."
        )
    elif evaluator is None:
        _calibration(project, study, person, len(numbers))
    else:
        # Back to any finished case, but never past an unfinished one.
        left = [case.number for case in unfinished(study, evaluator)]
        open_to = {str(n): n for n in numbers if not left or n <= left[0]}
        if number := open_to.get(st.query_params.get("case", ""), left[0] if left else None):
            st.query_params["case"] = str(number)
            _case(project, study.design.name, evaluator.name, number)
            st.html(_TO_THE_TOP.format(number), unsafe_allow_javascript=True)
        else:
            _handing_in(project, study, evaluator, numbers)


def _brief(design: Design) -> None:
    st.markdown("\n".join(f"1. {plain(line)}" for line in design.brief))
    st.markdown(f"**A critical error:** {plain(design.critical)}")


def _calibration(project: Project, study: Study, person: str, cases: int) -> None:
    design, answer = study.design, EXAMPLE_ANSWER
    role = "a second evaluator, blind to the first" if study.counted else "the first evaluator"
    st.markdown(f"You are {role}, with {counted(cases, 'case')}. Your work is saved as you go.")
    _brief(design)
    st.subheader("First, an example", anchor=False)
    show_case(EXAMPLE, citable(EXAMPLE, (), EXAMPLE_RULES))
    choice = st.segmented_control("Which is better?", [*LABELS, "Tie"], key=f"example {person}")
    if choice is None:
        return
    is_right = choice == answer.preference
    (st.success if is_right else st.warning)(
        f"{'Yes.' if is_right else 'Look again.'} {answer.reason}"
    )
    for label, error in answer.errors.items():
        st.markdown(plain(f"{label} has a critical error: “{error.quote}” breaks {error.breaks}."))
    show_table(
        ["", "5 means", "1 means", *(f">{label}" for label in LABELS)],
        [
            (d.title, d.best, d.worst, *(answer.scores[k].get(d.name, "") for k in LABELS))
            for d in design.rubric
        ],
    )
    if st.button("Start", type="primary"):
        save_work(project, design.name, person, {})
        st.rerun()


@st.fragment
def _case(project: Project, name: str, person: str, number: int) -> None:
    """A fragment, so that a click redraws only this."""
    study = blind_study(project, name)
    design, case, evaluator = study.design, study.cases[number - 1], study.evaluator(person)
    numbers = sorted({number, *(one.number for one in assigned(study, person))})
    place, key = numbers.index(number), f"{name} {design.frozen_at} {person} {number}"
    saved = (evaluator.evaluations if evaluator else {}).get(number, Evaluation())
    st.progress(place / len(numbers), f"Case {number}. You have {len(numbers) - place} to go.")
    show_case(case, citable(case, design.facts, design.policy))
    now, seconds = evaluation_form(design, case, saved, key), _seconds_on(key)
    if now != saved:
        with errors_in_place():
            access.require("reviewer")
            save_work(project, name, person, {number: replace(now, seconds=now.seconds + seconds)})
            st.session_state["study clock"] = key, time.monotonic()
            saved = now
    with st.container(horizontal=True):
        back = st.button("Previous", disabled=place == 0)
        onward = st.button("Next" if place + 1 < len(numbers) else "Finish", type="primary")
    lacking = [line for lines in gaps(design, case, saved).values() for line in lines]
    if onward and lacking:
        st.warning(f"A case cannot be skipped. {' '.join(lacking)}")
    elif back or onward:
        go_to(study=name)
        if (wanted := place + (-1 if back else 1)) < len(numbers):
            st.query_params["case"] = str(numbers[wanted])
        st.rerun()


def _seconds_on(key: str) -> float:
    """Since this case was opened or last saved."""
    if st.session_state.get("study clock", ("", 0))[0] != key:
        st.session_state["study clock"] = key, time.monotonic()
    return float(min(time.monotonic() - st.session_state["study clock"][1], LONGEST_PAUSE_SECONDS))


def _handing_in(project: Project, study: Study, evaluator: Evaluator, numbers: list[int]) -> None:
    name = study.design.name
    if evaluator.attested_at:
        st.success("Your work is handed in. The owner closes the study under Checklist.")
    else:
        st.markdown(f"You have finished {counted(len(numbers), 'case')}.")
        attests = st.checkbox(ATTESTATION, key=f"attests {evaluator.name}")
        st.caption("If that is not so, tell the owner, who can set your work aside.")
        if st.button("Hand in", type="primary", disabled=not attests):
            hand_in(project, name, evaluator.name)
            st.rerun()
    st.button(
        "Look over my answers", on_click=go_to, kwargs={"study": name, "case": str(numbers[0])}
    )
