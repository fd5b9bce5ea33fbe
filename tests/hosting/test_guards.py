from pathlib import Path

import pytest

from tests.hosting.guards import unguarded_writes

ROOT = Path(__file__).parents[2]

# Whatever else writes takes an admin.
LESSER_ROLES = {
    "pipeline.alerting.acknowledging.acknowledge": "reviewer",
    "pipeline.jobs.harness.freeze.freeze": "reviewer",
    "pipeline.jobs.intents.edits.correct_intent": "reviewer",
    "pipeline.jobs.review.labels.*": "reviewer",
    "pipeline.jobs.studies.evaluating.hand_in": "reviewer",
    "pipeline.jobs.studies.evaluating.save_work": "reviewer",
    "pipeline.jobs.timeline_notes.*": "reviewer",
    # Reading may bring these up to date. They hold nothing that the reader chose.
    "pipeline.jobs.publish.*": None,
    "pipeline.project.Project.key": None,
    "pipeline.store.search.catch_up": None,
    # It walks the way of a paid call, and stops before each one.
    "pipeline.jobs.harness.estimate.estimate": None,
}

JOB = """
def save(project):
    _store(project)
def _store(project):
    with project.store.write(): ...
"""


def test_every_write_from_the_dashboard_is_behind_a_role_that_suffices():
    paths = [*ROOT.glob("dashboard/**/*.py"), *ROOT.glob("pipeline/**/*.py")]
    sources = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): (
            path.read_text(encoding="utf-8")
        )
        for path in paths
        if not {"ingest", "prepare", "analysis", "sample", "learn", "cli"} & set(path.parts[-4:-1])
    }
    assert unguarded_writes(sources, LESSER_ROLES) == []


@pytest.mark.parametrize(
    ("body", "is_guarded"),
    [
        ("access.require('admin'); save(p)", True),
        ("access.require('admin'); helper(p)\ndef helper(p): save(p)", True),
        ("save(p)", False),
        ("save(p); access.require('admin')", False),
        ("access.require('reviewer'); save(p)", False),
        ("if p: access.require('admin')\n    save(p)", False),
        ("access.require('admin'); button(on_click=lambda: save(p))", False),
        ("access.require('admin'); button(on_click=helper)\ndef helper(p): save(p)", False),
    ],
)
def test_the_search_tells_a_guarded_write_from_an_unguarded_one(body, is_guarded):
    page = f"from pipeline.job import save\ndef render(p):\n    {body}"
    found = unguarded_writes({"pipeline.job": JOB, "dashboard.page": page}, {})
    assert (found == []) == is_guarded
