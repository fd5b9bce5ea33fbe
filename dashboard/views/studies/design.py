"""The owner's form, which a link from Compare fills in."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import count

import streamlit as st

from dashboard import access
from dashboard.components.progress import progress_bar
from dashboard.components.text import counted, plain
from dashboard.data import Data
from dashboard.views.studies.navigation import errors_in_place, go_to
from dashboard.views.studies.uploads import on_disk
from pipeline.export.studies import prompts_workbook
from pipeline.jobs.studies.creating import create_study, usual_policy
from pipeline.jobs.studies.request import Request, read_tools
from pipeline.model.comparison import PERIOD, Sides
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.model.study import MOST_PROMPTS, USUAL_PROMPTS, Endpoint, Generation, SecondOpinion
from pipeline.studies.rubric import RUBRIC, USUAL_CRITICAL
from pipeline.warehouse.queries.contrasts import Scope, shared_tasks, side_values, tag_names

FILE, ENDPOINTS, WHOLE = "From a file", "From two endpoints", "Whole conversations"
MOST_OFFERED = 500
# Were any variable allowed, a browser could have the server's secrets sent to any address.
KEY_PREFIX = "CHATGAUGE_STUDY_KEY"

_SECOND: dict[SecondOpinion, str] = {
    "flagged": "Low-confidence and critical cases",
    "all": "All cases",
}


def show_design(data: Data, taken: Collection[str]) -> None:
    access.require("admin")
    with st.card("1. What to compare"):
        request = _sides(data, taken)
    if not all(request.sides):
        st.info("Choose or type both sides.")
        return
    with st.card("2. Where the replies come from"):
        scope = Scope(Sides(request.by, *request.sides), Filters())
        tasks = data.query(shared_tasks, scope)["tasks"]
        source = st.radio(
            "Replies",
            [FILE, ENDPOINTS, WHOLE],
            index=2 if tasks else 0,
            captions=[
                "You have both sides' replies.",
                "Both answer the same prompts now.",
                f"Both did {counted(tasks, 'task')}. Their context differs."
                if tasks
                else "Needs tasks that both did.",
            ],
            horizontal=True,
            label_visibility="collapsed",
        )
        uploads, tools = [], ""
        if source == FILE:
            _offer_prompts(data, request)
            uploads = st.file_uploader("Prompts and replies", accept_multiple_files=True)
        elif source == ENDPOINTS:
            request, tools = _endpoints(data, request)
            uploads = st.file_uploader(
                "Your own prompts, if they should not be drawn from stored conversations",
                accept_multiple_files=True,
            )
    with st.card("3. What evaluators judge by"):
        request = _rules(data, replace(request, is_whole=source == WHOLE))
    if not st.button("Freeze the design and start", type="primary", icon=":material/lock:"):
        st.caption("Names of people and models are removed. Nothing can be changed afterwards.")
        return
    with errors_in_place(), on_disk(uploads) as files:
        if source == FILE and not files:
            raise ChatgaugeError("Drop in a file with both sides' replies first.")
        generation = request.generation and replace(request.generation, tools=read_tools(tools))
        request = replace(request, files=files, generation=generation)
        create_study(data.project, request, progress_bar())
        go_to(study=request.name)
        st.rerun()


def _sides(data: Data, taken: Collection[str]) -> Request:
    # A period has no replies of its own to compare.
    asked = {} if st.query_params.get("by") == PERIOD else st.query_params.to_dict()
    by_column, *side_columns = st.columns(3)
    ways = list(dict.fromkeys([asked.get("by", "model"), "model", "agent", *data.query(tag_names)]))
    by = by_column.selectbox("Compare by", ways, format_func=title_of)
    known = data.query(side_values, by, Filters())["value"].head(MOST_OFFERED).to_list()
    wanted = [asked[side] for side in "ab" if by == ways[0] and asked.get(side)]
    values = list(dict.fromkeys([*wanted, *known]))
    first, second = (
        column.selectbox(
            label, values, place if place < len(values) else None, accept_new_options=True
        )
        or ""
        for place, (column, label) in enumerate(
            zip(side_columns, ("One side", "The other side"), strict=True)
        )
    )
    name_column, size_column, _ = st.columns(3)
    name = name_column.text_input(
        "Name of the study",
        next(name for n in count(1) if (name := f"study-{n}") not in taken),
        help="Evaluators see it, so it must name no model.",
    )
    size = size_column.number_input(
        "Prompts", 1, MOST_PROMPTS, None, placeholder=f"{USUAL_PROMPTS}, or all of a file's"
    )
    return Request(name=name.strip(), sides=(first, second), by=by, size=size)


def _offer_prompts(data: Data, request: Request) -> None:
    st.markdown(
        "Any table with the columns `prompt`, `reply_a` and `reply_b`, and `facts` if you have "
        f"them; `reply_a` is from {plain(request.sides[0])}. To start from real conversations, "
        "download prompts drawn across intents and fill in the replies."
    )
    st.download_button(
        "Download prompts",
        partial(prompts_workbook, data.project, request),
        "prompts.xlsx",
        icon=":material/download:",
        on_click="ignore",
    )


def _endpoints(data: Data, request: Request) -> tuple[Request, str]:
    """Also return the tools as they were typed."""
    judge, endpoints = data.project.settings.judge, []
    for place, (column, side) in enumerate(zip(st.columns(2), request.sides, strict=True)):
        url = column.text_input(
            f"Address for {plain(side)}", placeholder="https://…/v1", key=f"address {place}"
        )
        model = column.text_input("Model there", side, key=f"endpoint model {place} {side}")
        variable = column.selectbox(
            "Its key",
            sorted(name for name in os.environ if name.startswith(KEY_PREFIX)),
            None,
            placeholder="None; the judge's own server gets the judge's",
            help=f"To offer a key here, start the dashboard with it in a variable `{KEY_PREFIX}…`.",
            key=f"variable {place}",
        )
        endpoints.append(Endpoint(model.strip(), url.strip(), variable))
    left, right = st.columns(2)
    temperature = left.number_input("Temperature", 0.0, 2.0, None, 0.1, placeholder="Not sent")
    tools = right.text_area("Tools, as JSON", height=68, placeholder="None")
    st.caption(
        "Both get the same masked prompts, facts, policy and settings. The calls count toward the "
        f"daily budget of \\${judge.daily_budget_usd:g}."
    )
    generation = Generation((endpoints[0], endpoints[1]), temperature, (), judge.max_output_tokens)
    return replace(request, generation=generation), tools


def _rules(data: Data, request: Request) -> Request:
    left, right = st.columns(2)
    facts = left.text_area(
        "Reference facts, one a line",
        placeholder="Those that hold for every prompt. What tools returned counts too.",
    )
    policy = right.text_area("Policy, one rule a line", usual_policy(data.project))
    critical = left.text_area("What counts as a critical error", USUAL_CRITICAL)
    second = right.radio("A second evaluator gets", list(_SECOND), format_func=_SECOND.__getitem__)
    st.caption(f"Scored from 1 to 5: {', '.join(d.title.lower() for d in RUBRIC)}.")
    return replace(request, facts=facts, policy=policy, critical=critical, second=second)
