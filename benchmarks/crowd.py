"""Crowd scoring as whole commands: beside the `crowdtruth` package, and the paper's Figure 4.

The package gets an environment of its own under build/, with the pandas that it was written for.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.commands import TLINK, Run, run
from training.corpora import DATA

CROWD = DATA / "crowd"
PEER_SCRIPT = """
import json, sys
import crowdtruth
from crowdtruth.configuration import DefaultConfig

class Config(DefaultConfig):
    inputColumns = ["gold", "event1", "event2", "text"]
    outputColumns = ["response"]
    customPlatformColumns = ["!amt_annotation_ids", "orig_id", "!amt_worker_ids", "start", "end"]
    open_ended_task = False
    annotation_vector = ["before", "after"]

data, config = crowdtruth.load(file=sys.argv[1], config=Config())
print(json.dumps(crowdtruth.run(data, config)["workers"]["wqs"].to_dict()))
"""


def crowd(*arguments: object, repeats: int = 1) -> Run:
    """The median run."""
    runs = sorted(
        run(TLINK, "crowd", *arguments, "--format", "json", keep_output=True)
        for _ in range(repeats)
    )
    return runs[repeats // 2]


def peer_python() -> Path:
    folder = Path(__file__).parents[1] / "build" / "crowdtruth"
    if not list(folder.glob("lib/*/site-packages/crowdtruth")):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        packages = ["crowdtruth==2.1", "pandas==1.5.3", "numpy<2", "setuptools<80"]
        subprocess.run([folder / "bin" / "pip", "install", "-q", *packages], check=True)
    return folder / "bin" / "python"


def against_package() -> None:
    snow = CROWD / "snow-temp" / "temp.standardized.csv"
    theirs = run(peer_python(), "-c", PEER_SCRIPT, snow, keep_output=True)
    ours = crowd("score", snow, "--labels", "before,after", repeats=5)
    expected = json.loads(theirs.output)
    gap = max(abs(w["quality"] - expected[w["id"]]) for w in json.loads(ours.output)["workers"])
    print(f"snow-temp: tlink {ours}; crowdtruth {theirs}")
    ratio = theirs.seconds / ours.seconds
    print(f"  {ratio:.0f} times as fast; worker qualities differ by {gap:.0e}")


def figure_4() -> None:
    result = crowd(
        *("workers", CROWD / "pilots" / "P8-events.csv", "--answer", "selectedtags_desc"),
        *("--candidates", "all_possible_pgsm_events"),
        *("--experts", CROWD / "experts" / "TE3-Platinum_events.csv"),
    )
    curve = json.loads(result.output)
    runs = curve["runs"] * len(curve["points"])
    print(f"Figure 4, {runs:,} runs: {result}; enough workers: {curve['enough']}")


def main() -> None:
    against_package()
    figure_4()


if __name__ == "__main__":
    main()
