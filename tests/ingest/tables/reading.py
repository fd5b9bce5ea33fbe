"""Writes small tables in each format, and reads them as a run would, up to the masking."""

import csv
import gzip
import io
from dataclasses import dataclass, field

import polars as pl
from xlsxwriter import Workbook

from pipeline.ingest.items import SetAside
from pipeline.ingest.sources import find_sources
from pipeline.ingest.stream import Unreadable, read_sources
from pipeline.model.conversation import Rejected
from pipeline.model.key import Key
from pipeline.model.progress import no_progress
from pipeline.model.settings import parse_settings

FORMATS = ["csv", "tsv", "csv.gz", "xlsx", "parquet", "jsonl"]


@dataclass
class Read:
    chats: dict = field(default_factory=dict)
    rejected: list = field(default_factory=list)
    set_aside: list = field(default_factory=list)
    fault: str = ""

    def said(self, id_):
        return [
            ("human" if message.get("human") else message["role"], message["content"])
            for message in self.chats[id_].messages
        ]


def read(*paths, settings=""):
    result = Read()
    sources = find_sources(paths, parse_settings(settings))
    for item in read_sources(sources, Key(bytes(32)), lambda _: {}, no_progress):
        if isinstance(item, Rejected):
            result.rejected.append((item.line, item.cause))
        elif isinstance(item, SetAside):
            result.set_aside.append(item.what)
        elif isinstance(item, Unreadable):
            result.fault = item.cause
        else:
            result.chats[item.conversation.id] = item.conversation
    return result


def as_csv(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def save(folder, content, kind="csv", name="table"):
    """`content` is a file's text, or rows of which the first is the header."""
    path = folder / f"{name}.{kind}"
    if kind == "xlsx":
        with Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as workbook:
            for title, rows in (content if isinstance(content, dict) else {"A": content}).items():
                sheet = workbook.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
    elif kind in ("parquet", "jsonl") and not isinstance(content, str):
        frame = pl.DataFrame(content[1:], schema=content[0], orient="row")
        (frame.write_parquet if kind == "parquet" else frame.write_ndjson)(path)
    else:
        text = content if isinstance(content, str) else as_csv(content, ",\t"[kind == "tsv"])
        path.write_bytes(gzip.compress(text.encode()) if kind.endswith("gz") else text.encode())
    return path
