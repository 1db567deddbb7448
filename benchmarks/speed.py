"""The whole job, text to links, beside spaCy and Stanza on the same news in the same run.

Each system runs in a process of its own, pinned to its cores, warmed on other articles, and timed
by the clock on articles that it has not yet read. The best of the rounds counts.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import TLINK, run
from benchmarks.news import articles, count_words
from tlink.cli.output import print_table
from tlink.document import Document
from training.stanza_models import stanza_models

ROOT = Path(__file__).parents[1]
SPACY = ROOT / "build" / "peers" / "spacy"
WARM_UP_ARTICLES = 10

# Each defines run(articles). They are scripts because spaCy lives in another environment.
SYSTEMS = {
    "tlink": """
import datetime
from tlink.api import Annotator
from tlink.document import Document
annotator = Annotator()
def run(articles):
    documents = (Document("a", text, datetime.date.fromisoformat(date)) for text, date in articles)
    assert sum(len(result.links) for result in annotator.annotate_all(documents))
""",
    "spaCy": """
import spacy
pipeline = spacy.load("en_core_web_sm")
def run(articles):
    assert sum(map(len, pipeline.pipe((text for text, _ in articles), batch_size=32)))
""",
    "Stanza": """
import os, stanza
pipeline = stanza.Pipeline("en", dir=os.environ["STANZA_RESOURCES_DIR"], download_method=None,
    processors="tokenize,mwt,pos,lemma,depparse", logging_level="ERROR", pos_batch_size=32,
    depparse_batch_size=400)
def run(articles):
    assert pipeline.bulk_process([text for text, _ in articles])
""",
}
TIMER = """
import json, sys, time
warm_up, articles = json.load(sys.stdin)
run(warm_up)
began = time.perf_counter()
run(articles)
print(time.perf_counter() - began)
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
    environment |= {"OMP_NUM_THREADS": "1", "STANZA_RESOURCES_DIR": str(stanza_models("full"))}
    return {"env": environment, "preexec_fn": lambda: os.sched_setaffinity(0, chosen)}


def words_a_second(system: str, news: list[Document], cores: int = 1) -> float:
    python = spacy_python() if system == "spaCy" else sys.executable
    texts = [(d.text, str(d.date)) for d in news]
    work = json.dumps([texts[:WARM_UP_ARTICLES], texts[WARM_UP_ARTICLES:]])
    command = [python, "-c", SYSTEMS[system] + TIMER]
    seconds = subprocess.check_output(command, input=work, text=True, **pinned(cores))
    return count_words(news[WARM_UP_ARTICLES:]) / float(seconds)


def against_peers(news: list[Document], rounds: int) -> None:
    runs = {
        "tlink, one core": ("tlink", news[:610]),
        "tlink, two cores": ("tlink", news[:610], 2),
        "spaCy en_core_web_sm, one core": ("spaCy", news[:610]),
    }
    speeds = dict.fromkeys(runs, 0.0)
    for _ in range(rounds):
        speeds = {name: max(speeds[name], words_a_second(*setup)) for name, setup in runs.items()}
    speeds["Stanza's parse, one core"] = words_a_second("Stanza", news[:30])
    print_table(["system", "words a second"], [[name, round(s)] for name, s in speeds.items()])
    one, two, spacy, stanza = speeds.values()
    ratios = [
        ["spaCy", one / spacy, 2.0],
        ["Stanza", one / stanza, 20.0],
        ["cores", two / one, 1.8],
    ]
    print_table(["ratio", "measured", "target"], ratios)


def from_cold(news: list[Document], folder: Path) -> None:
    article = min(news, key=lambda document: abs(len(document.text) - 4000))
    (path := folder / "article.txt").write_text(article.text, "utf-8")
    commands = {
        "--help": (["--help"], "0.2 s"),
        f"annotate, {count_words([article])} words": (["annotate", path], "1.5 s, 500 MB"),
    }
    rows = []
    for name, (arguments, target) in commands.items():
        best = min(run(TLINK, *arguments) for _ in range(5))
        rows.append([name, best.seconds, round(best.megabytes), target])
    print_table(["tlink", "seconds", "peak MB", "target"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--rounds", type=int, default=3)
    rounds = options.parse_args().rounds
    news = articles(2452)
    random.Random(0).shuffle(news)
    against_peers(news, rounds)
    with tempfile.TemporaryDirectory() as folder:
        from_cold(news, Path(folder))


if __name__ == "__main__":
    main()
