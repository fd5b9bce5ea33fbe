"""What the user can change about intents: their names, and any one conversation's."""

from collections.abc import Collection, Mapping

from pipeline.jobs.intents.assigning import assign_intents
from pipeline.jobs.publish import open_warehouse, publish
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.intent import LONGEST_NAME, OTHER
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store import intents as stored
from pipeline.store.conversations import find_stored
from pipeline.store.snapshot import mark_all_dirty
from pipeline.warehouse.queries.traffic import counts_by


def rename_intents(
    project: Project, old: Collection[str], new: str, progress: Progress = no_progress
) -> None:
    """Intents under one name are merged. Their own names are kept, so that can be undone."""
    shown = _shown_names(project)
    if unknown := [name for name in old if name not in shown]:
        raise ChatgaugeError(f"There is no intent {unknown[0]}. There are: {', '.join(shown)}.")
    if OTHER in old:
        raise ChatgaugeError(f'"{OTHER}" holds the doubtful conversations, and keeps its name.')
    new = _as_spelt(new, set(shown) - set(old))
    with project.store.read() as connection:
        names = {name: name for name in old} | stored.read_intent_names(connection)
    show_as(project, {own: new for own, name in names.items() if name in old}, progress)


def show_as(project: Project, names: Mapping[str, str], progress: Progress = no_progress) -> None:
    with project.store.write() as connection:
        stored.save_intent_names(connection, names)
        mark_all_dirty(project.store, connection)
    publish(project, progress)


def correct_intent(project: Project, ids: Collection[str], intent: str) -> None:
    """These conversations change at once. The next run learns from them for the others."""
    intent = _as_spelt(intent, _shown_names(project))
    with project.store.write() as connection:
        own_names = {name: own for own, name in stored.read_intent_names(connection).items()}
        labels = dict.fromkeys(find_stored(connection, ids), own_names.get(intent, intent))
        stored.save_intent_labels(project.store, connection, labels, are_corrections=True)
    publish(project)


def update_intents(project: Project, progress: Progress, *, relearn: bool = False) -> None:
    with project.only_run():
        assign_intents(project, progress, relearn=relearn)
        publish(project, progress)


def _shown_names(project: Project) -> list[str]:
    return counts_by(open_warehouse(project), Filters(), "intent")["intent"].to_list()


def _as_spelt(name: str, existing: Collection[str]) -> str:
    if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise ChatgaugeError(f"An intent's name has 1 to {LONGEST_NAME} characters.")
    return next((one for one in (OTHER, *existing) if one.casefold() == name.casefold()), name)
