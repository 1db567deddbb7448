"""Puts a document's people and organisations on its events and statements."""

from collections.abc import Sequence

from tlink.chronology.dating.story import Story
from tlink.chronology.drafts import Draft
from tlink.chronology.who.brackets import namings_in, with_brackets
from tlink.chronology.who.cast import Cast, namings_by_sentence
from tlink.chronology.who.claims import claim_of, source_name, with_source
from tlink.chronology.who.roles import participants
from tlink.document.model import Event
from tlink.document.pairs import head_word


class People:
    def __init__(self, story: Story) -> None:
        self._story, self._namings = story, namings_by_sentence(story.document)

    def add_to(self, index: int, drafts: Sequence[Draft], events: Sequence[Event]) -> None:
        """Sets `participants`, `who` and `according_to` in a sentence, and adds to phrases."""
        namings = self._namings.get(index, [])
        if not drafts and not (events and namings):
            return
        cast = Cast(self._story.syntax(index), namings)
        for event in events if namings else ():
            event.participants = participants(cast, head_word(cast.syntax.sentence, event))
        for draft in drafts:
            self._complete(cast, index, draft)

    def _complete(self, cast: Cast, index: int, draft: Draft) -> None:
        statement = draft.statement
        if namings := list(namings_in(cast, statement.phrase, draft.phrase)):
            entities = (entity for naming, _ in namings for entity in naming.entities)
            statement.who = list(dict.fromkeys(each.name for each in entities if each.is_named))
            statement.phrase = with_brackets(cast, statement.phrase, namings)
        if claim := claim_of(cast.syntax, self._story.statuses(index), draft.word):
            name = statement.according_to = source_name(cast, claim.source)
            statement.phrase = with_source(statement.phrase, cast.syntax, claim, name)
