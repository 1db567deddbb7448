"""What a few labels teach, about conventions that the bundled parser does not follow.

python -m benchmarks.adapting [documents] [selection] [dates]

The domains:

- Case reports and incident reports, whole, in which a language model marked the happenings that a
  chronology lists. Scores are on the one text in eight whose labels no bundled model has learnt.
- ECB+, whose experts mark news in their own way: half its training topics' texts, scored on the
  development topics. The features' scales were chosen on all of these.
"""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from benchmarks.tables import print_header, print_row
from tlink.api.sentence_simulation import simulate_mentions
from tlink.chronology.stage import Dates, place_events
from tlink.classifier.evaluation.mentions import score_events, score_times
from tlink.classifier.evaluation.raw import judged_part, score_dates
from tlink.document import Document, Event
from tlink.document.model import Basis, Span, Statement, When
from tlink.document.ranges import iso_day
from tlink.document.unmarked import raw_text
from tlink.formats.corpus import read_corpus
from tlink.parser.parser import Parser
from tlink.protocols.corrections import EVENTS, TIMES, Corrections
from tlink.protocols.labels import teaching
from training.chronology.labels import Label, Labelled, read_labels
from training.corpora import DATA, is_development

ECB_TRAINING = (1, 3, 4, 6, 7, 8, 9, 10, 11, 13, 14, 16, 19, 20, 22, *range(24, 34))
ECB_DEVELOPMENT = (2, 5, 12, 18, 21, 23, 34, 35)
DRAWS = 3
Domain = tuple[list[Document], list[Document]]
parser = Parser()


def print_table(header: list[str], rows: Sequence[Sequence[object]]) -> None:
    print_header(*header)
    for row in rows:
        print_row(*row)


def pool_and_test(genre: str) -> Domain:
    documents = list(map(happenings, read_labels(genre)))
    return (
        [each for each in documents if not is_development(each.id)][::2],
        [each for each in documents if is_development(each.id)],
    )


def happenings(text: Labelled) -> Document:
    spans = sorted({(label.start, label.end) for label in text.labels})
    events = [Event(f"e{n}", a, b, text.text[a:b]) for n, (a, b) in enumerate(spans, 1)]
    return Document(text.name, text.text, text.date, events=events, events_given=True)


def domains() -> dict[str, Domain]:
    def ecb(topics: Sequence[int]) -> list[Document]:
        folders = (DATA / "ecb-plus" / "topics" / str(topic) for topic in topics)
        return [replace(each, sentences=[]) for each in read_corpus(folders).documents[::2]]

    return {
        "Case reports, happenings": pool_and_test("clinical"),
        "Incident reports, happenings": pool_and_test("incident"),
        "ECB+": (ecb(ECB_TRAINING), ecb(ECB_DEVELOPMENT)),
    }


def learnt(documents: Sequence[Document]) -> Corrections:
    marked = {part: teaching(documents, part, is_asked=True) for part in (EVENTS, TIMES)}
    events, times = (
        parser.learn(own, part).weights if own else b"" for part, own in marked.items()
    )
    return Corrections("benchmark", events, times)


def f1(test: Sequence[Document], corrections: Corrections) -> tuple[float, float | None]:
    """Of events, and of times (relaxed), found in the raw text."""
    found = parser.adapted(corrections).parse(list(map(raw_text, test)), all_trees=False)
    pairs = [(judged_part(a, a), judged_part(b, a)) for a, b in zip(test, found, strict=True)]
    events, times = score_events(pairs), score_times(pairs)
    return 100 * events.f1 if events else 0, times and 100 * times.relaxed_f1


