"""The pipeline's last stage: each event's status and place in time, and the statements."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from tlink.chronology.agreement import agreeing_links, agreeing_times
from tlink.chronology.bounds import with_bounds
from tlink.chronology.dating.corrected import CorrectedNetwork, Weights
from tlink.chronology.dating.dater import date_words
from tlink.chronology.dating.network import Network
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.when import Whens
from tlink.chronology.events import PlacedEvents
from tlink.chronology.graph import consistent_graph
from tlink.chronology.happenings.signing import sign
from tlink.chronology.statements import SentenceTeller
from tlink.chronology.who.telling import People
from tlink.document.model import ROOT, Document
from tlink.protocols.corrections import Corrections, Lesson
from tlink.runtime.errors import PreconditionError


@cache
def bundled_network() -> Network:
    return Network()


class Dates:
    """The `DateLearner`. The network is loaded on first use."""

    @property
    def name(self) -> str:
        return bundled_network().name

    def learn(self, labelled: Sequence[Document], parsed: Sequence[Document]) -> Lesson:
        from tlink.chronology.dating.learning import learn_dates

        return learn_dates(bundled_network(), labelled, parsed)


def place_events(document: Document, corrections: Corrections | None = None) -> Document:
    """The classified document with `events[].status`, `events[].when` and `statements`.

    It gains the events that the parser missed. Its links and its times' values are made to agree
    with the dates that were chosen.
    """
    network = bundled_network()
    if corrections and corrections.dates:
        network = CorrectedNetwork(network, Weights.from_bytes(corrections.dates))
    placed = replace(document, models=document.models | {"chronology": network.name})
    if not document.sentences:
        return placed
    if any(ROOT not in sentence.story for sentence in document.sentences):
        raise PreconditionError("events are dated from a parse with all its trees and vectors")

    story = Story(document)
    anchors, dated = date_words(story, network)
    whens, people = Whens(story, anchors), People(story)
    words = {index: list(some) for index, some in groupby(dated, lambda word: word.sentence)}
    events = PlacedEvents(story, whens, dated)
    placed.statements = []
    for index in sorted({*words, *anchors.by_sentence, *events.by_sentence}):
        own, drafts = anchors.by_sentence.get(index, []), []
        if own or index in words:
            drafts = SentenceTeller(story, whens, index, own).tell(words.get(index, []))
            events.join(index, drafts)
        people.add_to(index, drafts, events.by_sentence.get(index, []))
        placed.statements += [draft.statement for draft in drafts]
    placed.events = events.in_order()
    placed.times = agreeing_times(document.times, anchors)
    placed.links = agreeing_links(placed)
    placed.signatures = sign(story, placed)
    return with_bounds(consistent_graph(placed))
