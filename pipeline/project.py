"""A project: a folder with settings, a key, a store and a warehouse."""

import os
import secrets
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select

from pipeline.judge.exemplars import within_tokens
from pipeline.judge.library import active_metrics, known_metrics
from pipeline.judge.rubric import Rubric
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.model.names import DATA_FOLDER, KEY_VARIABLE, SETTINGS_FILE
from pipeline.model.settings import parse_settings
from pipeline.store.database import Store
from pipeline.store.exemplars import read_exemplars
from pipeline.store.tables import key_check
from pipeline.warehouse.tables import conversation_facts

SHORTEST_KEY = 16


class Project:
    def __init__(self, folder: Path, draft_settings: str | None = None) -> None:
        self.folder = folder.resolve()
        self.settings = parse_settings(
            self._saved_settings() if draft_settings is None else draft_settings
        )
        self.metrics = known_metrics(self.settings)
        if taken := [name for name in self.metrics if name in conversation_facts.c]:
            raise ChatgaugeError(
                f"{SETTINGS_FILE}, metrics.{taken[0]}: a built-in fact has this name. Rename it."
            )
        self.base_rubric = Rubric(tuple(active_metrics(self.settings)), self._policy())
        model = self.settings.judge.model
        self.judged_metrics = self.base_rubric.metrics if model else ()
        self.base_version = self.base_rubric.version(model) if model else None

    @cached_property
    def rubric(self) -> Rubric:
        """With the exemplars that are in use."""
        if "store" not in vars(self) and not (self.folder / DATA_FOLDER).exists():
            return self.base_rubric
        with self.store.read() as connection:
            picked = read_exemplars(connection)
        allowed = {m.name: {*m.values, NOT_APPLICABLE} for m in self.base_rubric.metrics}
        usable = (one for one in picked if one.value in allowed.get(one.metric, ()))
        exemplars = within_tokens(usable, self.settings.judge.exemplar_tokens)
        return replace(self.base_rubric, exemplars=tuple(exemplars))

    @cached_property
    def judge_version(self) -> str | None:
        model = self.settings.judge.model
        return self.rubric.version(model) if model else None

    def reread_exemplars(self) -> None:
        for name in ("rubric", "judge_version"):
            vars(self).pop(name, None)

    def _saved_settings(self) -> str:
        path = self.folder / SETTINGS_FILE
        try:
            return path.read_text(encoding="utf-8-sig") if path.exists() else ""
        except UnicodeDecodeError:
            raise ChatgaugeError(f"{SETTINGS_FILE} is not UTF-8. Save it as UTF-8.") from None

    def _policy(self) -> str:
        judge = self.settings.judge
        try:
            path = judge.policy_file and self.folder / judge.policy_file
            from_file = path.read_text(encoding="utf-8-sig") if path else ""
        except (OSError, UnicodeDecodeError):
            raise ChatgaugeError(
                f"{SETTINGS_FILE}, judge.policy_file: {path} is not a readable UTF-8 text file."
            ) from None
        return f"{judge.policy}\n{from_file}".strip()

    @cached_property
    def data_folder(self) -> Path:
        folder = self.folder / DATA_FOLDER
        if not folder.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        return folder

    @cached_property
    def store(self) -> Store:
        return Store(self.data_folder / "store.sqlite", self.settings.zone)

    @cached_property
    def key(self) -> Key:
        """Checked against the store: with another key, every rerun would look like new text."""
        path = self.data_folder / "key"
        with self.store.write() as connection:
            expected = connection.scalar(select(key_check.c.digest))
            secret = os.environ.get(KEY_VARIABLE, "").strip()
            if secret and len(secret) < SHORTEST_KEY:
                raise ChatgaugeError(f"${KEY_VARIABLE} needs at least {SHORTEST_KEY} characters.")
            if not secret and expected is None:
                path.touch(mode=0o600)
                path.write_text(secrets.token_hex(32), encoding="utf-8")
            if not secret and path.exists():
                secret = path.read_text(encoding="utf-8").strip()
            key = Key(sha256(secret.encode()).digest())
            check = key.digest("check", "")
            if expected is None:
                connection.execute(key_check.insert(), {"digest": check})
            elif check != expected:
                raise ChatgaugeError(
                    "This project was made with another key. "
                    f"Restore {path}, or set ${KEY_VARIABLE} to the key that it was made with."
                )
        return key

    def command(self, words: str) -> str:
        """A command line for the user to paste, which reaches this project."""
        option = "" if self.folder == Path.cwd() else f" --project {shlex.quote(str(self.folder))}"
        return f"chatgauge {words}{option}"

    @contextmanager
    def only_run(self) -> Iterator[None]:
        """Two runs at once would pay twice. The system frees the lock when its process dies."""
        try:
            lock = FileLock(self.data_folder / "run.lock").acquire(blocking=False)
        except Timeout:
            raise ChatgaugeError("Another run is at work on this project. Wait for it.") from None
        with lock:
            yield
