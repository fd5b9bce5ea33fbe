"""Times reading alone, and a whole `chatgauge run`, with the same conversations in each format.

uv run python -m benchmarks.format_speed SET.jsonl [--size SIZE] [--only FILE…] [--keep FOLDER]

Each conversation is cut down to what every format can hold: questions and answers by turns.
One intent is given, so that the fixed cost of discovering them does not hide the formats'.
"""

import argparse
import gzip
import json
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.pipeline_speed import stored, time_run, write_lines
from benchmarks.varied import varied
from tests.ingest.documents import exporters
from tests.ingest.documents.loading import read_files
from tests.ingest.documents.records import asks, says
from tests.ingest.documents.stories import Call, Story, Turn

ONE_INTENT = "[intents.any]\n"
SQL_SOURCE = '[source]\nurl = "sqlite:///{}"\nquery = "SELECT * FROM messages"\n'


def exchanges(chat):
    """Start, question and answer. The first question and the last answer may be empty."""
    said = [m for m in chat["messages"] if m["role"] in ("user", "assistant") and m["content"]]
    runs = ["\n".join(m["content"] for m in run) for _, run in groupby(said, lambda m: m["role"])]
    runs = [""] * (said[0]["role"] != "user") + runs + [""]
    start = datetime.fromisoformat(chat["started_at"])
    for n in range(0, len(runs) - 1, 2):
        yield start + timedelta(seconds=10 * n), runs[n], runs[n + 1]


def story_of(chat):
    turns, history = [], []
    for start, question, answer in exchanges(chat):
        if question and answer:
            id_, new = f"{chat['id']}t{len(turns)}", [asks(question), says(answer)]
            call = Call(f"{id_}c", history, *new, start, start + timedelta(seconds=2))
            turns, history = [*turns, Turn(id_, [call])], history + new
    return Story(chat["id"], chat["user_id"], 4, turns)


def openai_chat(story):
    yield {"conversation_id": story.id, "messages": story.messages}


def otlp(export, story):
    yield {"resourceSpans": [{"scopeSpans": [{"spans": list(export(story))}]}]}


def message_rows(story):
    [chat] = exporters.canonical(story)
    for message in chat["messages"][1:]:
        about = {"conversation_id": story.id, "user_id": story.user, "sent_at": message["at"]}
        yield about | {"sender": message["role"], "text": message["content"]}


def transcript_rows(story):
    text = "\n".join(f"Customer: {turn.question}\nBot: {turn.answer}" for turn in story.turns)
    about = {"conversation_id": story.id, "user_id": story.user}
    yield about | {"started_at": story.calls[0].start.isoformat(), "transcript": text}


def write_sqlite(path, rows):
    table = pl.DataFrame(rows)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE messages ({', '.join(table.columns)})")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?)", table.iter_rows())
        for column in ("conversation_id", "sent_at"):
            database.execute(f"CREATE INDEX by_{column} ON messages ({column})")


def write_gzipped(path, records):
    write_lines(path, records)
    path.write_bytes(gzip.compress(path.read_bytes(), 6))


WRITERS = {
    ".jsonl": write_lines,
    ".gz": write_gzipped,
    ".json": lambda path, records: path.write_text(json.dumps(list(records), indent=2)),
    ".csv": lambda path, rows: pl.DataFrame(rows).write_csv(path),
    ".parquet": lambda path, rows: pl.DataFrame(rows).write_parquet(path),
    ".xlsx": lambda path, rows: pl.DataFrame(rows).write_excel(path),
    ".sqlite": write_sqlite,
}
FILES = {
    "canonical.jsonl": exporters.canonical,
    "canonical.jsonl.gz": exporters.canonical,
    "openai-chat.jsonl": openai_chat,
    "sharegpt.json": exporters.sharegpt,
    "openai-log.jsonl": exporters.chat_log,
    "openai-responses.jsonl": exporters.responses,
    "anthropic-log.jsonl": exporters.anthropic,
    "langfuse.jsonl": exporters.langfuse,
    "langsmith.jsonl": exporters.langsmith,
    "opentelemetry.jsonl": partial(otlp, exporters.genai),
    "openinference.jsonl": partial(otlp, exporters.openinference),
    "intercom.jsonl": exporters.intercom,
    "zendesk.jsonl": exporters.zendesk,
    "ada.jsonl": exporters.ada,
    "messages.csv": message_rows,
    "transcripts.csv": transcript_rows,
    "messages.parquet": message_rows,
    "messages.xlsx": message_rows,
    "messages.sqlite": message_rows,
}


def time_reading(path, stories):
    started = time.process_time()
    reading = read_files([path])
    each = (time.process_time() - started) / len(stories)
    asked = sum(m["role"] == "user" for chat in reading.chats for m in chat.messages)
    turns = sum(len(story.turns) for story in stories)
    print(f"  reading alone: {each * 1e3:.2f} CPU-ms each; {asked:,} of {turns:,} questions")


def time_format(path, stories, project):
    WRITERS[path.suffix](path, (record for one in stories for record in FILES[path.name](one)))
    is_sql = path.suffix == ".sqlite"
    project.mkdir()
    (project / "chatgauge.toml").write_text(ONE_INTENT + SQL_SOURCE.format(path) * is_sql)
    name = f"{path.name}, {path.stat().st_size / 1e6:.1f} MB"
    time_run(name, len(stories), project, *([] if is_sql else [path]))
    assert stored(project) == len(stories)
    if not is_sql:
        time_reading(path, stories)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("like", type=Path)
    parser.add_argument("--size", type=int, default=2_000)
    parser.add_argument("--only", nargs="+", choices=FILES, default=FILES, metavar="FILE")
    parser.add_argument("--keep", type=Path, help="a folder to leave the files in")
    options = parser.parse_args()
    chats = map(json.loads, varied(options.like, range(options.size)))
    stories = [story for story in map(story_of, chats) if story.turns]
    with TemporaryDirectory() as scratch:
        (folder := Path(options.keep or scratch).resolve()).mkdir(parents=True, exist_ok=True)
        for name in options.only:
            time_format(folder / name, stories, Path(scratch, f"project of {name}"))


if __name__ == "__main__":
    main()
