"""Builds the demo project. Its data enters as anyone's would, so nothing else knows of it."""

from pathlib import Path

from pipeline.ingest.sources import find_sources
from pipeline.jobs.harness.simulation import simulate_harness
from pipeline.jobs.imports import import_intents, import_labels, import_surveys, import_verdicts
from pipeline.jobs.studies.simulation import seed_demo_studies
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.run import run
from pipeline.sample.files import write_files
from pipeline.sample.generate import Scenario

INPUT_FOLDER = "simulated"
SETTINGS = """\
notice = "Demo: all data is simulated, including the judge's verdicts, the labels and the surveys."
"""


def build_demo(folder: Path, scenario: Scenario, progress: Progress = no_progress) -> Project:
    if folder.exists() and any(folder.iterdir()) and not (folder / INPUT_FOLDER).is_dir():
        raise ChatgaugeError(f"{folder} exists and is not the demo. Run this in another folder.")
    progress("Simulating", 0, 1)
    files = write_files(scenario, folder / INPUT_FOLDER)
    if not (folder / SETTINGS_FILE).exists():
        (folder / SETTINGS_FILE).write_text(SETTINGS, encoding="utf-8")
    project = Project(folder)
    # These wait for their conversations, so that intents are learned and facts published only once.
    import_intents(project, files.intents, progress)
    import_labels(project, files.labels, progress, random=True)
    import_surveys(project, files.surveys, progress)
    import_verdicts(project, files.verdicts, progress)
    run(project, find_sources([files.conversations], project.settings), progress=progress)
    simulate_harness(project, scenario.last_day, progress)
    seed_demo_studies(project, scenario)
    return project
