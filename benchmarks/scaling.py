"""Whether ten times the input takes each command at most twelve times as long, and in what memory.

The text is silver news, the only corpus with enough of it, as many documents and as one long one.
Start-up would flatter the ratio, so the time on a few sentences is also taken off both sides.
Memory is that of the command, and not of the server that it may call.
"""

import argparse

from benchmarks.commands import Run
from benchmarks.matrix.features import Feature, chosen_features, feature_option
from benchmarks.matrix.sample import Sample, temporary_server
from benchmarks.matrix.texts import book, warm_up_text
from benchmarks.news import articles, count_words
from benchmarks.tables import print_header, print_row

TARGET = 12
FLAT = 1.5  # the caches of words and trees are still filling on the smaller input
_NOISE_SECONDS = 0.1


def best_run(feature: Feature, sample: Sample) -> Run:
    """Short runs are repeated, since their noise would be multiplied by ten."""
    first = sample.run(feature.command)
    return min(first, sample.run(feature.command)) if first.seconds < 2 else first


def marked(ratio: float, limit: float) -> str:
    return f"**{ratio:.1f}**" if ratio > limit else f"{ratio:.1f}"


def print_growth(feature: Feature, samples: list[Sample], *, streams: bool, clock: str) -> None:
    runs = [best_run(feature, sample) for sample in samples]
    start_up, small, large = (getattr(each, clock) for each in runs)
    is_clear = small - start_up > _NOISE_SECONDS
    less, more = (each.megabytes for each in runs[1:])
    print_row(
        feature.name,
        *(f"{seconds:.2f}" for seconds in (start_up, small, large)),
        marked(large / small, TARGET),
        marked((large - start_up) / (small - start_up), TARGET) if is_clear else "–",
        f"{less:.0f}",
        f"**{more:.0f}**" if streams and more > FLAT * less else f"{more:.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    feature_option(parser)
    parser.add_argument("--shape", choices=["documents", "book"], help="(default: both)")
    parser.add_argument("--articles", type=int, default=1200, help="in the larger input")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    clock = "cpu_seconds" if options.cpu else "seconds"
    # By length, so that every tenth article is a tenth of the text.
    news = sorted(articles(options.articles), key=lambda document: len(document.text))
    with temporary_server() as server:
        for shape in [options.shape] if options.shape else ["documents", "book"]:
            is_book = shape == "book"
            inputs = [[book(part)] if is_book else part for part in (news[5::10], news)]
            samples = [Sample(warm_up_text(), 30, server)]
            for share, documents in zip((0.1, 1), inputs, strict=True):
                samples.append(Sample(documents, round(35 * share * options.articles), server))
            small, large = (f"{count_words(documents):,}" for documents in inputs)
            what = "One document" if is_book else f"{len(inputs[0]):,} and {len(news):,} documents"
            judged = " and ".join(f"{sample.judgment_count:,}" for sample in samples[1:])
            print(f"\n**{what}**: {small} and {large} words", end="")
            print(".\n" if is_book else f", or {judged} judgments.\n")
            print_header("", "Start-up, s", "Once", "Ten times", "Ratio", "Net", "MB", "Ten times")
            for feature in chosen_features(options.feature):
                if feature.reads_a_book or not is_book:
                    streams = feature.streams and not is_book
                    print_growth(feature, samples, streams=streams, clock=clock)
    print(f"\nIn bold: over {TARGET} times the time or, where it can stream, {FLAT} the memory.")


if __name__ == "__main__":
    main()
