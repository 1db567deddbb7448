"""How much of a corpus is marked: Inel & Aroyo's Tables 1, 2 and 4, and Figures 2 and 3."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from tlink.crowd.audit.marked import EVENT, TIME, AuditedSentence
from tlink.crowd.audit.usage import Usage, usage, within
from tlink.protocols.audit import (
    Completeness,
    CorpusSummary,
    Coverage,
    Finding,
    Inconsistency,
    MentionSummary,
    NamedCorpus,
    UnmarkedSentences,
)


class Census:
    """Counts what some corpora mark, and what they leave unmarked."""

    def __init__(self, sentences: Sequence[AuditedSentence]) -> None:
        self._sentences = sentences
        self._tokens = {kind: usage(sentences, kind, lemmas=False) for kind in (EVENT, TIME)}
        self._lemmas = {kind: usage(sentences, kind, lemmas=True) for kind in (EVENT, TIME)}

    def summary(self, name: str, corpora: Sequence[NamedCorpus]) -> CorpusSummary:
        """Of these corpora, as if the others were not there."""
        names = {corpus.name for corpus in corpora}
        sentences = [sentence for sentence in self._sentences if sentence.corpus in names]
        words = Counter(chain.from_iterable(sentence.pos for sentence in sentences))
        lemmas = {kind: within(self._lemmas[kind], names) for kind in (EVENT, TIME)}
        events, times = (
            _mentions(sentences, kind, words, within(self._tokens[kind], names), lemmas[kind])
            for kind in (EVENT, TIME)
        )
        eventless = _eventless(sentences, lemmas[EVENT])
        rows = sorted(((len(s.tokens), *counts) for s, *counts in eventless), reverse=True)
        unmarked = UnmarkedSentences(*([row[column] for row in rows] for column in range(3)))
        documents = sum(len(corpus.documents) for corpus in corpora)
        return CorpusSummary(
            name, documents, len(sentences), words.total(), events, times, unmarked
        )

    def findings(self) -> Iterator[Finding]:
        """Lemmas that are usually marked come first, and sentences with the most known lemmas."""
        partly = [(k, u) for k, uses in self._lemmas.items() for u in uses.values() if u.unmarked]
        for kind, uses in sorted(
            partly, key=lambda item: -len(item[1].marked) / (item[1].total + 1)
        ):
            (lacking, words), (having, marked_words) = uses.unmarked[0], uses.marked[0]
            places = [lacking.place(words), having.place(marked_words, kind)]
            lemma = " ".join(lacking.lemmas[words.start : words.stop])
            detail = (
                f"{lacking.pos[words[-1]]}, marked as {kind} in "
                f"{len(uses.marked):,} of {uses.total:,} uses"
            )
            yield Finding("partly-marked", lemma, detail, places)
        eventless = _eventless(self._sentences, self._lemmas[EVENT]) if self._lemmas[EVENT] else []
        for sentence, verbs, known in sorted(eventless, key=lambda row: -row[2]):
            if verbs or known:
                place = sentence.place()
                detail = f"verbs: {verbs}; lemmas that are events elsewhere: {known}"
                yield Finding("unmarked-sentence", place.text, detail, [place])


def _eventless(
    sentences: Sequence[AuditedSentence], events: Usage
) -> list[tuple[AuditedSentence, int, int]]:
    """Each sentence without an event, with its counts of verbs and of known event lemmas."""
    known = Counter(use.sentence for uses in events.values() for use in uses.unmarked)
    return [(s, s.pos.count("VB"), known[s]) for s in sentences if not s.marks[EVENT]]


def _mentions(
    sentences: Sequence[AuditedSentence],
    kind: str,
    words: Counter[str],
    tokens: Usage,
    lemmas: Usage,
) -> MentionSummary:
    """A phrase counts under the part of speech of its last word."""
    marked = Counter(
        pos for phrase, uses in tokens.items() for _ in uses.marked for _, pos in phrase
    )
    heads = Counter(phrase[-1][1] for phrase in tokens)
    return MentionSummary(
        sum(len(sentence.marks[kind]) for sentence in sentences),
        sum(bool(sentence.marks[kind]) for sentence in sentences),
        len(tokens),
        len(lemmas),
        [
            Coverage(pos, words[pos], count, count / words[pos])
            for pos, count in marked.most_common()
        ],
        [
            Completeness(pos, _inconsistency(tokens, pos), _inconsistency(lemmas, pos))
            for pos in ("ALL", *(pos for pos, _ in heads.most_common()))
        ],
    )


def _inconsistency(phrases: Usage, pos: str) -> Inconsistency:
    chosen = [uses for phrase, uses in phrases.items() if pos == "ALL" or pos == phrase[-1][1]]
    unmarked, total = sum(len(u.unmarked) for u in chosen), sum(u.total for u in chosen)
    distinct = sum(bool(uses.unmarked) for uses in chosen)
    return Inconsistency(unmarked, unmarked / (total or 1), distinct, distinct / (len(chosen) or 1))
