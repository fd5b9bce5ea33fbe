"""A batch's life on the server. Each step is recorded before the next, so a kill loses nothing."""

from functools import cached_property
from io import BytesIO

from pipeline.jobs.account import Account
from pipeline.jobs.batches.requests import Draft, record
from pipeline.jobs.batches.results import Results
from pipeline.judge.batch_api import BatchApi, BatchApiError, RemoteBatch
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store.batches import Batch, close_batch, read_batches, update_batch


class BatchServer:
    def __init__(self, project: Project, run_id: int, account: Account) -> None:
        self._project = project
        self._store = project.store
        self._url = project.settings.judge.base_url.rstrip("/")
        self._run_id = run_id
        self._account = account

    @cached_property
    def _api(self) -> BatchApi:
        return BatchApi(self._project.settings.judge)

    def close(self) -> None:
        if "_api" in vars(self):
            self._api.close()

    def send(self, draft: Draft) -> None:
        api = self._api  # first, so that a missing key leaves no batch behind
        batch = record(self._project, draft, destination=self._url, status="sending")
        file_id = None
        try:
            file_id = api.upload(f"chatgauge-{batch.id}.jsonl", draft.file)
            update_batch(self._store, batch.id, file_id=file_id)
            remote = api.create(file_id, batch.id)
        except BatchApiError as error:
            if file_id and not error.is_refusal:
                raise ChatgaugeError(
                    f"{error} Batch {batch.id} may have started all the same: "
                    "chatgauge batch collect finds out."
                ) from None
            self._end(batch, file_id, "unsent", str(error).rstrip("."))
            raise ChatgaugeError(f"The batch was not sent. {error}") from None
        update_batch(self._store, batch.id, remote_id=remote.id, status=remote.status)
        self._account.submitted += len(draft.requests)
        self._account.notices.append(f"Batch {batch.id} is {remote.id} on the server.")

    def collect(self, progress: Progress) -> None:
        """One batch that cannot be fetched does not hold up the others."""
        batches = [one for one in read_batches(self._store, only_open=True) if not one.is_by_hand]
        for done, batch in enumerate(batches):
            progress("Collecting batches", done, len(batches))
            if batch.destination != self._url:
                # Today's key was named for today's server, and must go to no other.
                self._account.notices.append(
                    f"Batch {batch.id} went to {batch.destination}. Set base_url back to collect "
                    f"it, or give it up with chatgauge batch cancel {batch.id}."
                )
                continue
            try:
                self._follow(batch, self._look_up(batch))
            except ChatgaugeError as error:
                is_gone = isinstance(error, BatchApiError) and error.status == 404
                advice = f" If it is gone, run chatgauge batch cancel {batch.id}." * is_gone
                fault = f"Could not collect batch {batch.id}. {error}{advice}"
                self._account.fault = self._account.fault or fault

    def cancel(self, batch: Batch) -> None:
        """It stays open until the server has stopped it: what was done by then is paid for."""
        if batch.destination != self._url:
            self._give_up(batch, f"it was not stopped at {batch.destination}")
            return
        try:
            remote = self._look_up(batch)
            if remote and not remote.has_ended and remote.status != "cancelling":
                remote = self._api.cancel(remote.id)
            self._follow(batch, remote)
        except BatchApiError as error:
            if error.status != 404:
                raise
            self._give_up(batch, "the server does not have it")

    def _look_up(self, batch: Batch) -> RemoteBatch | None:
        if batch.remote_id:
            return self._api.retrieve(batch.remote_id)
        # Sending was cut short, and only the server knows whether the batch had started.
        return self._api.find(batch.file_id, batch.created_at) if batch.file_id else None

    def _follow(self, batch: Batch, remote: RemoteBatch | None) -> None:
        account = self._account
        if remote is None:
            self._end(batch, batch.file_id, "unsent", "Sending was cut short")
            account.notices.append(f"Batch {batch.id} never started; its work is pending again.")
            return
        status = "collecting" if remote.has_ended else remote.status
        update_batch(self._store, batch.id, remote_id=remote.id, status=status)
        if remote.has_ended:
            results = Results(self._project, self._run_id, account)
            for file_id in filter(None, [remote.output_file_id, remote.error_file_id]):
                content = self._api.download(file_id)
                answers, damaged = results.save(f"Batch {batch.id}", BytesIO(content))
                if damaged and not answers:
                    # Closing it now would pay again for results that the server still has.
                    raise BatchApiError(f"The download of {file_id} held no results")
            self._end(batch, batch.file_id, remote.status, remote.reason)
        if remote.status == "failed":
            reason = remote.reason or "no reason given"
            fault = f"Batch {batch.id} failed: {reason}. Its work is pending again."
            account.fault = account.fault or fault
        else:
            account.notices.append(f"Batch {batch.id}: {remote.status.replace('_', ' ')}.")

    def _end(self, batch: Batch, file_id: str | None, status: str, reason: str | None) -> None:
        # The file holds conversations, and without it a `create` that was delayed cannot start.
        if file_id:
            self._api.discard(file_id)
        close_batch(self._store, batch.id, status, reason)

    def _give_up(self, batch: Batch, reason: str) -> None:
        close_batch(self._store, batch.id, "cancelled", f"Given up: {reason}")
        self._account.notices.append(f"Batch {batch.id} was given up: {reason}.")
