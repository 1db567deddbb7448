"""Statements in the making: gathers each one's words, joins repeats, and writes the phrases."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tlink.chronology.dating.story import TimeMention
from tlink.chronology.dating.wording import WITHIN, governor_of
from tlink.chronology.phrases import Phrases
from tlink.chronology.spelling import spell
from tlink.chronology.status import Statuses
from tlink.document.model import Relation, Span, Statement, Status
from tlink.document.pairs import lineage
from tlink.english.syntax import Syntax

_PART_OF_THE_TIME = frozenset({"early", "earlier", "late", "later", "back", "far"})


@dataclass(slots=True)
class Draft:
    """A statement with the indices of its words.

    `word` names it, `also` are others that it tells at the same time, and `phrase` all that its
    phrase may use. `times` are those of its sentence that date it.
    """

    statement: Statement
    word: int
    times: list[TimeMention]
    phrase: set[int]
    also: list[int] = field(default_factory=list)


class Drafter:
    """Words the statements of one sentence."""

    def __init__(self, syntax: Syntax, statuses: Statuses) -> None:
        self._syntax, self._statuses = syntax, statuses
        self._phrases = Phrases(syntax, statuses)
        self._sentence = Span(syntax.sentence.start, syntax.sentence.end)

    def start(self, word: int, times: list[TimeMention], status: Status | None = None) -> Draft:
        """What the word tells, with no date yet. Without a `status`, the rules give one."""
        sentence = self._syntax.sentence
        statement = Statement(
            phrase="",
            word=Span(sentence.starts[word], sentence.ends[word]),
            sentence=self._sentence,
            status=self._as_dated(word, times, status or self._statuses.of(word)),
            time=times[0].time.id if times else None,
        )
        time_words = [each for time in times for each in time.words]
        return Draft(statement, word, times, self._phrases.words(word, time_words))

    def finish(self, drafts: list[Draft]) -> list[Draft]:
        """The distinct statements in text order, each with its phrase."""
        syntax = self._syntax
        kept = list(
            _distinct(syntax, sorted(drafts, key=lambda draft: -draft.statement.importance))
        )
        for draft in (each for each in kept if not each.statement.phrase):
            words = draft.phrase - self._repeated_date(draft)
            needed = [draft.word, *draft.also, *(w for time in draft.times for w in time.words)]
            cut = self._phrases.surplus(words, needed)
            draft.statement.phrase = spell(syntax, words - cut, cut)
            # Two statements with one phrase differ in the word that they date: "promised to ship".
            twins = {each.word for each in kept if each.phrase == draft.phrase}
            draft.statement.is_subordinate = any(
                syntax.heads[word] in (words if syntax.relations[word] == "advcl" else twins)
                for word in lineage(syntax.heads, draft.word)
            )
        return sorted(kept, key=lambda draft: draft.word)

    def _as_dated(self, word: int, times: list[TimeMention], status: Status) -> Status:
        """In "could finish the work by July", the work is real, but its date is only possible."""
        if status is not Status.FACT or word in self._syntax.clauses or not times:
            return status
        governor = governor_of(self._syntax, times[0])
        return self._statuses.of(governor) if governor in self._syntax.clauses else status

    def _repeated_date(self, draft: Draft) -> set[int]:
        """The words "on Monday", or a log line's stamp, where the statement's date says as much."""
        syntax, statement = self._syntax, draft.statement
        if len(draft.times) != 1 or not statement.when or statement.relation != Relation.OVERLAP:
            return set()
        (mention,) = draft.times
        if mention.time.type == "DURATION" or draft.word in mention.words:
            return set()
        time, word = mention.words, mention.head
        if time.start == 0 and syntax.heads[word] not in range(time.stop, time.stop + 1):
            return set(time)
        adverbial, verb = set(syntax.subtree(word)), self._phrases.first_twin(syntax.heads[word])
        is_plain = (
            verb == self._phrases.first_twin(syntax.predicate(draft.word))
            and syntax.relations[word] in ("obl", "advmod")
            and syntax.markers[word] in ("", *WITHIN)
            and all(w in time or syntax.relations[w] in ("case", "punct") for w in adverbial)
            and syntax.forms[min(adverbial) - 1] not in _PART_OF_THE_TIME
        )
        # Below another verb, the time shows which of the two is dated.
        is_main = syntax.heads[verb] not in draft.phrase or (
            syntax.is_relative(verb) and draft.phrase.isdisjoint(syntax.below(verb, "nsubj"))
        )
        return adverbial if is_plain and is_main and len(draft.phrase - adverbial) > 1 else set()


def _distinct(syntax: Syntax, most_important_first: list[Draft]) -> Iterator[Draft]:
    """One statement stands for all the words that have its phrase and date.

    Where their statuses differ, as in "denied that it paid", it has that of the governing word.
    """
    alike: dict[tuple[object, ...], list[Draft]] = {}
    for draft in most_important_first:
        when = draft.statement.when.label if draft.statement.when else draft.statement.time
        alike.setdefault((frozenset(draft.phrase), when), []).append(draft)
    told: list[Draft] = []
    for drafts in alike.values():
        kept = drafts[0]
        if len(drafts) > 1:
            governing = min(drafts, key=lambda draft: len(lineage(syntax.heads, draft.word)))
            kept, *others = (d for d in drafts if d.statement.status is governing.statement.status)
            kept.also += [draft.word for draft in others]
        if not any(_retells(kept, earlier) for earlier in told):
            told.append(kept)
            yield kept


def _retells(draft: Draft, other: Draft) -> bool:
    """Whether one phrase has one time twice: as "31 March", and as "up to 31 March" or from it."""
    first, second = draft.statement, other.statement
    if not (first.time and first.time == second.time and first.when and second.when):
        return False
    open_ended = sum(bool(when.start) != bool(when.end) for when in (first.when, second.when))
    return open_ended == 1 and first.status is second.status and draft.phrase == other.phrase
