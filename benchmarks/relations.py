"""Relations by cross-validation and on the test sets, and Platinum's events and times.

Relations are scored given the corpus's spans, with tlink's own time values.
"""

import argparse
import time
from dataclasses import replace

from benchmarks.news import articles
from tlink.batching.parsing import parse_all
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.folds import cross_validate
from tlink.classifier.evaluation.intervals import Interval
from tlink.classifier.evaluation.relations import score_relations
from tlink.classifier.evaluation.runs import EvaluationRun, evaluate, run_model, summarise
from tlink.classifier.examples import examples_of
from tlink.classifier.presets import preset_for
from tlink.classifier.training import fit_model
from tlink.cli.output import print_table
from tlink.document import Document
from tlink.formats.corpus import read_corpus
from tlink.parser.parser import Parser
from tlink.protocols.classifier import TrainingOptions
from tlink.reports.score_tables import verdict
from training.classifier.data import corpus, undated
from training.corpora import DATA

DEFAULT, PAPER = TrainingOptions(), TrainingOptions("paper")
HEADER = ["", "pairs", "right", "coarse accuracy", "macro F1", "calibration", "always OVERLAP"]


def percent(score: float | None, interval: Interval | None) -> str:
    assert score is not None and interval is not None
    return f"{100 * score:.1f} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"


def row(name: str, run: EvaluationRun) -> list[object]:
    assert not run.trained_on, f"{run.model} has seen {run.trained_on}"
    s = score_relations(run.outcomes)
    accuracy = percent(s.coarse_accuracy, s.coarse_accuracy_interval)
    f1, right = percent(s.macro_f1, s.macro_f1_interval), round(s.count * s.coarse_accuracy)
    overlap = s.by_label["OVERLAP"].count / s.count
    return [name, s.count, right, accuracy, f1, s.calibration_error, f"{100 * overlap:.1f}"]


def within_a_sentence(run: EvaluationRun) -> EvaluationRun:
    return run._replace(outcomes=[o for o in run.outcomes if o.prediction.level is not None])


def coarse(document: Document) -> Document:
    return replace(document, links=[replace(k, relation=k.relation.coarse) for k in document.links])


def cross_validation(parser: Parser, training: list[Document]) -> None:
    def run(parsed: list[Document], options: TrainingOptions) -> EvaluationRun:
        parsed = list(map(coarse, parsed))
        examples = examples_of(preset_for(options).kernel, parsed)
        return within_a_sentence(cross_validate(parsed, examples, options, 5))

    dateless = parse_all(undated(d for d in corpus("tempeval2/train") if d.links), parser)
    default, paper = run(training, DEFAULT), run(training, PAPER)
    runs = {"default": default, "default, no dates": run(dateless, DEFAULT), "paper": paper}
    print("Five folds by document of TempEval-2's training set, with coarse labels")
    print_table(HEADER, [row(*named) for named in runs.items()])
    print(verdict("default", summarise(len(training), default, paper).against), end="\n\n")


def test_sets(parser: Parser, training: list[Document]) -> None:
    bundled, examples = Classifier.load(), examples_of(preset_for(PAPER).kernel, training)
    paper = Classifier(fit_model(examples, PAPER, name="paper", parser=parser.model))
    test = corpus("tempeval2/test")
    platinum = read_corpus([DATA / "tempeval3" / "platinum"]).documents
    parsed = parse_all(test, parser)
    scores, outcomes = evaluate(platinum, parser, bundled, own_values=True)
    on_platinum = EvaluationRun(scores.model, scores.trained_on, outcomes)
    runs = {
        "TempEval-2, paper preset": run_model(parsed, paper),
        "TempEval-2, bundled": run_model(parsed, bundled),
        "TempEval-2, bundled, no dates": run_model(parse_all(undated(test), parser), bundled),
        "Platinum, bundled": on_platinum,
        "Platinum, within a sentence": within_a_sentence(on_platinum),
    }
    print(f"Test sets: {bundled.info.id} with {parser.model}")
    print_table(HEADER, [row(*named) for named in runs.items()])
    print()
    events, times = scores.events, scores.times
    print_table(
        ["Platinum, from raw text", "F1"],
        [
            ["events", percent(events.f1, events.f1_interval)],
            ["times, strict", percent(times.strict_f1, times.strict_f1_interval)],
            ["times, relaxed", percent(times.relaxed_f1, times.relaxed_f1_interval)],
            ["time values", percent(times.value_f1, times.value_f1_interval)],
        ],
    )


def speed(parser: Parser) -> None:
    parsed, started = parse_all(articles(150), parser), time.process_time()
    classifier, loaded = Classifier.load(), time.process_time()
    pairs = sum(len(classifier.classify([document])[0].links) for document in parsed)
    each = (time.process_time() - loaded) / pairs
    print(f"Loading takes {loaded - started:.2f} s, and a pair {1e6 * each:.0f} µs.\n")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--no-test", action="store_true", help="leave the test sets alone")
    arguments, parser = options.parse_args(), Parser()
    training = parse_all(
        [document for document in corpus("tempeval2/train") if document.links], parser
    )
    speed(parser)
    cross_validation(parser, training)
    if not arguments.no_test:
        test_sets(parser, training)


if __name__ == "__main__":
    main()
