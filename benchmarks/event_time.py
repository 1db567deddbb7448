"""Exact accuracy of events' dates on TimeBank-EventTime (Reimers, Dehghani and Gurevych 2016).

Its labels are a day, a window that holds the day ("after A before B"), or the first and last day of
something that lasted. tlink gives one period for all three, so a period is exact if its two ends
are the label's outer ends. With --development, scores TimeBank-Dense's development documents.
"""

import argparse
import re
from collections import Counter
from dataclasses import replace

from tlink.api import Annotator
from tlink.cli.output import print_table
from tlink.formats.corpora.timeml import read_timeml
from training.corpora import DATA

_DAY = r"\d{4}-\d\d-\d\d"
Ends = tuple[str | None, str | None]


def outer_ends(label: str) -> Ends:
    """The earliest and the latest day that a label names, with None for an open side."""
    begin, _, end = label.removeprefix("beginPoint=").partition("endPoint=")
    first = re.match(rf"(?:after)?({_DAY})", begin)
    last = re.search(rf"(?:^|before)({_DAY})$", end or begin)
    return first and first[1], last and last[1]


def kind_of(label: str) -> str:
    if re.fullmatch(_DAY, label):
        return "One known day"
    return "Several days" if "Point" in label else "One day in a window"


def main(development: bool = False) -> None:
    part = DATA / "timebank-dense" / ("dev" if development else "test")
    names = sorted(path.stem for path in part.glob("*.tml"))
    experts = [read_timeml(DATA / "tempeval3" / "timebank" / f"{name}.tml") for name in names]
    given = (replace(each, times=[], times_given=False, links=[]) for each in experts)
    whens = {
        (document.id, event.id): event.when
        for document in Annotator().annotate_all(given)
        for event in document.events
    }
    counts: Counter[tuple[str, str]] = Counter()
    for line in (DATA / "event-time" / "event-times_normalized.tab").read_text().splitlines():
        name, _, _, _, event, _, _, label = line.split("\t")
        if name in names:
            when = whens.get((name, event))
            is_exact = when is not None and (when.start, when.end) == outer_ends(label)
            for kind in (kind_of(label), "All"):
                counts.update({(kind, "events"): 1, (kind, "dated"): when is not None})
                counts[kind, "exact"] += is_exact
    rows = [
        [kind, total, counts[kind, "dated"] / total, counts[kind, "exact"] / total]
        for (kind, column), total in sorted(counts.items())
        if column == "events"
    ]
    print_table(["", "events", "dated", "exact"], rows)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
