"""An archive of 2,452 news articles on the page: what it costs to open, filter and correct.

The articles are saved as plain text, dated by their names. Needs Chromium and its driver.
"""

import argparse
import gc
import random
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from selenium import webdriver

from tlink import api
from tlink.cli.output import print_table
from tlink.formats.corpora.timeml import read_timeml
from training.corpora import DATA

EARLIER_DECISIONS = 1000
# Each is timed until the frame that shows its result has been drawn.
_AFTER_PAINT = "requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));"
_OPEN = f"""const [done] = arguments, start = 0;
    (function wait() {{
      if (!document.body.matches(".ready")) return setTimeout(wait, 5);
      {_AFTER_PAINT}
    }})();"""
_FILTER = f"""const [id, value, done] = arguments, start = performance.now();
    const box = document.getElementById(id);
    box[box.type === "checkbox" ? "checked" : "value"] = value;
    box.dispatchEvent(new Event(box.matches("select, [type=checkbox]") ? "change" : "input"));
    {_AFTER_PAINT}"""
_CORRECT = f"""const [request, done] = arguments, start = performance.now();
    decide(request).then(() => {{ {_AFTER_PAINT} }});"""
_FILTERS = [
    *(("q", text) for text in ("e", "el", "election", "the", '"prime minister" said', "s*", "")),
    *(("from", "2005"), ("to", "2006-11"), ("from", "2006-11-20"), ("from", ""), ("to", "")),
    *(("who", "Bush"), ("who", ""), ("status", "planned"), ("status", "")),
    *(("conflicts", True), ("conflicts", False), ("key", True), ("key", False)),
]


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in ("headless", "no-sandbox", "disable-gpu", "window-size=1280,800"):
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    service = webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    return webdriver.Chrome(options, service)


def timed(work: Callable[[], float]) -> tuple[float, float]:
    """The milliseconds that the page reports, and those of processor time that the work took.

    The latter add up every thread of the browser and the server, so other load hardly sways them.
    """

    def used() -> dict[int, float]:
        seconds = {}
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                seconds[process.pid] = sum(process.cpu_times()[:2])
        return seconds

    before, start = used(), time.process_time()
    on_the_clock = work()
    server = time.process_time() - start
    browser = sum(seconds - before.get(pid, 0) for pid, seconds in used().items())
    return on_the_clock, 1000 * (server + browser)


def reading(browser: webdriver.Chrome, name: str, url: str) -> list[list[object]]:
    """Milliseconds to open the page, and to apply each filter."""
    openings = []
    for _ in range(3):
        browser.get("about:blank")
        openings.append(timed(lambda: browser.get(url) or browser.execute_async_script(_OPEN)))
    if not browser.find_elements("css selector", "#list li"):
        raise RuntimeError("the page shows no entries")
    filters = [timed(partial(browser.execute_async_script, _FILTER, *each)) for each in _FILTERS]
    return [summary(f"Opening the {name} page", openings), summary("  filtering", filters)]


def correcting(browser: webdriver.Chrome, review: api.Review, name: str) -> list[object]:
    """Moves ten documents by a year, and ten entries, each with all that rests on it."""
    timeline, chance, times = review.timeline, random.Random(name), []
    dated = [each for each in timeline.entries if each.when and each.when.start and each.when.end]
    for number, entry in enumerate(chance.sample(dated, 20)):
        day = "2011-03-03"
        about = {"entry": entry.id} if number % 2 else {"document": entry.mentions[0].document}
        action = "date" if number % 2 else "document-date"
        request = {"action": action, "when": {"start": day, "end": day}, **about}
        times.append(timed(partial(browser.execute_async_script, _CORRECT, request)))
    return summary(name, times)


def summary(name: str, times: list[tuple[float, float]]) -> list[object]:
    return [name, *(round(of(some)) for some in zip(*times, strict=True) for of in (median, max))]


def measure(review: api.Review, page: Path) -> list[list[object]]:
    timeline = review.timeline
    timeline.save(page)
    size = page.stat().st_size / 1e6
    print(f"{len(timeline.sources):,} documents, {len(timeline.entries):,} entries, {size:.0f} MB")
    with chromium() as browser, review.serving() as link:
        gc.freeze()  # as the command does
        rows = [*reading(browser, "saved", page.as_uri()), *reading(browser, "served", link)]
        rows.append(correcting(browser, review, "  correcting"))
        entries = review.timeline.entries
        for entry in random.Random(0).sample(entries, min(EARLIER_DECISIONS, len(entries))):
            review.decide("accept", entry)
        name = f"  correcting, after {EARLIER_DECISIONS:,} decisions"
        return [*rows, correcting(browser, review, name)]


def main(every: int = 1) -> None:
    with TemporaryDirectory() as scratch:
        archive = Path(scratch, "archive")
        archive.mkdir()
        for path in sorted((DATA / "tempeval3" / "silver").glob("*.tml"))[::every]:
            document = read_timeml(path)
            (archive / f"{document.id}.txt").write_text(document.text, encoding="utf-8")
        start = time.process_time()
        review = api.open_review(archive, review=Path(scratch, "review.jsonl"))
        print(f"Annotating and merging took {time.process_time() - start:.0f} s of processor time")
        columns = ["ms", "median", "slowest", "processor time: median", "most"]
        print_table(columns, measure(review, Path(scratch, "timeline.html")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="use only every Nth article")
    main(parser.parse_args().every)
