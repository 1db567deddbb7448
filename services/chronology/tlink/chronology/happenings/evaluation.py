"""Scores the grouping of a corpus's events against its happenings."""

from collections.abc import Iterable, Sequence

from tlink.chronology.happenings.finding import likely_clusters, sure_clusters
from tlink.chronology.happenings.scorer import Scored, bundled_scorer
from tlink.chronology.happenings.scores import conll_f1, pair_scores
from tlink.chronology.happenings.tellings import Tellings, telling_of
from tlink.document.model import Document, Span
from tlink.protocols.happenings import HappeningScores


def score_happenings(documents: Iterable[Document]) -> HappeningScores:
    """The documents were annotated with their own events, which name their `happening`."""
    tellings, gold = event_tellings(documents)
    return score_pairs(tellings, gold, bundled_scorer().score(tellings))


def event_tellings(documents: Iterable[Document]) -> tuple[Tellings, list[str]]:
    """A telling for each event, and the name of its happening. One without is the only mention."""
    tellings, gold = Tellings(), []
    for number, document in enumerate(documents):
        events, own = {Span(event.start, event.end): event for event in document.events}, []
        phrases = {each.events[0]: each.phrase for each in document.statements if each.events}
        for signature in document.signatures:
            if event := events.pop(signature.word, None):
                own.append(telling_of(document, number, signature, event.status, event.when))
                own[-1].phrase = phrases.get(event.id, own[-1].phrase)
                gold.append(event.happening or f"{number} {event.id}")
        tellings.add(document, own)
    return tellings, gold


def score_pairs(tellings: Tellings, gold: Sequence[str], scored: Scored) -> HappeningScores:
    likely = likely_clusters(tellings, scored).names()
    sure = sure_clusters(tellings, scored).names()
    scores = conll_f1(gold, likely), conll_f1(gold, sure), *pair_scores(gold, sure)
    return HappeningScores(len(gold), *scores)
