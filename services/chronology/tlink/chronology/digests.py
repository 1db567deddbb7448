"""All that the stage over a collection reads of one annotated document.

A digest depends on no other document, and so can be stored for the next run.
"""

from bisect import bisect_right
from collections.abc import Iterator
from hashlib import blake2b

from msgspec import Struct, msgpack, structs

from tlink.chronology.converting import Converter
from tlink.chronology.copies import copy_key
from tlink.chronology.entries import placing
from tlink.chronology.happenings.particulars import PRONOUNS
from tlink.chronology.happenings.profiling import Profile, profile_of
from tlink.chronology.happenings.signing import AGENT
from tlink.chronology.happenings.telling import Telling, telling_of
from tlink.chronology.happenings.words import Tokenizer
from tlink.chronology.mentions import event_mentions, message_mention
from tlink.document.model import Basis, Document, Signature, Status, When
from tlink.english.lexicon import OF_A_HAPPENING, REPORTING
from tlink.protocols.chronology import Mention, Section, TimelineOptions


class Digest(Struct, array_like=True):
    """A message's own mention is the first of its `mentions`, each of which has a `copy_key`.

    The `profile` has its tellings. `untimed_events` counts the events that nothing places.
    """

    mentions: list[Mention]
    copy_keys: list[tuple[int, bool]]
    profile: Profile
    untimed_events: int
    known_fingerprint: bytes = b""

    def fingerprint(self) -> bytes:
        """A hash of the profile. It is worked out once, and stored with it."""
        if not self.known_fingerprint:
            content = msgpack.encode(self.profile)
            self.known_fingerprint = blake2b(content, digest_size=16).digest()
        return self.known_fingerprint


class Digester:
    """`key` tells apart the options under which a document has another digest."""

    def __init__(self, options: TimelineOptions) -> None:
        self._converter, self._min_confidence = Converter(options), options.min_confidence
        self._tokenizer = Tokenizer()
        self.key = repr((options.min_confidence, options.origins, options.zone)).encode()

    def digest(self, document: Document) -> Digest:
        message = message_mention(document)
        mentions = [*([message] if message else []), *event_mentions(document)]
        keys, tellings = [], []
        starts = [signature.word.start for signature in document.signatures]
        for place, mention in enumerate(mentions):
            when, start = self._converter.convert(mention.statement), mention.statement.word.start
            section, label, _ = placing(mention, when, self._min_confidence)
            keys.append(copy_key(mention, when, label, is_message=mention is message))
            before = bisect_right(starts, start) if mention is not message else 0
            if before and start < (signature := document.signatures[before - 1]).word.end:
                telling = _telling(document, signature, mention, when, section is Section.DATED)
                telling.mention = place
                tellings += [telling, *_what_took_place(document, telling)]
        listed = {event for statement in document.statements for event in statement.events}
        tellings += _told_in_passing(document, listed)
        tellings.sort(key=lambda telling: telling.start)
        profile = profile_of(document.text, tellings, self._tokenizer)
        timed = listed.union(link.event for link in document.links)
        untimed = sum(event.when is None and event.id not in timed for event in document.events)
        return Digest(mentions, keys, profile, untimed)


def _telling(
    document: Document, signature: Signature, mention: Mention, when: When | None, is_sure: bool
) -> Telling:
    """A day that is both unsure and inferred is no reason to keep a mention apart."""
    statement = mention.statement
    if when and when.basis is Basis.CONTEXT:
        # The context of "denies paying" dates the denial, and not the payment.
        is_denied = statement.status is Status.DENIED
        when = when if (is_sure or when.start_time) and not is_denied else None
    telling = telling_of(document, signature, statement.status)
    telling.date_by(when)
    telling.is_sure, telling.time = is_sure, mention.time or ""
    telling.phrase = statement.phrase.partition(", according to ")[0].replace(telling.time, "")
    if telling.extent is None and mention.time:
        telling.unplaced = mention.value or mention.time
    return telling


def _what_took_place(document: Document, verb: Telling) -> list[Telling]:
    """The quake of "a quake struck", by which other documents tell it."""
    lemma, end = verb.lemma, verb.start + len(verb.words)
    if OF_A_HAPPENING.isdisjoint((lemma, lemma + document.text[end : end + len(" out")])):
        return []
    roles = dict(verb.arguments)
    noun, _, modifiers = roles.pop(AGENT, "").partition(" ")
    if not noun.islower() or noun in PRONOUNS:
        return []
    roles |= {"amod": modifiers} if modifiers else {}
    return [
        structs.replace(verb, lemma=noun, tag="NN", arguments=roles, words=noun, is_a_subject=True)
    ]


def _told_in_passing(document: Document, listed: set[str]) -> Iterator[Telling]:
    """The events that nothing dates. One may still confirm a happening, or deny it."""
    events = {event.start: event for event in document.events if event.id not in listed}
    for signature in document.signatures:
        event = events.get(signature.word.start)
        if event and (signature.lemma not in REPORTING or event.status is not Status.FACT):
            yield telling_of(document, signature, event.status)
