"""A stored pool of pairs, which has a line for each document."""

import random
from collections.abc import Collection, Iterable, Iterator
from itertools import tee

import orjson

from tlink.active.candidates import Candidate, unpack
from tlink.batching.batches import batches
from tlink.document import Link, Relation
from tlink.pipeline import predict_links
from tlink.protocols.classifier import DocumentClassifier
from tlink.protocols.parser import DocumentParser
from tlink.protocols.questions import Question, labelled_documents
from tlink.protocols.tasks import Item, Span
from tlink.runtime.errors import InputError
from tlink.runtime.stopping import checkpoint

# The test set is drawn from documents with up to this many times its pairs, so that it is spread.
_TEST_SPREAD = 3


def hold_out(
    sizes: dict[str, int], test_pairs: int, share: float, seen: Collection[str], seed: int
) -> list[str]:
    """Random documents for the test set; those that the starting model has `seen` come last."""
    if len(sizes) < 2:
        raise InputError(
            "a campaign needs open event-time pairs in at least two documents, since it tests on "
            f"documents that it never trains on; this pool has them in {len(sizes)}"
        )
    total = sum(sizes.values())
    wanted = max(test_pairs, min(_TEST_SPREAD * test_pairs, share * total))
    shuffled = random.Random(seed).sample(sorted(sizes), len(sizes))
    chosen, pairs = [], 0
    for name in sorted(shuffled, key=lambda name: name in seen):
        if pairs >= (test_pairs if name in seen else wanted):
            break
        if pairs + sizes[name] <= total / 2:
            chosen.append(name)
            pairs += sizes[name]
    return chosen


def candidates_in(lines: Iterable[bytes]) -> Iterator[list[Candidate]]:
    return (list(unpack(orjson.loads(line))) for line in lines)


def questions_in(lines: Iterable[bytes], keys: Collection[str]) -> dict[str, Question]:
    wanted = set(keys)
    questions = (each.question for candidates in candidates_in(lines) for each in candidates)
    return {key: question for question in questions if (key := question.key) in wanted}


def item_of(question: Question) -> Item:
    event, time = (
        Span(mention.start - question.offset, mention.end - question.offset)
        for mention in (question.event, question.time)
    )
    return Item(question.key, question.sentence, question.date, event, time)


def predict(
    pool: Iterable[list[Candidate]], parser: DocumentParser, classifier: DocumentClassifier
) -> Iterator[list[tuple[Candidate, Link]]]:
    """Each document's candidates with the classifier's links.

    The sentences with pairs are parsed again each time. So no vectors are stored, and a campaign
    outlives a change of parser.
    """
    groups, copies = tee(sorted(each, key=lambda c: c.question.offset) for each in pool if each)
    extracts = (labelled_documents((c.question, Relation.VAGUE) for c in g)[0] for g in copies)
    for batch in batches(extracts):
        checkpoint()
        for extract, result in zip(batch, predict_links(parser, classifier, batch), strict=True):
            links = {(link.event, link.time): link for link in result.links}
            pairs = zip(next(groups), extract.links, strict=True)
            yield [
                (c, links[ids]) for c, link in pairs if (ids := (link.event, link.time)) in links
            ]
