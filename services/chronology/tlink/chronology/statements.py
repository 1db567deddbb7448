"""Chooses which of a sentence's dated words and times make statements."""

from collections.abc import Iterator
from dataclasses import replace

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.choice import Choice
from tlink.chronology.dating.dater import LISTED, DatedWord
from tlink.chronology.dating.period import DAY
from tlink.chronology.dating.scales import gap
from tlink.chronology.dating.series import life_span, listed_together
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.when import Whens
from tlink.chronology.dating.wording import bound_of, governor_of, is_dateline
from tlink.chronology.drafts import Draft, Drafter
from tlink.document.model import Basis, Relation, Span, Status
from tlink.document.pairs import lineage

_LISTED_FOR_ITS_DATE = 0.08
"""As `LISTED`, for the likeliest word of a date that would otherwise be lost. A day that a
clause states whole needs no chance at all."""
_WORTH_DOUBTING = 0.4
"""A date from context with less confidence than this is not even listed as doubtful."""
_CLEAR_STATUS = 0.6
_BY_RULE = 0.9
"""The confidence of a date that the form of its sentence settles, as a life span's does."""


class SentenceTeller:
    """Makes the statements of one sentence. `anchors` are the sentence's own."""

    def __init__(self, story: Story, whens: Whens, index: int, anchors: list[Anchor]) -> None:
        self._whens, self._index = whens, index
        self._anchors = list(filter(whens.is_meaningful, anchors))
        self._syntax, self._times = story.syntax(index), story.times.get(index, [])
        self._today, self._drafter = story.today, Drafter(self._syntax, story.statuses(index))

    def tell(self, words: list[DatedWord]) -> list[Draft]:
        """The statements, in text order, given the sentence's words that may name happenings."""
        if self._times and is_dateline(self._syntax, self._times):
            return []
        life = life_span(self._syntax, self._anchors)
        placed = [word for word in words if self._is_placed(word)]
        chosen = [word for word in placed if word.chance >= LISTED]
        used = {anchor for word in chosen for anchor in self._own(word.choice)}
        used.update(life[1:] if life else ())
        for anchor in self._anchors:
            users = [word for word in placed if anchor in self._own(word.choice)]
            best = max(users, key=lambda word: word.chance, default=None)
            is_whole = anchor.basis is Basis.STATED and anchor.period.length <= DAY
            least = 0 if is_whole and self._syntax.finite else _LISTED_FOR_ITS_DATE
            if anchor not in used and best and best.chance >= least:
                chosen.append(best)
                used.update(self._own(best.choice))

        drafts = [draft for word in chosen for draft in self._dated(word)]
        drafts += self._born_and_died(*life) if life else []
        drafts += self._without_a_place(words, drafts)
        drafts += self._without_an_event(drafts)
        return self._drafter.finish(drafts)

    def _is_placed(self, word: DatedWord) -> bool:
        choice = word.choice
        is_sure = choice.confidence >= _WORTH_DOUBTING or bool(self._own(choice))
        return is_sure and self._whens.is_meaningful(choice.anchor)

    def _own(self, choice: Choice) -> list[Anchor]:
        """The sentence's anchors at which the period starts or ends."""
        return [
            side for side in (choice.start, choice.end) if side and side.sentence == self._index
        ]

    def _dated(self, word: DatedWord) -> Iterator[Draft]:
        """One statement; or one for each date of "won in 1990 and 1995"."""
        own = self._own(word.choice)
        listed = listed_together(self._syntax, self._anchors, own[0]) if own else []
        choices = [replace(word.choice, start=each, end=each, digits=None) for each in listed]
        for choice in choices if listed and set(own) <= set(listed) else [word.choice]:
            draft = self._placed(word.word, choice, word.status)
            draft.statement.importance = word.importance
            draft.statement.status_confidence = round(word.status_confidence, 3)
            if word.status_confidence < _CLEAR_STATUS and not (own and self._only_gives_dates()):
                draft.statement.doubt = "unclear whether it took place"
            yield draft

    def _only_gives_dates(self) -> bool:
        """ "Launch: 2 May" and "The deadline is 2 May" do not say whether anything took place."""
        return self._syntax.clauses <= {word for time in self._times for word in time.words}

    def _placed(self, word: int, choice: Choice, status: Status | None = None) -> Draft:
        times = [anchor.mention for anchor in dict.fromkeys(self._own(choice)) if anchor.mention]
        if status is Status.FACT and self._is_ahead(word, choice):
            status = Status.PLANNED
        draft = self._drafter.start(word, times, status)
        when, relation = self._whens.of(choice, self._index)
        statement = draft.statement
        statement.when, statement.confidence, statement.relation = when, when.confidence, relation
        return draft

    def _is_ahead(self, word: int, choice: Choice) -> bool:
        """Whether it follows the document's date. A past tense shows that date to be too early."""
        if not (self._today and choice.start) or gap(choice.start.period, self._today) <= 0:
            return False
        clauses = lineage(self._syntax.heads, word)
        return all(self._syntax.tense(clause) != "past" for clause in clauses)

    def _born_and_died(self, name: range, birth: Anchor, death: Anchor) -> Iterator[Draft]:
        """The two statements of "Ada Quill (4 May 1901 – 9 June 1988)"."""
        person = " ".join(self._syntax.sentence.words[name.start : name.stop])
        for anchor, verb in ((birth, "was born"), (death, "died")):
            assert anchor.mention is not None
            draft = self._placed(anchor.mention.head, Choice(anchor, anchor, None, _BY_RULE))
            statement, time = draft.statement, anchor.mention.time
            statement.phrase, statement.importance = f"{person} {verb}", _BY_RULE
            statement.word = Span(time.start, time.end)
            yield draft

    def _without_a_place(self, words: list[DatedWord], drafts: list[Draft]) -> list[Draft]:
        """What only a time with no place dates: "for three years", "every Monday"."""
        placed = {anchor.mention.time.id for anchor in self._anchors if anchor.mention}
        told = {draft.word for draft in drafts}
        untold = {word.word: word for word in words if word.word not in told}
        found = []
        for mention in self._times:
            word = untold.get(governor_of(self._syntax, mention))
            if word and mention.time.id not in placed:
                draft = self._drafter.start(untold.pop(word.word).word, [mention])
                draft.statement.relation = bound_of(self._syntax, mention) or Relation.OVERLAP
                draft.statement.importance = word.importance
                found.append(draft)
        return found

    def _without_an_event(self, drafts: list[Draft]) -> list[Draft]:
        """A sentence whose date dates nothing is listed as doubtful, so that no date is lost."""
        if drafts or not self._anchors or not self._syntax.finite:
            return []
        anchor = self._anchors[0]
        assert anchor.mention is not None
        word = governor_of(self._syntax, anchor.mention)
        draft = self._placed(word, Choice(anchor, anchor, None, 0.0))
        draft.statement.doubt = "no event found"
        return [draft]
