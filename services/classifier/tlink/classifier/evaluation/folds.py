"""Cross-validation by document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tlink.batching.parsing import Progress, no_progress
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.graph import GraphOutcome
from tlink.classifier.evaluation.relations import LinkOutcome
from tlink.classifier.evaluation.runs import EvaluationRun, run_model
from tlink.classifier.examples import Example
from tlink.classifier.training import document_folds, fit_model
from tlink.document import Document
from tlink.document.links import GRAPH_KINDS
from tlink.formats.corpora.merge import document_name, fingerprint, plain_words
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import InputError


def cross_validate(
    parsed: Sequence[Document],
    examples: Sequence[Example],
    options: TrainingOptions,
    folds: int,
    seed: int = 0,
    progress: Progress = no_progress,
    known: Iterable[str] = (),
) -> EvaluationRun:
    """Each document's outcomes, in order, from a model of the examples outside its fold.

    The examples may come from further corpora, whose copies of a fold's documents are left out.
    `known` are the fingerprints of those corpora's sentences.
    """
    if len(parsed) < folds:
        raise InputError(f"{folds} folds need as many documents with links, not {len(parsed)}")
    fold_of = document_folds([document.id for document in parsed], folds, seed)
    copies = _Copies(examples, {document.id for document in parsed}, set(known))
    outcomes: list[LinkOutcome] = []
    graph: list[GraphOutcome] = []
    kinds = [kind for kind in GRAPH_KINDS if any(example.kind is kind for example in examples)]
    for fold in range(folds):
        progress("cross-validating", fold / folds)
        held_out = [document for document, own in zip(parsed, fold_of, strict=True) if own == fold]
        unwanted = {copy for document in held_out for copy in (document.id, *copies.of(document))}
        kept = [example for example in examples if example.document not in unwanted]
        model = fit_model(kept, options, name=f"fold-{fold}", parser="")
        run = run_model(held_out, Classifier(model), kinds)
        outcomes += run.outcomes
        graph += run.graph
    places = {id(document): place for place, document in enumerate(parsed)}
    outcomes.sort(key=lambda outcome: places[id(outcome.document)])
    graph.sort(key=lambda outcome: (outcome.kind, places[id(outcome.document)]))
    return EvaluationRun(f"{options.preset} preset, {folds} folds", [], outcomes, graph)


class _Copies:
    """Finds a scored document among the others that the examples come from.

    The bundled model keeps no text, and does not say which document a known sentence is from. So a
    renamed copy is told by its examples' events and times, which stand in those sentences.
    """

    def __init__(self, examples: Sequence[Example], scored: set[str], known: set[str]) -> None:
        self._known = known
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_time: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for example in examples:
            if example.document not in scored:
                self._by_name[document_name(example.document)].add(example.document)
                event = _letters(example.event)
                self._by_time[_letters(example.time)].add((event, example.document))

    def of(self, document: Document) -> set[str]:
        """Its namesakes and, for each known sentence, the fitting documents that fit the most."""
        namesakes = self._by_name.get(document_name(document.id), set())
        texts = (document.text[sentence.start : sentence.end] for sentence in document.sentences)
        fitting = [self._fitting(text) for text in texts if fingerprint(text) in self._known]
        fits = Counter(other for others in fitting for other in others)
        names = {document_name(document.id)}
        for others in filter(namesakes.isdisjoint, fitting):
            most = max(map(fits.__getitem__, others), default=0)
            names.update(document_name(other) for other in others if fits[other] == most)
        return {other for name in names for other in self._by_name.get(name, ())}

    def _fitting(self, sentence: str) -> set[str]:
        letters = _letters(sentence)
        examples = (each for time, own in self._by_time.items() if time in letters for each in own)
        return {document for event, document in examples if event in letters}


def _letters(text: str) -> str:
    return "".join(plain_words(text))