def ten_documents() -> None:
    news = read_corpus([DATA / "tempeval3" / "platinum"]).documents
    news_events, news_times = f1(news, Corrections())
    rows = []
    for name, (pool, test) in domains().items():
        started = time.process_time()
        models = [learnt(Random(seed).sample(pool, 10)) for seed in range(DRAWS)]
        seconds = (time.process_time() - started) / DRAWS
        (none, times), (every, _) = f1(test, Corrections()), f1(test, learnt(pool))
        own, on_news = ([f1(each, model) for model in models] for each in (test, news))
        ten = fmean(events for events, _ in own)
        changes = [
            times and fmean(t or 0 for _, t in own) - times,
            fmean(events for events, _ in on_news) - news_events,
            fmean(t or 0 for _, t in on_news) - (news_times or 0),
        ]
        scores = [f"{score:.1f}" for score in (none, ten, every)]
        rows.append(
            [name, len(pool), *scores, f"{(ten - none) / (every - none):.0%}"]
            + ["" if change is None else f"{change:+.1f}" for change in changes]
            + [f"{seconds:.1f}"]
        )
    header = ["Domain", "Documents", "Bundled", "Ten", "All", "Gap closed"]
    print_table([*header, "Times", "News events", "News times", "Seconds for ten"], rows)


def selection() -> None:
    rows = []
    for name, (pool, test) in domains().items():
        run = simulate_mentions(pool, parser, EVENTS, test=test, seeds=DRAWS)
        chosen, drawn = run.curves["default"], run.curves["random"]
        reached = next(point for point in chosen if point.accuracy >= run.full.accuracy)
        scores = [curve[step].accuracy for step in (2, 4, 7) for curve in (chosen, drawn)]
        pairs = [
            f"{100 * a:.1f} / {100 * b:.1f}" for a, b in zip(scores[::2], scores[1::2], strict=True)
        ]
        whole = f"{100 * run.full.accuracy:.1f}"
        rows.append(
            [name, run.full.labels, *pairs, whole, f"{reached.labels / run.full.labels:.0%}"]
        )
    print_table(["Domain", "Words", "10%", "20%", "50%", "All", "Selection reaches it at"], rows)


def reviewed(text: Labelled) -> Document:
    """As a reviewer would leave it who wants only the key entries."""
    whole = Span(0, len(text.text))
    statements = [
        Statement("", Span(label.start, label.end), whole, label.status, _when(label))
        for label in text.labels
        if label.is_key
    ]
    return Document(text.name, text.text, text.date, statements=statements, judged=[whole])


def _when(label: Label) -> When:
    first, last = (second // 86_400 for second in label.period[:2])
    if label.period.is_relative:
        return When("", day=first, end_day=last, basis=Basis.REVIEWED)
    start, end = (iso_day(day) if 0 < day < 10**6 else None for day in (first, last))
    clocks = [side.partition("T")[2] or None for side in label.when.split("..")]
    return When("", start, end, clocks[0], clocks[-1], basis=Basis.REVIEWED)


def dates() -> None:
    """The network learnt from the ten documents, but not from those that are scored."""
    rows = []
    for genre in ("clinical", "incident", "history"):
        texts = read_labels(genre)
        test = [reviewed(each) for each in texts if is_development(each.name)]
        ten = [reviewed(each) for each in texts if not is_development(each.name)][:10]
        parsed, tested = (
            parser.parse(list(map(raw_text, some)), vectors=True) for some in (ten, test)
        )
        row: list[object] = [genre, len(test)]
        for weights in (b"", Dates().learn(ten, parsed).weights):
            placed = [place_events(each, Corrections(dates=weights)) for each in tested]
            scores = score_dates(list(zip(test, placed, strict=True)))
            assert scores and scores.listing_f1 is not None
            row += [f"{100 * scores.listing_f1:.1f}", f"{100 * scores.accuracy:.1f}"]
        rows.append(row)
    print_table(
        ["Genre", "Documents", "Listing F1", "Dates", "Listing F1, adapted", "Dates, adapted"], rows
    )


if __name__ == "__main__":
    measures = {"documents": ten_documents, "selection": selection, "dates": dates}
    for wanted in sys.argv[1:] or measures:
        measures[wanted]()
