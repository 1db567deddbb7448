"""Scores the grouping of a corpus's events against its happenings."""

from collections.abc import Iterable

from tlink.chronology.happenings.finding import likely_clusters, lots, parts_of, sure_clusters
from tlink.chronology.happenings.profiling import profile_of
from tlink.chronology.happenings.scorer import bundled_scorer
from tlink.chronology.happenings.scores import conll_f1, pair_scores
from tlink.chronology.happenings.telling import Telling, telling_of
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import Tokenizer
from tlink.document.model import Document, Span
from tlink.protocols.happenings import HappeningScores


def score_happenings(documents: Iterable[Document]) -> HappeningScores:
    """The documents were annotated with their own events, which name their `happening`."""
    tellings, gold = event_tellings(documents)
    habits = tellings.habits()
    likely, sure = ({place: place for place in range(len(gold))} for _ in range(2))
    scored = bundled_scorer().score(tellings)
    for lot in lots(tellings, scored, parts_of(tellings, scored)):
        likely |= likely_clusters(lot).names()
        sure |= sure_clusters(lot, habits).names()
    groups = list(sure.values())
    f1s = conll_f1(gold, list(likely.values())), conll_f1(gold, groups)
    return HappeningScores(len(gold), *f1s, *pair_scores(gold, groups))


def event_tellings(documents: Iterable[Document]) -> tuple[Tellings, list[str]]:
    """A telling for each event, and the name of its happening. One without is the only mention."""
    tellings, tokenizer, gold = Tellings(), Tokenizer(), []
    for number, document in enumerate(documents):
        events = {Span(event.start, event.end): event for event in document.events}
        own: list[Telling] = []
        phrases = {each.events[0]: each.phrase for each in document.statements if each.events}
        for signature in document.signatures:
            if event := events.pop(signature.word, None):
                telling = telling_of(document, signature, event.status)
                telling.date_by(event.when)
                telling.phrase, telling.mention = phrases.get(event.id, telling.phrase), len(own)
                own.append(telling)
                gold.append(event.happening or f"{number} {event.id}")
        tellings.add(number, profile_of(document.text, own, tokenizer))
    return tellings, gold
