"""Writes down the gist of a document's events and statements, while it still has its trees."""

from collections.abc import Iterator

from tlink.chronology.dating.story import Story
from tlink.document.model import ROOT, Document, Event, Signature, Span
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence
from tlink.english.lexicon import NEGATIONS
from tlink.english.syntax import Syntax

AGENT, THEME, CLAUSE, INSTANCE, NEGATION = "agent", "theme", "that", "instance", "not"

_MOST_WORDS = 8
_IN_A_PHRASE = frozenset({"compound", "flat", "amod", "appos", "conj", "nmod", "nummod", "dep"})
_OF_A_PHRASE = frozenset({"", "of", "'s", "'"})
_RELATIVE_TAGS = ("WP", "WDT")
_INSTANCES = frozenset(
    """again another first second third fourth fifth sixth further additional previous earlier
    subsequent initial repeat renewed amended""".split()
)
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
}


def sign(story: Story, document: Document) -> list[Signature]:
    """A signature for each event, and for each statement's word that is in none, in text order."""
    names = {span.end: each.name for each in document.entities for span in each.mentions}
    named = {event.id for event in document.events}
    words = {each.word for each in document.statements if named.isdisjoint(each.events)}
    mentions = [*document.events, *(Event("", word.start, word.end, "") for word in words)]
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    signatures: list[Signature] = []
    for index, some in by_sentence(story.sentences, mentions).items():
        times = {word for time in story.times.get(index, ()) for word in time.words}
        signer = _Signer(story.syntax(index), times, names)
        signatures += map(signer.sign, some)
    return signatures


class _Signer:
    """Signs one sentence's mentions. `times` are its times' words, and `names` those of entities,
    by the end of each mention."""

    def __init__(self, syntax: Syntax, times: set[int], names: dict[int, str]) -> None:
        self._syntax, self._times, self._names = syntax, times, names
        self._span = Span(syntax.sentence.start, syntax.sentence.end)

    def sign(self, mention: Event) -> Signature:
        syntax = self._syntax
        word = head_word(syntax.sentence, mention)
        span = Span(mention.start, mention.end)
        signature = Signature(span, self._span, syntax.lemmas[word].lower(), syntax.tags[word])
        arguments = signature.arguments
        for role, head in self._roles(syntax.predicate(word)):
            if head not in self._times and role not in arguments:
                arguments[role] = " ".join(self._words(head, signature.amounts)[:_MOST_WORDS])
        return signature

    def _roles(self, word: int) -> Iterator[tuple[str, int]]:
        """The heads of the word's arguments. Of two in one role, the first counts."""
        syntax = self._syntax
        is_verb = word in syntax.clauses
        for child in syntax.children[word]:
            if role := self._role(child, is_verb):
                yield role, child
        # The parser cannot tell whether "in Leeds" belongs to "opened" or to "a shop".
        for child in syntax.below(word, "obj"):
            for phrase in syntax.below(child, "nmod"):
                if syntax.markers[phrase] not in _OF_A_PHRASE:
                    yield syntax.markers[phrase], phrase
        if is_verb and (subject := self._unsaid_subject(word)) is not None:
            is_passive = syntax.tags[word] == "VBN" and "have" not in {
                syntax.lemmas[each] for each in syntax.below(word, "aux")
            }
            is_object = is_passive or (syntax.is_relative(word) and self._subject(word) is not None)
            yield THEME if is_object else AGENT, subject

    def _role(self, child: int, of_a_verb: bool) -> str | None:
        syntax = self._syntax
        relation, marker, form = syntax.relations[child], syntax.markers[child], syntax.forms[child]
        if syntax.tags[child] in _RELATIVE_TAGS:
            return None
        if form in _INSTANCES:
            return INSTANCE
        if form in NEGATIONS or form == "no":
            return NEGATION
        if relation == "nsubj":
            return THEME if syntax.deprels[child] == "nsubj:pass" else AGENT
        if relation == "obj" or (not of_a_verb and marker == "of"):
            return THEME
        if relation in ("obl", "nmod", "iobj"):
            is_agent = marker == "by" or syntax.deprels[child] == "nmod:poss"
            return AGENT if is_agent else marker or "to"
        if relation in ("ccomp", "xcomp") or (relation == "acl" and marker):
            return CLAUSE
        return relation if not of_a_verb and relation in ("compound", "amod", "nummod") else None

    def _subject(self, word: int) -> int | None:
        subjects = self._syntax.below(word, "nsubj")
        return next((s for s in subjects if self._syntax.tags[s] not in _RELATIVE_TAGS), None)

    def _unsaid_subject(self, word: int) -> int | None:
        """The noun that a clause modifies, or the subject that it shares with the one above."""
        syntax = self._syntax
        if syntax.relations[word] == "acl":
            return syntax.heads[word]
        while word not in syntax.with_subject and (above := syntax.heads[word]) != ROOT:
            relation, word = syntax.relations[word], above
            if relation not in ("conj", "xcomp", "advcl"):
                return None
            if relation == "xcomp" and (objects := syntax.below(word, "obj", "iobj")):
                return objects[0]
            if (subject := self._subject(word)) is not None:
                return subject
            if syntax.relations[word] == "acl":
                return syntax.heads[word]
        return None

    def _words(self, head: int, amounts: dict[str, str]) -> list[str]:
        """The words that say who or what an argument is, its head first. Notes what it counts."""
        syntax, sentence = self._syntax, self._syntax.sentence
        words, found = [head], []
        if head in syntax.clauses:
            words += syntax.below(head, "obj", "nsubj")
        for word in words:
            tag = syntax.tags[word]
            if name := self._names.get(sentence.ends[word]):
                found += name.removeprefix("the ").split()
            elif tag.startswith("NNP"):
                found.append(sentence.words[word])
            else:
                found.append(syntax.lemmas[word].lower())
            if tag == "CD" and syntax.tags[syntax.heads[word]] != "CD" and not self._is_age(word):
                counted = syntax.lemmas[syntax.heads[word]].lower() if word != head else ""
                amounts.setdefault(counted, self._number(word))
            for child in syntax.children[word]:
                if (
                    syntax.relations[child] in _IN_A_PHRASE
                    and syntax.markers[child] in _OF_A_PHRASE
                    and child not in self._times
                    and child not in syntax.clauses
                ):
                    words.append(child)
        return list(dict.fromkeys(found))

    def _is_age(self, number: int) -> bool:
        """Whether this is the 34 of "Ann Lee, 34"."""
        syntax = self._syntax
        return syntax.relations[number] == "appos" or (
            number > 1 and syntax.forms[number - 1] == "," and syntax.tags[number - 2] == "NNP"
        )

    def _number(self, word: int) -> str:
        """Such as "3" for "three", and "1500" for "1,500.00"."""
        syntax = self._syntax
        parts = sorted(each for each in syntax.subtree(word) if syntax.tags[each] == "CD")
        forms = (syntax.forms[part].replace(",", "").removesuffix(".00") for part in parts)
        return " ".join(_NUMBERS.get(form, form) for form in forms)
