"""Reads sources, prepares their conversations in batches and stores them."""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from pipeline.ingest.grouping import Lead
from pipeline.ingest.items import SetAside
from pipeline.ingest.sources import Source
from pipeline.ingest.stream import Unreadable, link_digest, read_sources
from pipeline.jobs.account import LISTED_REJECTIONS, Account
from pipeline.jobs.early_notes import mask_early_notes
from pipeline.jobs.forgetting.gate import Gate
from pipeline.model.conversation import Rejected
from pipeline.model.engine_settings import ClusterSettings
from pipeline.model.extras import needing_extra
from pipeline.model.prepared import Raw
from pipeline.model.progress import Progress
from pipeline.prepare.workers import Pending, Workers, local_workers
from pipeline.project import Project
from pipeline.store.arrivals import save_conversations
from pipeline.store.conversations import find_links, find_masked, find_seen
from pipeline.store.runs import clear_rejected, save_rejected

BATCH_ROWS = 1_000
BATCH_CHARS = 1_000_000


def load(project: Project, sources: Sequence[Source], run_id: int, progress: Progress) -> Account:
    if not sources:
        return Account()
    for source in sources:
        clear_rejected(project.store, source.name)
    with _workers(project.settings.cluster, sum(source.size for source in sources)) as workers:
        return _Loader(project, run_id, workers).load(sources, progress)


def _workers(cluster: ClusterSettings, input_bytes: int) -> AbstractContextManager[Workers]:
    if not cluster.address:
        return local_workers(input_bytes)
    with needing_extra("dask"):
        from pipeline.prepare.cluster import cluster_workers
    return cluster_workers(cluster)


class _Loader:
    def __init__(self, project: Project, run_id: int, workers: Workers) -> None:
        self._project = project
        self._run_id = run_id
        self._workers = workers
        self._account = Account()
        self._gate = Gate(project)
        self._arrivals = Counter[str]()
        self._batch: list[Raw] = []
        self._batch_chars = 0
        self._rejected: list[Rejected] = []
        self._in_flight: deque[tuple[set[str], Pending]] = deque()  # with their ids

    def load(self, sources: Sequence[Source], progress: Progress) -> Account:
        account, set_aside = self._account, Counter[str]()
        for item in read_sources(sources, self._project.key, self._find_leads, progress):
            if isinstance(item, Raw):
                self._batch.append(item)
                self._batch_chars += sum(
                    len(m["content"] or "") for m in item.conversation.messages
                )
            elif isinstance(item, SetAside):
                set_aside[item.what] += 1
            elif isinstance(item, Unreadable):
                self._rejected.append(Rejected(item.source.name, 0, item.cause))
                if item.source.is_named:
                    account.fault = account.fault or item.cause
            else:
                self._rejected.append(item)
            if (
                len(self._batch) + len(self._rejected) >= BATCH_ROWS
                or self._batch_chars >= BATCH_CHARS
            ):
                self._submit(keep_in_flight=self._workers.in_flight - 1)
        self._submit(keep_in_flight=0)
        self._gate.remember()
        vars(account).update(self._arrivals, set_aside=dict(set_aside + self._gate.set_aside))
        account.read = self._arrivals.total() + account.rejected
        if account.rejected and not (self._arrivals or self._gate.set_aside):
            account.fault = account.fault or "Nothing could be read."
        return account

    def _find_leads(self, links: Collection[str]) -> dict[str, Lead]:
        """Called before the first fragment, which merges into the store: that must be current."""
        self._submit(keep_in_flight=0)
        by_digest = {link_digest(self._project.key, link): link for link in links}
        with self._project.store.read() as connection:
            found = find_links(connection, by_digest.keys())
        return {by_digest[digest]: Lead(*lead) for digest, lead in found.items()}

    def _submit(self, keep_in_flight: int) -> None:
        store, account = self._project.store, self._account
        save_rejected(store, self._run_id, self._rejected)
        account.rejected += len(self._rejected)
        account.first_rejected += self._rejected[: LISTED_REJECTIONS - len(account.first_rejected)]
        ids = {raw.conversation.id for raw in self._batch}
        # A revision is masked in the light of what is stored, which must not depend on timing.
        while any(ids & earlier for earlier, _ in self._in_flight):
            self._save_oldest()
        if unseen := self._unseen():
            key, privacy = self._project.key, self._project.settings.privacy
            self._in_flight.append((ids, self._workers.submit(unseen, key, privacy)))
        self._batch, self._batch_chars, self._rejected = [], 0, []
        while len(self._in_flight) > keep_in_flight:
            self._save_oldest()

    def _save_oldest(self) -> None:
        _, wait = self._in_flight.popleft()
        mask_early_notes(self._project, prepared := wait())
        self._arrivals.update(save_conversations(self._project.store, prepared))

    def _unseen(self) -> list[Raw]:
        """Masking is the dear step, so known records are dropped before it."""
        with self._project.store.read() as connection:
            seen = find_seen(connection, [raw.origin.record_digest for raw in self._batch])
            fresh = [raw for raw in self._batch if raw.origin.record_digest not in seen]
            self._arrivals.update(["duplicates"] * (len(self._batch) - len(fresh)))
            fresh = self._gate.admit(connection, fresh)
            ids = [(raw.conversation.id, *raw.origin.absorbs) for raw in fresh]
            stored = find_masked(connection, {id_ for some in ids for id_ in some})
        return [
            replace(raw, stored=[stored[id_] for id_ in some if id_ in stored]) if stored else raw
            for raw, some in zip(fresh, ids, strict=True)
        ]
