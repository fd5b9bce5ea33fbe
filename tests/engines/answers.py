"""Every report, export and warehouse query of a project, in a form that can be compared."""

import inspect
import pkgutil
from dataclasses import asdict, is_dataclass
from functools import reduce
from importlib import import_module

import polars as pl

from pipeline.model.alert import CONVERSATIONS, COVERAGE, Finding, Move, Place, Segment, Watched
from pipeline.model.comparison import Sides
from pipeline.model.condition import FLAGGED, Condition
from pipeline.model.filters import Filters
from pipeline.project import Project
from pipeline.reports.view import View
from pipeline.warehouse import queries
from pipeline.warehouse.queries.compared_rows import Scores
from pipeline.warehouse.queries.contrasts import Scope
from pipeline.warehouse.queries.listing import Selection
from tests.engines.rich import AWKWARD, DAY, SCENARIO

REPORTS = ("summary", "agreement", "nps", "alerts", "intents", "failures", "local")
MODELS = SCENARIO.old_model, SCENARIO.new_model
# Their rows come in one order only. Elsewhere, ties may fall either way.
_ORDERED = ("selected_ids", "selected_rows", "counts_by", "side_values", "facts_on", "extremes")
_CLOCK = ("rated_at", "started_at", "finished_at", "frozen_at", "learned_at", "picked_at")


def command_answers(workspace):
    commands = [
        *(("report", name) for name in REPORTS),
        ("compare", *MODELS),
        ("compare", "a", "b", "--by", "arm"),
        ("exemplars", "list"),
        ("harness", "list"),
        ("timeline",),
        ("status",),
    ]
    answers = {" ".join(command): workspace.json(*command) for command in commands}
    answers |= {what: workspace.exported(what) for what in ("conversations", "facts", "ratings")}
    folders = workspace.inputs, workspace.folder
    return {name: _plain(answer, folders) for name, answer in answers.items()}


def query_answers(workspace):
    """Each function of `warehouse.queries`, with arguments chosen by its parameters' names."""
    view = View(Project(workspace.folder))
    common, special = _arguments(view)
    answers = {}
    for name, function in _queries().items():
        choices = common | special.get(function.__name__, {})
        signature = inspect.signature(function)
        asked = [p.name for p in signature.parameters.values() if p.name in choices]
        unknown = [p for p in signature.parameters.values() if p.name not in choices]
        assert all(p.default is not p.empty for p in unknown), f"Add {name}'s to _arguments."
        # Each choice once, not each combination.
        for n in range(max(len(choices[one]) for one in asked)):
            call = signature.bind_partial()
            call.arguments = {one: choices[one][n % len(choices[one])] for one in asked}
            found = function(*call.args, **call.kwargs)
            is_ordered = isinstance(found, pl.DataFrame) and function.__name__ in _ORDERED
            answers[f"{name} {n}"] = _plain(found.rows() if is_ordered else found)
    return answers


def _queries():
    modules = (f"{queries.__name__}.{one.name}" for one in pkgutil.iter_modules(queries.__path__))
    return {
        f"{module.rpartition('.')[2]}.{name}": function
        for module in modules
        for name, function in inspect.getmembers(import_module(module), inspect.isfunction)
        if function.__module__ == module
        and not name.startswith("_")
        and "warehouse" in inspect.signature(function).parameters
    }


