"""How few labels each strategy needs, on TempEval-2's and TempEval-2007's training sets.

Five folds by document and ten seeds. Takes a few minutes.
"""

import argparse
from pathlib import Path

import numpy as np

from tlink.api import open_parser
from tlink.api.simulation import simulate_corpus
from tlink.cli.output import print_table
from tlink.formats.corpus import read_corpus
from tlink.reports.curves import save_curves
from training.corpora import DATA, tempeval2_test_names


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seeds", type=int, default=10)
    options.add_argument("--preset", default="default")
    options.add_argument("--plot", type=Path)
    given = options.parse_args()

    sets = [DATA / "tempeval2" / "train", DATA / "tempeval1" / "train"]
    documents = read_corpus(sets, exclude=tempeval2_test_names()).documents
    result = simulate_corpus(documents, open_parser(), seeds=given.seeds, preset=given.preset)
    if given.plot:
        save_curves(result, given.plot)

    full, paper, random = result.full, result.no_level_0, result.curves["random"]
    for name, curve in result.curves.items():
        print(f"{name:12}", *(f"{p.labels / full.labels:.0%}: {p.accuracy:.3f} " for p in curve))
    print(
        f"\n{result.tested} pairs. All labels: {full.accuracy:.3f} ({full.low:.3f}-{full.high:.3f})"
    )
    print(
        f"No Level 0, {paper.labels / full.labels:.0%} of the labels: "
        f"{paper.accuracy:.3f} ({paper.low:.3f}-{paper.high:.3f})\n"
    )
    # The default's last point falls between two of random's.
    lead = min(
        point.accuracy
        - np.interp(point.labels, [p.labels for p in random], [p.accuracy for p in random])
        for point in result.curves["default"]
    )
    rows = [["Default less random at its worst, points", f"{100 * lead:+.2f}"]]
    for name, share in result.needed.items():
        needed = "not reached" if share is None else f"{share:.0%}"
        rows.append([f"Labels to come within a point: {name}", needed])
    print_table(["Figure", "Measured"], rows)


if __name__ == "__main__":
    main()
