"""Applies a model's corrections to what the encoder makes of a sentence."""

from functools import lru_cache
from itertools import chain

from tlink.document import Sentence
from tlink.parser.adapting.head import Head, spans_in
from tlink.parser.adapting.news import is_plain_news
from tlink.parser.adapting.words import OUTSIDE, event_words, time_words
from tlink.parser.bundled.encoder import EncoderOutput, Floats
from tlink.parser.times.own_words import OwnWords
from tlink.protocols.corrections import Corrections


class Corrector:
    """A model's heads for events and times, either of which may be None, and its time words."""

    def __init__(self, events: Head | None, times: Head | None, own_words: OwnWords | None) -> None:
        self._events, self._times, self.own_words = events, times, own_words

    @property
    def has_heads(self) -> bool:
        return bool(self._events or self._times)

    def for_text(self, text: str) -> "Corrector":
        """Without the heads that spare plain news, if this is such a text."""
        heads = self._events, self._times
        if not (any(head and head.spares_news for head in heads) and is_plain_news(text)):
            return self
        events, times = (None if head and head.spares_news else head for head in heads)
        return Corrector(events, times, self.own_words)

    def events(self, sentence: Sentence, reading: EncoderOutput) -> list[range] | None:
        """The words of each event, or None if the encoder's own stand."""
        head = self._events
        return spans_in(head.chances(event_words(sentence, reading))) if head else None

    def times(
        self, sentence: Sentence, reading: EncoderOutput, bundled: list[range]
    ) -> list[range]:
        """The user's own time words; the bundled times; and the head's, where there is room."""
        found = self.own_words.find(sentence.words) if self.own_words else []
        if not (found or self._times):
            return bundled
        learnt = spans_in(self._times.chances(time_words(sentence, reading))) if self._times else []
        # "At 14:05 on 3 May" stays whole, though a user's phrase may be a part of it.
        found = [own for own in found if not any(set(own) < set(words) for words in bundled)]
        for others in (bundled, learnt):
            taken = set(chain.from_iterable(found))
            found += [words for words in others if taken.isdisjoint(words)]
        return sorted(found, key=lambda words: words.start)

    def chances(self, sentence: Sentence, reading: EncoderOutput) -> tuple[Floats, Floats]:
        """For each word, the chance that it is in an event; and in a time that the bundled parser
        has missed."""
        events = (self._events or _BLANK).chances(event_words(sentence, reading))
        times = (self._times or _BLANK).chances(time_words(sentence, reading))
        return 1 - events[:, OUTSIDE], 1 - times[:, OUTSIDE]


_BLANK = Head.blank()


@lru_cache(maxsize=8)
def corrector_of(corrections: Corrections) -> Corrector:
    """Loads a model's corrections. Raises `InputError` if the weights are not those of a head."""
    events, times = (
        Head.from_bytes(weights) if weights else None
        for weights in (corrections.events, corrections.times)
    )
    own_words = OwnWords(corrections.time_words) if corrections.time_words else None
    return Corrector(events, times, own_words)
