"""Simulates the selection of sentences on a corpus, with the parser's correction as the learner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tlink.active.sentence_simulation import SentenceLab, simulate_sentences
from tlink.active.simulation import Rows, Simulation, Split, folds_by_document
from tlink.batching.parsing import Progress, no_progress
from tlink.document import Document
from tlink.formats.corpora.merge import fingerprint
from tlink.formats.notes import Notes
from tlink.parser.adapting.fitting import LabelledSentence, fit_head
from tlink.parser.adapting.head import Head
from tlink.parser.adapting.words import OUTSIDE
from tlink.parser.parser import Parser
from tlink.protocols.labels import teaching
from tlink.runtime.errors import InputError

_FEWEST_SENTENCES = 10


@dataclass(frozen=True)
class _Fitted:
    head: Head
    sentences: Sequence[LabelledSentence]

    def chances(self, row: int) -> list[float]:
        return list((1 - self.head.chances(self.sentences[row].words)[:, OUTSIDE]).tolist())

    def tally(self, rows: Rows) -> tuple[int, int, int]:
        right, found, wanted = np.sum([self.sentences[row].tally(self.head) for row in rows], 0)
        return int(right), int(found), int(wanted)


def simulate_mentions(
    documents: Sequence[Document],
    parser: Parser,
    task: str,
    *,
    test: Sequence[Document] | None = None,
    folds: int = 5,
    seeds: int = 5,
    strategies: Sequence[str] = ("default", "random"),
    notes: Notes | None = None,
    progress: Progress = no_progress,
) -> Simulation:
    """Simulates buying the labels of sentences' events or times.

    Scores on `test`, or else by cross-validation. Times are those that the bundled ones miss.
    """
    notes = notes or Notes()

    def labelled(some: Sequence[Document], role: str) -> list[LabelledSentence]:
        sentences, left_out = parser.labelled_sentences(teaching(some, task, is_asked=True), task)
        notes.skip("sentences past the most that are learnt from", left_out)
        if len(sentences) < _FEWEST_SENTENCES:
            needed = f"{_FEWEST_SENTENCES} sentences with their {task} marked"
            raise InputError(f"a simulation needs {needed}; the {role} has {len(sentences)}")
        return sentences

    held_out = [] if test is None else labelled(test, "test corpus")
    tested = {fingerprint(sentence.text) for sentence in held_out}
    given = labelled(documents, "corpus")
    pool = [sentence for sentence in given if fingerprint(sentence.text) not in tested]
    if not pool:
        raise InputError("every sentence is in the test corpus too; leave `test` out to use folds")
    notes.skip("sentences that the test corpus holds too", len(given) - len(pool))
    sentences = pool + held_out
    lab = SentenceLab(
        [sentence.spelled for sentence in sentences],
        lambda rows: _Fitted(fit_head([sentences[row] for row in rows]), sentences),
    )
    apart = [Split(np.arange(len(pool)), np.arange(len(pool), len(sentences)))]
    return simulate_sentences(
        lab,
        task,
        strategies,
        lambda seed: apart if held_out else folds_by_document(sentences, folds, seed),
        seeds,
        lambda done: progress("simulating", done),
    )
