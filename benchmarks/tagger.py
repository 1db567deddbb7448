"""The CRF tagger, trained on TempEval-3's Gold set and tested on Platinum."""

import time

from benchmarks.audit import GOLD, PLATINUM, RememberingParser
from tlink.cli.output import print_table
from tlink.document.unmarked import unmarked
from tlink.formats.corpora.verdicts import read_scores
from tlink.formats.corpus import read_corpus
from tlink.formats.notes import Notes
from tlink.parser.crf.experiments import run_experiments
from tlink.parser.crf.training import train_tagger
from tlink.parser.parser import Parser
from tlink.protocols.items import Kind
from training.corpora import DATA

SCORES = DATA / "crowd" / "main" / "M1-events-scores.csv.zip"
# Of all twenty, only these can be chosen: the crowd agrees best with Gold's experts at 0.6.
THRESHOLDS = (0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)


def strict_f1(expected, found, kind):
    truth, guess = (
        {(d.id, m.start, m.end) for d in documents for m in getattr(d, kind)}
        for documents in (expected, found)
    )
    return 2 * len(truth & guess) / (len(truth) + len(guess))


def main():
    gold, platinum = read_corpus(GOLD).documents, read_corpus([PLATINUM]).documents
    started = time.process_time()
    parser = RememberingParser([*gold, *platinum])
    tagger = train_tagger(gold, parser)
    seconds = time.process_time() - started
    found = Parser(tagger=tagger).parse([unmarked(document) for document in platinum])
    verdicts = read_scores(SCORES, Kind.EVENTS, [*gold, *platinum], Notes())
    results = run_experiments(gold, platinum, verdicts, parser, THRESHOLDS)
    crowd = f"crowd at {results.train_threshold} -> crowd at {results.test_threshold}"
    print_table(
        ["On Platinum", "ClearTK", "Measured"],
        [
            ("Event F1, experts -> experts", 0.788, results.expert_expert),
            (f"Event F1, {crowd}", 0.830, results.chosen),
            ("Event F1, experts -> crowd, best threshold", None, max(results.expert_crowd)),
            ("Event F1, crowd -> experts, best threshold", None, max(results.crowd_expert)),
            (
                "Event F1 of the full tagger, in the parser",
                0.788,
                strict_f1(platinum, found, "events"),
            ),
            ("Strict time F1 of the same", None, strict_f1(platinum, found, "times")),
            ("Processor seconds to parse and train", None, seconds),
        ],
    )


if __name__ == "__main__":
    main()
