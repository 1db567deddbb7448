"""Date links, event links and the whole graph: their scores on the test sets, and their cost."""

import datetime
import time
from collections.abc import Callable

from tlink import api
from tlink.chronology.bounds import with_bounds
from tlink.chronology.graph import consistent_graph
from tlink.chronology.stage import place_events
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.graph import GraphScores
from tlink.cli.output import print_table
from tlink.document import Document
from tlink.document.links import ALL_KINDS
from tlink.parser.parser import Parser
from training.corpora import DATA

TEMPEVAL3, MATRES = DATA / "tempeval3", DATA / "matres"


def row(name: str, scores: GraphScores | None) -> list[object]:
    assert scores is not None
    accuracies = scores.accuracy, scores.coarse_accuracy
    return [name, scores.count, *accuracies, scores.f1, scores.calibration_error]


def scores() -> None:
    tempeval2, platinum = (
        api.evaluate(DATA / "tempeval2/test"),
        api.evaluate(TEMPEVAL3 / "platinum"),
    )
    test = MATRES / "platinum.txt", TEMPEVAL3 / "platinum"
    lists = MATRES / "timebank.txt", MATRES / "aquaint.txt"
    exclude = DATA / "tempeval2" / "test-documents.txt"
    trained = api.train(*lists, TEMPEVAL3 / "timebank", TEMPEVAL3 / "aquaint", exclude=exclude)
    rows = [
        row("TempEval-2, date links", tempeval2.date_links),
        row("TempEval-2, event links", tempeval2.event_links),
        row("Platinum, date links", platinum.date_links),
        row("Platinum, event links", platinum.event_links),
        row("MATRES, bundled model", api.evaluate(*test).event_links),
        row("MATRES, trained on it", api.evaluate(*test, model=trained).event_links),
    ]
    print_table(["", "pairs", "accuracy", "coarse", "F1", "calibration error"], rows)
    print(f"\nMATRES was trained in {trained.seconds:.0f} s on {trained.info.parts}")
    print("Raw Platinum:", platinum.awareness, platinum.events, platinum.times, sep="\n")


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def cost() -> None:
    """On the openings of documents of the pool, which are given a date so that it is linked."""
    paths = sorted((DATA / "chronologies" / "pool").glob("*/*.txt"))[::25]
    today = datetime.date(2025, 1, 1)
    documents = [Document(path.name, path.read_text("utf-8")[:12_000], today) for path in paths]
    parser, classifier = Parser(), Classifier.load()
    parsed = parser.parse(documents, vectors=True)
    linked = classifier.classify(parsed, ALL_KINDS)
    placed = list(map(place_events, linked))
    all_kinds = seconds(lambda: classifier.classify(parsed, ALL_KINDS))
    whole = all_kinds + seconds(lambda: parser.parse(documents, vectors=True))
    whole += seconds(lambda: list(map(place_events, linked)))
    graph = all_kinds - seconds(lambda: classifier.classify(parsed))
    graph += seconds(lambda: [with_bounds(consistent_graph(document)) for document in placed])
    print(f"\nThe graph adds {graph / (whole - graph):.1%} to the pipeline's processor time")


def main() -> None:
    scores()
    cost()


if __name__ == "__main__":
    main()
