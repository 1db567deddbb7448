"""A stored pool of event-time pairs, which keeps only the sentences that have any."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import tee

import orjson

from tlink.active.budget import Budget
from tlink.active.campaigns.stored_pool import Labels, Lines
from tlink.active.candidates import Candidate, unpack
from tlink.active.selection import select_among
from tlink.active.strategies import Strategy
from tlink.batching.batches import batches
from tlink.document import Document, Link, Relation
from tlink.pipeline import predict_links
from tlink.protocols.classifier import DocumentClassifier, ModelRegistry
from tlink.protocols.items import Item, ItemSpan
from tlink.protocols.parser import DocumentParser
from tlink.protocols.questions import Question, documents_of_answers
from tlink.runtime.stopping import checkpoint


@dataclass(frozen=True)
class PairPool:
    """The `StoredPool` of a campaign for relations. An item's id is its `Question.key`."""

    lines: Lines
    parser: DocumentParser
    models: ModelRegistry

    def items(self, keys: Collection[str]) -> dict[str, Item]:
        return {key: item_of(question) for key, question in self._questions(keys).items()}

    def sentences(self) -> Iterator[tuple[str, set[str]]]:
        for candidates in candidates_in(self.lines()):
            yield candidates[0].question.document, {each.question.sentence for each in candidates}

    def select(
        self,
        is_open: Callable[[str, str], bool],
        size: int,
        strategy: Strategy,
        model: str,
        seed: int,
    ) -> list[str]:
        pool = self._where(lambda q: strategy.allows(q.level) and is_open(q.document, q.key))
        if strategy.uses_uncertainty:
            predicted = _predict(pool, self.parser, self.models.classifier(model))
            pool = ([replace(c, confidence=link.confidence) for c, link in p] for p in predicted)
        picks = select_among(pool, Budget(pairs=size), strategy=strategy.name, seed=seed)
        return [pick.question.key for pick in picks.items]

    def predict(self, keys: Collection[str], model: str) -> Labels:
        wanted = set(keys)
        pool = self._where(lambda question: question.key in wanted)
        return {
            candidate.question.key: as_answer(link.relation)
            for predicted in _predict(pool, self.parser, self.models.classifier(model))
            for candidate, link in predicted
        }

    def documents(self, labels: Labels) -> list[Document]:
        questions = self._questions(labels)
        return documents_of_answers(
            (questions[key], Relation(each)) for key, each in labels.items()
        )

    def _questions(self, keys: Collection[str]) -> dict[str, Question]:
        wanted = set(keys)
        pool = self._where(lambda question: question.key in wanted)
        return {each.question.key: each.question for candidates in pool for each in candidates}

    def _where(self, test: Callable[[Question], bool]) -> Iterator[list[Candidate]]:
        for candidates in candidates_in(self.lines()):
            yield [each for each in candidates if test(each.question)]


def as_answer(relation: Relation) -> str:
    """What an annotator who believed this would answer."""
    return str(Relation.NOT_RELATED if relation is Relation.VAGUE else relation.coarse)


def candidates_in(lines: Iterable[bytes]) -> Iterator[list[Candidate]]:
    """The candidates of each stored line."""
    return (list(unpack(orjson.loads(line))) for line in lines)


def item_of(question: Question) -> Item:
    """The item that puts this question to annotators."""
    event, time = (
        ItemSpan(mention.start - question.offset, mention.end - question.offset)
        for mention in (question.event, question.time)
    )
    return Item(question.key, question.sentence, question.date, event, time)


def _predict(
    pool: Iterable[list[Candidate]], parser: DocumentParser, classifier: DocumentClassifier
) -> Iterator[list[tuple[Candidate, Link]]]:
    """Each document's candidates with the classifier's links.

    The sentences with pairs are parsed again each time. So no vectors are stored, and a campaign
    outlives a change of parser.
    """
    groups, copies = tee(sorted(each, key=lambda c: c.question.offset) for each in pool if each)
    extracts = (documents_of_answers((c.question, Relation.VAGUE) for c in g)[0] for g in copies)
    for batch in batches(extracts):
        checkpoint()
        for extract, result in zip(batch, predict_links(parser, classifier, batch), strict=True):
            links = {(link.event, link.time): link for link in result.links}
            pairs = zip(next(groups), extract.links, strict=True)
            yield [
                (c, links[ids]) for c, link in pairs if (ids := (link.event, link.time)) in links
            ]
