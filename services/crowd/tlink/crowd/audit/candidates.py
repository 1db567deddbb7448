"""What the crowd is asked to tick: the experts' mentions, tools', and those that may be missing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tlink.crowd.audit.marked import EVENT, TIME, AuditedSentence
from tlink.crowd.audit.omissions import omissions
from tlink.crowd.audit.usage import usage
from tlink.document import Document
from tlink.document.doubt import WORTH_OFFERING, WordDoubts, best_first
from tlink.formats.corpora.alignment import Alignment
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.protocols.items import MAX_CANDIDATES, MAX_ITEM_CHARACTERS, Item, ItemSpan, Kind
from tlink.protocols.verdicts import item_id, trimmed
from tlink.runtime.errors import InputError

_POSSIBLE = 0.2
# Inel & Aroyo offer whatever is marked anywhere, so one slip makes every "in" a candidate.
_LEAST_RATE = 0.05


def candidate_items(
    sentences: Sequence[AuditedSentence], kind: Kind, systems: Sequence[Document]
) -> list[Item]:
    """An item for each sentence that has candidates, the most doubtful first.

    A sentence is the more doubtful the more omissions it is likely to have.

    Where nobody has marked any, it is so by how unsure the parser is of its words.
    """
    name = EVENT if kind is Kind.EVENTS else TIME
    spans: dict[AuditedSentence, set[tuple[int, int]]] = {sentence: set() for sentence in sentences}
    doubt: dict[AuditedSentence, float] = defaultdict(float)
    for sentence in sentences:
        for _, mention in (*sentence.marks[name], *sentence.found[name]):
            spans[sentence].add((mention.start, mention.end))
    for sentence, span in _from_systems(sentences, systems, kind):
        spans[sentence].add(span)
    for uses in usage(sentences, name, lemmas=True).values():
        for sentence, words in (
            uses.unmarked if len(uses.marked) >= _LEAST_RATE * uses.total else ()
        ):
            spans[sentence].add(sentence.span(words))
    unsure = []
    for sentence in sentences:
        own, document = sentence.sentence, sentence.document
        chances = own.event_chances if kind is Kind.EVENTS else own.time_chances
        unsure.append(WordDoubts.of(own.words, chances))
        if not (document.events if kind is Kind.EVENTS else document.times):
            found = {word for mark in sentence.found[name] for word in mark.words}
            likely = {word for word, chance in enumerate(chances) if chance >= WORTH_OFFERING}
            spans[sentence].update(sentence.span(range(w, w + 1)) for w in likely - found)
    is_marked = any(sentence.marks[name] for sentence in sentences)
    for score, (sentence, words) in omissions(sentences, name, _POSSIBLE) if is_marked else ():
        spans[sentence].add(sentence.span(words))
        doubt[sentence] += score
    ranked = sorted(
        (sentences[n] for n in best_first(unsure)), key=lambda sentence: -doubt[sentence]
    )
    return [_item(sentence, kind, spans[sentence]) for sentence in ranked if spans[sentence]]


def _item(sentence: AuditedSentence, kind: Kind, spans: set[tuple[int, int]]) -> Item:
    """The text reaches as far as its candidates do, should one run past the sentence's end."""
    document = sentence.document
    own = {trimmed(ItemSpan(*span), document.text) for span in spans}
    first = min(sentence.sentence.start, *(span.start for span in own))
    last = max(sentence.sentence.end, *(span.end for span in own))
    text = document.text[first:last][:MAX_ITEM_CHARACTERS]
    shown = [
        ItemSpan(s.start - first, s.end - first) for s in sorted(own) if s.end - first <= len(text)
    ]
    identifier = item_id(kind, document.id, first)
    return Item(identifier, text, document.date, candidates=tuple(shown[:MAX_CANDIDATES]))


def _from_systems(
    sentences: Sequence[AuditedSentence], systems: Sequence[Document], kind: Kind
) -> Iterator[tuple[AuditedSentence, tuple[int, int]]]:
    """A system's document is known by its name or its text, and its offsets need not be ours."""
    documents: dict[str, list[AuditedSentence]] = defaultdict(list)
    for sentence in sentences:
        documents[sentence.document.id].append(sentence)
    by_name = {document_name(name): own for name, own in documents.items()}
    by_text = {fingerprint(own[0].document.text): own for own in documents.values() if systems}
    matched = False
    for system in systems:
        named, same = by_name.get(document_name(system.id)), by_text.get(fingerprint(system.text))
        for own in filter(None, (named, same)):
            if not (alignment := Alignment(system.text, own[0].document.text)).similar:
                continue
            matched = True
            for mention in system.events if kind is Kind.EVENTS else system.times:
                if span := alignment.span(mention.start, mention.end):
                    index = bisect_right(own, span[0], key=lambda marked: marked.sentence.end)
                    yield own[min(index, len(own) - 1)], span
            break
    if systems and not matched:
        raise InputError("no document of the other systems has the text of one in the corpus")
