"""An archive of 2,452 news articles as one page: what it costs to make, open and filter.

The articles are saved as plain text, dated by their names. Needs Chromium and its driver.
"""

import argparse
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from selenium import webdriver

from benchmarks.commands import TLINK, run
from tlink.cli.output import print_table
from tlink.formats.corpora.timeml import read_timeml
from training.corpora import DATA

# Each is timed until the frame that shows its result has been drawn.
_AFTER_PAINT = "requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));"
_OPEN = f"const [done] = arguments, start = 0; {_AFTER_PAINT}"
_FILTER = f"""const [id, value, done] = arguments, start = performance.now();
    const box = document.getElementById(id);
    box.value = value;
    box.dispatchEvent(new Event("input", {{bubbles: true}}));
    {_AFTER_PAINT}"""
_FILTERS = [
    *(("search", text) for text in ("e", "el", "election", '"prime minister" said', "")),
    *(("from", "2005"), ("to", "2006-11"), ("from", "2006-11-20"), ("from", ""), ("to", "")),
]


def annotate(*arguments: object) -> tuple[float, float]:
    """The seconds that the command takes: on the clock, and of processor time."""
    return run(TLINK, "annotate", *arguments)[:2]


def in_chromium(page: Path) -> tuple[float, list[float]]:
    """Milliseconds to open the page, and for each filter."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in ("headless", "no-sandbox", "disable-gpu", "window-size=1280,800"):
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    with webdriver.Chrome(options, service) as browser:
        browser.get(page.as_uri())
        opening = browser.execute_async_script(_OPEN)
        if not browser.find_elements("css selector", "#list li"):
            raise RuntimeError("the page shows no entries")
        return opening, [browser.execute_async_script(_FILTER, *each) for each in _FILTERS]


def main(every: int = 1) -> None:
    with TemporaryDirectory() as scratch:
        archive, page = Path(scratch, "archive"), Path(scratch, "timeline.html")
        archive.mkdir()
        for document in map(
            read_timeml, sorted((DATA / "tempeval3" / "silver").glob("*.tml"))[::every]
        ):
            (archive / f"{document.id}.txt").write_text(document.text, encoding="utf-8")
        links = annotate(archive, "--format", "json")
        first = annotate(archive, "--out", page)
        (archive / "new.txt").write_text("The dam opened in 1994.", encoding="utf-8")
        second = annotate(archive, "--out", page)
        opening, filters = in_chromium(page)
        rows = [
            ["Annotating to JSON Lines, s", links[0], ""],
            ["Making the page, s", first[0], ""],
            ["  times annotating, on the clock", first[0] / links[0], "at most 1.2"],
            ["  times annotating, in processor time", first[1] / links[1], "at most 1.2"],
            ["Making it again after adding a file, s", second[0], ""],
            ["Size, MB", page.stat().st_size / 1e6, ""],
            ["Opening, ms", round(opening), "at most 2000"],
            ["Filtering, median, ms", round(median(filters)), ""],
            ["Filtering, slowest, ms", round(max(filters)), "at most 200"],
        ]
    print_table(["", "measured", "target"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="use only every Nth article")
    main(parser.parse_args().every)
