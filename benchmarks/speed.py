"""The whole job, files to a merged timeline, beside spaCy's parse of the same text in the same run.

Each system runs in a process of its own, pinned to its cores, and warmed on other documents. The
best of the rounds counts. On a busy machine only processor time means anything, and it cannot show
what a second core gains.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import TLINK, run
from benchmarks.genres import documents_in, pool_files
from benchmarks.news import articles, count_words
from benchmarks.tables import print_header, print_row

SPACY = Path(__file__).parents[1] / "build" / "peers" / "spacy"
WARM_UP_EVERY = 100
ARCHIVE = 2452

# Each defines run(inputs). They are scripts because spaCy lives in another environment.
SYSTEMS = {
    "tlink": """
import tempfile
from tlink.api import annotate_to
def run(paths):
    with tempfile.TemporaryDirectory() as folder:
        written = annotate_to(f"{folder}/timeline.csv", paths)
    assert written.timeline.entries and not written.failures
""",
    "spaCy": """
import spacy
pipeline = spacy.load("en_core_web_sm")
def run(texts):
    assert sum(map(len, pipeline.pipe(texts, batch_size=8)))
""",
}
TIMER = """
import json, os, sys, time, warnings
warnings.simplefilter("ignore")
clocks = lambda: (time.perf_counter(), sum(os.times()[:4]))
warm_up, inputs = json.load(sys.stdin)
run(warm_up)
began = clocks()
run(inputs)
print(*(now - then for now, then in zip(clocks(), began)))
"""


def spacy_python() -> Path:
    if not SPACY.exists():
        packages = ["python=3.11", "spacy", "spacy-model-en_core_web_sm", "click"]
        installer = shutil.which("micromamba") or "conda"
        command = [installer, "create", "-qy", "-p", SPACY, "-c", "conda-forge", *packages]
        subprocess.run(command, check=True)
    return SPACY / "bin" / "python"


def pinned(cores: int) -> dict:
    """Arguments for `subprocess` that keep a process on that many cores, with its best BLAS."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    environment["OMP_NUM_THREADS"] = "1"
    return {"env": environment, "preexec_fn": lambda: os.sched_setaffinity(0, chosen)}


def seconds_of(system: str, inputs: list[list[str]], cores: int) -> tuple[float, ...]:
    """By the clock, and of processor time. `inputs` are those for warming up, and the timed."""
    python = spacy_python() if system == "spaCy" else sys.executable
    command, work = [python, "-c", SYSTEMS[system] + TIMER], json.dumps(inputs)
    printed = subprocess.check_output(command, input=work, text=True, **pinned(cores))
    return tuple(map(float, printed.split()))


def against_spacy(options: argparse.Namespace) -> None:
    warm_up = pool_files(WARM_UP_EVERY, first=1)
    timed = [path for path in pool_files(options.every) if path not in warm_up]
    paths = [list(map(str, some)) for some in (warm_up, timed)]
    documents = [documents_in(some) for some in (warm_up, timed)]
    texts = [[document.text for document in some] for some in documents]
    setups = {
        "tlink, one core": ("tlink", paths, 1),
        "spaCy `en_core_web_sm`, one core": ("spaCy", texts, 1),
        "tlink, two cores": ("tlink", paths, 2),
    }
    rounds = [[seconds_of(*setup) for setup in setups.values()] for _ in range(options.rounds)]
    one, spacy, two = best = list(map(min, zip(*rounds, strict=True)))
    words = count_words(documents[1])
    print(f"\n{len(timed):,} files, {words:,} words.\n")
    print_header("", "Words a second", "Words a second of processor time")
    for name, clocks in zip(setups, best, strict=True):
        print_row(name, *(f"{words / seconds:,.0f}" for seconds in clocks))
    print_row("tlink against spaCy", f"{spacy[0] / one[0]:.2f}", f"{spacy[1] / one[1]:.2f}")
    print_row("Two cores against one", f"{one[0] / two[0]:.2f}", "–")


def print_costs(commands: dict[str, list], rounds: int) -> None:
    print()
    print_header("Command", "Seconds", "Of processor time", "Peak MB")
    for name, arguments in commands.items():
        best = min(run(TLINK, *arguments) for _ in range(rounds))
        print_row(name, f"{best.seconds:.2f}", f"{best.cpu_seconds:.2f}", f"{best.megabytes:.0f}")


def from_cold(options: argparse.Namespace) -> None:
    article = min(articles(200), key=lambda document: abs(len(document.text) - 4000))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"{article.date}.txt")).write_text(article.text, "utf-8")
        name = f"`tlink annotate`, an article of {count_words([article])} words"
        print_costs({"`tlink --help`": ["--help"], name: ["annotate", path]}, rounds=5)


def second_run(options: argparse.Namespace) -> None:
    """News, of which there is enough. The cache saves annotating it again, but not merging it."""
    added, *news = articles(ARCHIVE // options.every + 1)
    with tempfile.TemporaryDirectory() as folder:
        (texts := Path(folder, "news")).mkdir()
        command = ["annotate", texts, "--cache", f"{folder}/cache", "--out", f"{folder}/all.csv"]
        for name, some in ((f"{len(news):,} articles", news), ("Again, with one more", [added])):
            for each in some:
                (texts / f"{each.date} {each.id}.txt").write_text(each.text, "utf-8")
            print_costs({name: command}, rounds=1)


def main() -> None:
    parts = {"spacy": against_spacy, "cold": from_cold, "second-run": second_run}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--part", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--every", type=int, default=1, help="take one file in so many")
    options = parser.parse_args()
    for part in options.part:
        parts[part](options)


if __name__ == "__main__":
    main()