def _arguments(view):
    """By parameter; and where a name means something else, by function and parameter."""
    metrics = view.project.metrics
    # One of each source, and a signal of each kind: a count, a comparison and one with a subquery.
    rated = list({one.source: one for one in view.series if one.source != "signal"}.values())
    signals = [one for one in view.series if one.metric in ("turns", "tool_error", "came_back")]
    series = [*rated, *signals]
    models, arms = Sides("model", *MODELS), Sides("arm", "a", "b")
    periods = Sides("period", "2026-11", "2026-12")
    nothing = Filters(agents=("nobody",))
    some = Filters(SCENARIO.rollout_day, DAY, agents=("orders", *AWKWARD), models=MODELS)
    scopes = [Scope(models, Filters(), (DAY,), 5), Scope(arms, some), Scope(periods, Filters())]
    scores = [Scores(scopes[0], rated[0]), Scores(scopes[1], signals[0], place=("agent", "Zebra"))]
    watched = [COVERAGE, Watched(rated[0]), Watched(signals[-1])]
    moves = [Move(one, Segment(), 0, -1, 0, 1) for one in (*watched, CONVERSATIONS)]
    common = {
        "warehouse": [view.warehouse],
        "filters": [Filters(), some, nothing],
        "series": [series],
        "signals": [signals],
        "metric": ["utility"],
        "metrics": [[metrics["utility"], metrics["order"]]],
        "scope": scopes,
        "scores": scores,
        "sides": [models, arms],
        "by": ["model", "agent"],
        "keys": [("agent", "phase", "user"), ("task_id", "day")],
        "names": [("agent", "model")],
        "grain": ["week", "month", "day"],
        "place": [Place(), Place(Segment("agent", "orders"), DAY)],
        "only": [(), (DAY, SCENARIO.rollout_day)],
        "watched": [watched],
        "found": [Finding(SCENARIO.first_day, DAY, DAY, False, (move,)) for move in moves],
        "condition": [Condition("tag", "Plan"), Condition("fact", "tool")],
        "selection": [
            Selection(Filters(), without=frozenset(AWKWARD[:2])),
            Selection(some, (Condition("tag", "Plan", tuple(AWKWARD)),), "newest"),
            Selection(Filters(), (Condition("judge", "utility", low=0), FLAGGED), "highest"),
            Selection(Filters(), (Condition("signal", "reply_seconds", high=60.5),), "lowest"),
            Selection(Filters(), (Condition("fact", "tool", ("\0", "%")),), "longest"),
            Selection(Filters(), order="oldest", among=()),
        ],
        "phrase": ["ärger"],
        "phrases": [["ärger", "order"]],
        "ids": [AWKWARD, []],
        "id_": AWKWARD[:4],
        "openings": [[f"{text} is my question" for text in AWKWARD]],
        "version": [view.project.judge_version, "another"],
        "days": [(None, DAY)],
        "on_days": [[DAY, SCENARIO.first_day], []],
        **{name: [DAY] for name in ("day", "due_by")},
        **{name: [True, False] for name in ("lowest", "like", "weekly")},
        **{name: [20] for name in ("limit", "size", "most_each", "seed")},
        **{name: [0] for name in ("x", "start", "position", "sign")},
        "rows": [range(1, 9)],
        "side": [MODELS[0], "orders"],
        "choice": ["first"],
    }
    special = {
        "available_series": {"metrics": [metrics]},
        "choice_sources": {"metrics": [["order"]]},
        "choice_steps": {"metric": ["order"]},
        "daily_sums": {"series": rated[:1]},
        "distribution": {"series": rated[:2]},
        "exemplar_candidates": {"metrics": [list(metrics)]},
        "labelled_judges": {"names": [list(metrics)]},
        "mean_sums": {"worth": [(), (), (0, 1, 5)]},
        "pair_at": {"scores": [Scores(scopes[1], signals[0])]},
        "rating_cells": {"series": [rated]},
        "sample_of_shortfalls": {"metric": [metrics["accurate"]]},
        "selected_rows": {"metrics": [["utility", "order"]]},
        "series_present": {"series": [rated]},
        "shortfall_totals": {"metric": [metrics["accurate"]]},
        "side_values": {"by": ["Plan", "agent"]},
    }
    return common, special


def _plain(value, folders=()):
    """Without what may differ: the last digits of a sum, the clock, and the project's place."""
    if isinstance(value, pl.DataFrame):
        rows = _plain(value.rows())
        return {"types": str(value.schema), "rows": sorted(rows, key=repr)}
    if is_dataclass(value):
        return _plain(asdict(value))
    if isinstance(value, dict):
        is_run = "command" in value
        timeless = {
            k: v for k, v in value.items() if k not in _CLOCK or (k == "started_at" and not is_run)
        }
        return {key: _plain(one, folders) for key, one in timeless.items()}
    if isinstance(value, list | tuple):
        return [_plain(one, folders) for one in value]
    if isinstance(value, str):
        return reduce(lambda text, folder: text.replace(str(folder), ""), folders, value)
    return float(f"{round(value, 9):.8g}") + 0.0 if isinstance(value, float) else value
