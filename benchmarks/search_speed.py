"""CPU time from a search to the first page of its list, over all of a project's dates."""

import argparse
import time
from pathlib import Path

from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.model.search import Query
from pipeline.project import Project
from pipeline.reports.listing import Listing
from pipeline.reports.view import View
from pipeline.store.search import catch_up
from pipeline.warehouse.queries.listing import Selection


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("searches", nargs="+")
    parser.add_argument("--where", type=Condition.parse, action="append", default=[])
    arguments = parser.parse_args()
    view = View(Project(arguments.project))
    catch_up(view.project.store)
    for text in arguments.searches:
        started = time.process_time()
        listing = Listing(view, Selection(Filters(), tuple(arguments.where)), Query(text))
        listing.passages(listing.rows(0, 20)["id"].to_list())
        print(f"{text}: {listing.count:,} found in {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
