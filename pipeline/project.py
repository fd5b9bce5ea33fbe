"""A project: a folder with settings, a key, a store and a warehouse."""

import os
import secrets
import shlex
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from sqlalchemy import select

from pipeline.judge.exemplars import within_tokens
from pipeline.judge.library import active_metrics, known_metrics
from pipeline.judge.rubric import Rubric
from pipeline.model.database_url import database_url
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.model.names import DATA_FOLDER, KEY_VARIABLE, SETTINGS_FILE
from pipeline.model.settings import parse_settings
from pipeline.private_files import close_to_others
from pipeline.store.copying import is_in_use
from pipeline.store.database import Store
from pipeline.store.engines.sqlite import moved_marker
from pipeline.store.exemplars import read_exemplars
from pipeline.store.tables import key_check
from pipeline.warehouse.tables import conversation_facts

SHORTEST_KEY = 16


def key_from(secret: str) -> Key:
    return Key(sha256(secret.strip().encode()).digest())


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
        if "store" not in vars(self) and not self.has_store:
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
        # A full disk or a kill may have left it empty, and Git would then take in the key.
        if not (ignore := folder / ".gitignore").exists() or not ignore.stat().st_size:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            ignore.write_text("*\n", encoding="utf-8")
        close_to_others(folder)
        return folder

    @property
    def sqlite_path(self) -> Path:
        return self.data_folder / "store.sqlite"

    @property
    def key_path(self) -> Path:
        return self.data_folder / "key"

    @property
    def has_store(self) -> bool:
        return self.settings.store.is_server or (self.folder / DATA_FOLDER).exists()

    @property
    def has_moved(self) -> bool:
        """From SQLite to a server."""
        return moved_marker(self.sqlite_path).exists()

    @cached_property
    def store(self) -> Store:
        settings, zone = self.settings.store, self.settings.zone
        if not settings.is_server:
            return Store(self.sqlite_path, zone)
        store = Store(database_url("store", settings.url, settings.url_env), zone)
        is_left_behind = self.sqlite_path.exists() and not self.has_moved and not is_in_use(store)
        if is_left_behind and is_in_use(Store(self.sqlite_path, zone)):
            raise ChatgaugeError(
                f"{store.name} is empty, and this project's data is still in SQLite. "
                f"Move it with: {self.command('move-store')}"
            )
        return store

    @cached_property
    def key(self) -> Key:
        """Checked against the store: with another key, every rerun would look like new text."""
        path = self.key_path
        with self.store.write() as connection:
            expected = connection.scalar(select(key_check.c.digest))
            secret = os.environ.get(KEY_VARIABLE, "").strip()
            if secret and len(secret) < SHORTEST_KEY:
                raise ChatgaugeError(f"${KEY_VARIABLE} needs at least {SHORTEST_KEY} characters.")
            if not secret and path.exists():
                secret = path.read_text(encoding="utf-8").strip()
            if not secret and expected is None:
                path.touch(mode=0o600)
                path.write_text(secret := secrets.token_hex(32), encoding="utf-8")
            key = key_from(secret)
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

    def only_run(self) -> AbstractContextManager[None]:
        return self.store.only_run()
