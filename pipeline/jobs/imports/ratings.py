"""Saves the labels, verdicts or survey answers of a file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from pipeline.ingest.items import SetAside
from pipeline.ingest.tables.ratings import (
    RatingRow,
    read_rating_rows,
)
from pipeline.ingest.tables.surveys import read_survey_rows
from pipeline.jobs.account import Account
from pipeline.jobs.forgetting.marks import Tombstones
from pipeline.jobs.imports.accounting import admit, record_import
from pipeline.jobs.local_judge import is_worth_relearning, update_local_judge
from pipeline.jobs.publish import publish
from pipeline.model.conversation import Rejected
from pipeline.model.metric import NOT_APPLICABLE, NPS_METRIC
from pipeline.model.progress import Progress, no_progress
from pipeline.model.rating import Rating, Selection, Source
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.conversations import Stored, find_stored
from pipeline.store.database import batched
from pipeline.store.ratings import read_ratings, register_judge, save_ratings

BATCH_ROWS = 10_000
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def import_labels(
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    *,
    random: bool = False,
    name: str = "",
) -> Account:
    rows = read_rating_rows(path, project.metrics, project.settings, "human")
    selection: Selection = "random" if random else "chosen"
    return _import_ratings(project, "labels", name or str(path), rows, "human", selection, progress)


def import_verdicts(
    project: Project, path: Path, progress: Progress = no_progress, *, name: str = ""
) -> Account:
    rows = read_rating_rows(path, project.metrics, project.settings, "judge")
    return _import_ratings(
        project, "verdicts", name or str(path), rows, "judge", "sample", progress
    )


def import_surveys(
    project: Project, path: Path, progress: Progress = no_progress, *, name: str = ""
) -> Account:
    rows = read_survey_rows(path, project.metrics[NPS_METRIC], project.settings)
    return _import_ratings(
        project, "surveys", name or str(path), rows, "survey", "chosen", progress
    )


def _import_ratings(
    project: Project,
    what: str,
    file: str,
    read: Iterable[RatingRow | Rejected | SetAside],
    source: Source,
    selection: Selection,
    progress: Progress,
) -> Account:
    rows, others = admit(project, read, lambda row: row.conversation_id)
    # Of one rater's answers to one question, the latest stands; without times, the lowest row.
    in_order = sorted(rows, key=lambda row: row.rated_at or _LONG_AGO)
    latest = {(row.conversation_id, row.metric, row.rater): row for row in in_order}

    def save(account: Account) -> None:
        # A conversation's rows go together, so that it is looked up once.
        for number, keys in enumerate(batched(sorted(latest), BATCH_ROWS)):
            progress("Importing", number * BATCH_ROWS, len(latest))
            _save_ratings(project, source, selection, [latest[key] for key in keys], account)
        publish(project, progress)  # the local judge learns from what is published
        labels = account.new + account.revised if source == "human" else 0
        update_local_judge(project, progress, relearn=is_worth_relearning(project, labels))

    return record_import(project, f"import {what}", file, len(rows), others, save)


def _save_ratings(
    project: Project,
    source: Source,
    selection: Selection,
    rows: Sequence[RatingRow],
    account: Account,
) -> None:
    ids = {row.conversation_id for row in rows}
    with project.store.read() as connection:
        stored = find_stored(connection, ids)
        known = {_key(rating): rating for rating in read_ratings(connection, ids, source)}
    versions = {
        rater: sha256(f"imported {rater}".encode()).hexdigest()[:12] if source == "judge" else ""
        for rater in dict.fromkeys(row.rater for row in rows)
    }
    changed = []
    for row in rows:
        conversation = stored.get(row.conversation_id)
        account.unmatched += conversation is None
        rating = _rating(project, row, source, selection, versions[row.rater], conversation)
        before = known.get(_key(rating))
        if before and (rating := _merge(before, rating, row.rated_at)) == before:
            continue
        account.new += before is None
        account.revised += before is not None
        changed.append(rating)
    key = project.key
    with project.store.write() as connection:
        tombstones = Tombstones(connection, key)  # one may have come since the file was read
        changed = [one for one in changed if not tombstones.has_id(one.conversation_id)]
        if source == "judge":
            for rater, version in versions.items():
                register_judge(connection, version, rater)
        save_ratings(project.store, connection, changed)


def _key(rating: Rating) -> tuple[str, ...]:
    return rating.conversation_id, rating.metric, rating.rater, rating.judge_version


def _rating(
    project: Project,
    row: RatingRow,
    source: Source,
    selection: Selection,
    version: str,
    conversation: Stored | None,
) -> Rating:
    placeholders = conversation.placeholders if conversation else {}
    privacy = project.settings.privacy
    applies = row.value != NOT_APPLICABLE
    if conversation and not conversation.has_text:
        row = replace(row, note="", flaw="")
    return Rating(
        conversation_id=row.conversation_id,
        metric=row.metric,
        source=source,
        rater=row.rater,
        judge_version=version,
        revision=conversation.revision if conversation else 1,
        status="scored" if applies else "not_applicable",
        value=row.value if applies else None,
        confidence=row.confidence,
        turn=row.turn,
        flaw=mask_text(row.flaw, project.key, placeholders, privacy) if row.flaw else None,
        reason=mask_text(row.note, project.key, placeholders, privacy) if row.note else None,
        selection=selection,
        rated_at=row.rated_at or datetime.now(UTC),
    )


def _merge(before: Rating, incoming: Rating, stated_time: datetime | None) -> Rating:
    # Having been drawn at random is a fact about the conversation; a later file cannot undo it.
    selection = "random" if before.selection == "random" else incoming.selection
    if incoming.value != before.value:
        return replace(incoming, selection=selection)
    # The same answer again says nothing about newer text, unless it is dated later.
    is_later = stated_time is not None and stated_time > before.rated_at
    return replace(
        incoming if is_later else before,
        selection=selection,
        reason=incoming.reason or before.reason,
        confidence=before.confidence if incoming.confidence is None else incoming.confidence,
    )
