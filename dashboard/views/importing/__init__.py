"""Drop a file, see how it is read, and import it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import streamlit as st

from dashboard import access
from dashboard.components import transcript
from dashboard.components.links import OVERVIEW, next_step
from dashboard.components.progress import progress_bar
from dashboard.components.tables import show_table
from dashboard.components.text import counted, muted, plain, start_in_words, tag
from dashboard.views.conversations.wording import field
from dashboard.views.importing.mapping import corrected_settings, with_date_order
from dashboard.views.importing.ratings import KINDS, import_ratings
from pipeline.ingest.sources import file_source, is_json
from pipeline.jobs.account import LISTED_REJECTIONS, Account
from pipeline.jobs.preview import Preview, preview
from pipeline.model.conversation import Conversation, Rejected
from pipeline.model.settings import Settings
from pipeline.project import Project
from pipeline.reports import wording
from pipeline.run import run
from pipeline.settings_file import save_table_layout

MESSAGES_SHOWN = 40
CONVERSATIONS = "Conversations"


def render(project: Project, has_conversations: bool) -> None:
    if not access.may("admin"):
        st.info(access.takes("admin", "Importing"))
        return
    if imported := st.session_state.pop("imported", None):
        _result(project, *imported)
    key = f"upload {st.session_state.get('upload round')}"
    kind = has_conversations and st.segmented_control(
        "What to import",
        [CONVERSATIONS, *KINDS],
        default=CONVERSATIONS,
        required=True,
        label_visibility="collapsed",
        key="what",
        bind="query-params",
    )
    if kind in KINDS:
        if account := import_ratings(project, str(kind), key):
            _finish(account, wording.rows_account(account))
        return
    uploads = st.file_uploader(
        "Drop an export of conversations here", accept_multiple_files=True, key=key
    )
    if not uploads:
        st.caption(
            "From OpenAI, Anthropic, Langfuse, LangSmith, OpenTelemetry, Phoenix, Intercom, "
            "Zendesk or Ada, or any table: JSON, JSON Lines, CSV, XLSX or Parquet, gzipped or not. "
            "Personal data is masked before anything is stored. For larger files, or every day:"
        )
        st.code(project.command("run FILE"), language=None, wrap_lines=True)
        return
    # The raw text is on disk only while this page is being drawn, where only its owner can read it.
    with TemporaryDirectory() as folder:
        files = {}
        for number, upload in enumerate(uploads):
            files[path := Path(folder, f"{number}{Path(upload.name).suffix}")] = upload.name
            path.write_bytes(upload.getbuffer())
        _review(project, files, " ".join(upload.file_id for upload in uploads))


def _review(project: Project, files: dict[Path, str], key: str) -> None:
    def read_with(settings: Settings) -> Preview:
        return preview(
            [file_source(path, name, settings) for path, name in files.items()], settings
        )

    settings = project.settings
    with st.spinner("Reading"):
        found = read_with(settings)
        # JSON has a known format, unless its records are a table's rows.
        needs_mapping = any("[source" in fault for fault in found.faults)
        tables = [path for path, name in files.items() if needs_mapping or not is_json(path, name)]
        if (
            tables
            and (settings := corrected_settings(tables[0], settings, key)) != project.settings
        ):
            found = read_with(settings)
        if any("day_first" in fault for fault in found.faults):
            found = read_with(settings := with_date_order(settings, key))
    for fault in found.faults:
        st.error(plain(fault.split("\n")[0]))
    if found.conversations:
        where = " in the first part, and more follow" if found.is_partial else ""
        st.subheader(f"{counted(found.conversations, 'conversation')}{where}", anchor=False)
    if st.button("Import", type="primary", disabled=bool(found.faults)):
        _import(project, settings, files)
    _rejections(found.rejected, len(found.rejected), "previewed")
    titles = [f"Conversation {number}" for number in range(1, len(found.examples) + 1)]
    for tab, example in zip(st.tabs(titles) if titles else [], found.examples, strict=True):
        sides = zip(tab.columns(2), ("As understood", "As stored, masked"), example, strict=True)
        for column, title, conversation in sides:
            with column, st.card(title, height="content"):
                _show(conversation, settings)


def _import(project: Project, settings: Settings, files: dict[Path, str]) -> None:
    access.require("admin")
    if settings != project.settings:
        save_table_layout(project.folder, settings.source)
    project = Project(project.folder)
    sources = [file_source(path, name, project.settings) for path, name in files.items()]
    # The judge waits until its cost has been seen.
    account = run(project, sources, judge=False, progress=progress_bar())
    _finish(account, wording.rows_account(account))


def _finish(account: Account, lines: list[str]) -> None:
    st.session_state["imported"] = account, lines
    st.session_state["upload round"] = uuid4().hex  # a new uploader lets go of the raw files
    st.switch_page(st.Page(lambda: None, title="Import", url_path="import"))  # known by its path


def _result(project: Project, account: Account, lines: list[str]) -> None:
    (st.warning if account.fault else st.success)("  \n".join(map(plain, lines)))
    if account.fault:
        st.error(plain(account.fault))
    _rejections(account.first_rejected, account.rejected, "imported")
    with st.container(horizontal=True):
        next_step("See the overview", OVERVIEW)
        if account.pending or project.base_version is None:
            label = (
                f"Judge {counted(account.pending, 'conversation')}"
                if account.pending
                else "Connect a judge"
            )
            next_step(label, "connect")


def _rejections(rows: list[Rejected], count: int, name: str) -> None:
    if rows:
        with st.expander(f"{counted(count, 'row')} cannot be read", icon=":material/warning:"):
            listed = ((row.file, row.line or "", row.cause) for row in rows[:LISTED_REJECTIONS])
            show_table(["File", ">Row", "Cause"], listed, f"rejected rows {name}")


def _show(c: Conversation, settings: Settings) -> None:
    when = start_in_words(c.started_at, settings.zone)
    fields = {"id": c.id, "user": c.user_id, "agent": c.agent, "model": c.model, "task": c.task_id}
    known = [*fields.items(), *c.tags.items(), *c.outcomes.items()]
    about = muted(when, *(field(name, value) for name, value in known if value is not None))
    rest = len(c.messages) - MESSAGES_SHOWN
    more = muted(rest > 0 and f"And {counted(rest, 'more message')}.")
    st.html(tag("div", about, transcript.chat(c.messages[:MESSAGES_SHOWN]), more, css="chat"))
