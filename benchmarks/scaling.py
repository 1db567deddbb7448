"""How much longer each command takes on ten times the input, and in what memory.

The text is from every genre of the pool, as many documents and as one long one.
Each command runs on a hundredth, a tenth and all of it. Start-up flatters the ratio of the last two
times, so "net" is the ratio of the two increases, in which it cancels: linear growth gives 10.
Those that train may grow faster, since a Gram matrix is quadratic. Memory is that of the command,
and not of the server that it may call. That of one which streams documents should stay about flat.
"""

import argparse

from benchmarks.commands import Run, temporary_server
from benchmarks.matrix.features import Feature, chosen_features, feature_option
from benchmarks.matrix.sample import Sample
from benchmarks.matrix.texts import book, dated_pool
from benchmarks.news import count_words
from benchmarks.tables import print_header, print_row
from tests.processes import Server
from tlink.document import Document

_NOISE_SECONDS = 0.1
_UNITS_A_DOCUMENT = 100  # which makes a tenth of the judgments about as many as Inel & Aroyo had


def part_of(pool: list[Document], every: int, server: Server, *, is_book: bool) -> Sample:
    """Documents are taken in order of length, so that a tenth of them is a tenth of the text."""
    part = sorted(pool, key=lambda document: len(document.text))[every // 2 :: every]
    return Sample([book(part)] if is_book else part, _UNITS_A_DOCUMENT * len(part), server)


def best_run(feature: Feature, sample: Sample) -> Run:
    """Short runs are repeated, since their noise would be multiplied by ten."""
    first = sample.run(feature.command)
    return min(first, sample.run(feature.command)) if first.seconds < 2 else first


def print_growth(feature: Feature, samples: list[Sample], clock: str) -> None:
    samples[0].run(feature.command)  # a worker loads what it needs on first use
    runs = [best_run(feature, sample) for sample in samples]
    least, small, large = (getattr(each, clock) for each in runs)
    is_clear = small - least > _NOISE_SECONDS
    less, more = (each.megabytes for each in runs[1:])
    print_row(
        f"{feature.name} (streams)" if feature.streams else feature.name,
        *(f"{seconds:.2f}" for seconds in (least, small, large)),
        f"{large / small:.1f}",
        f"{(large - small) / (small - least):.1f}" if is_clear else "–",
        f"{less:.0f}",
        f"{more:.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    feature_option(parser)
    parser.add_argument("--shape", choices=["documents", "book"], help="(default: both)")
    parser.add_argument("--every", type=int, default=2, help="of the pool's files, one in so many")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    clock = "cpu_seconds" if options.cpu else "seconds"
    pool = dated_pool(options.every)
    with temporary_server() as server:
        for shape in [options.shape] if options.shape else ["documents", "book"]:
            is_book = shape == "book"
            samples = [part_of(pool, every, server, is_book=is_book) for every in (100, 10, 1)]
            what = "One document" if is_book else f"{len(pool):,} documents"
            judged = "" if is_book else f", or {samples[-1].units:,} units for the crowd"
            print(f"\n**{what}**: {count_words(pool):,} words{judged}.\n")
            print_header("", "1/100, s", "1/10, s", "All, s", "Ratio", "Net", "1/10, MB", "All, MB")
            for feature in chosen_features(options.feature):
                if feature.reads_a_book or not is_book:
                    print_growth(feature, samples, clock)


if __name__ == "__main__":
    main()
