"""Gives common nouns their referents, so that a pronoun can stand for "the pilot" too."""

from collections.abc import Sequence

from tlink.parser.entities.mentions import NOUN, EntityMention, Referent
from tlink.parser.entities.weights import FEMALE, ORGANISATION, OTHER, PERSON

_SURE = 0.5
_NEW = frozenset("a an another other one some any every no each many several few most more".split())
_IN_A_DESCRIPTION = frozenset({"compound", "amod", "nummod", "nmod:poss", "case", "punct"})
_LONGEST = 5
_PATIENT = "the patient"


def refer_nouns(mentions: Sequence[EntityMention]) -> None:
    """A noun refers to what the same words last did, unless it is new: "another pilot"."""
    latest: dict[str, Referent] = {}
    has_patient = any(mention.text == "patient" for mention in mentions)
    for mention in mentions:
        if mention.form is not NOUN or mention.referent or mention.beside:
            continue
        person, organisation, other = mention.chances[:FEMALE]
        name, is_new = mention.text, False
        if other < _SURE:
            name, is_new = _describe(mention)
        if is_new or name not in latest:
            kind = (
                OTHER
                if other >= _SURE or not name
                else PERSON
                if person > organisation
                else ORGANISATION
            )
            latest[name] = Referent(name, kind, is_named=False)
        mention.referent = latest[name]
        # A case report brings in "a 45-year-old woman", and goes on with "the patient".
        if has_patient and person > _SURE and _PATIENT not in latest and _has_age(mention):
            latest[_PATIENT] = mention.referent


def _has_age(noun: EntityMention) -> bool:
    before = noun.sentence.words[max(noun.head - 3, 0) : noun.head]
    return not noun.is_plural and any(word.endswith("old") for word in before)


def _is_cut(words: list[str], start: int) -> bool:
    """Whether a description would start inside "45-year-old", or at its last word."""
    return words[start] in ("-", "old", "year", "years") or words[start - 1 : start] == ["-"]


def _describe(noun: EntityMention) -> tuple[str, bool]:
    """Such as "the flight instructor" or "Lee's wife"; and whether the text brings it in as new."""
    sentence, start = noun.sentence, noun.head
    while (
        start > max(noun.head - _LONGEST, 0)
        and start <= sentence.heads[start - 1] <= noun.head
        and sentence.deprels[start - 1] in _IN_A_DESCRIPTION
        and sentence.upos[start - 1] != "ADP"
        and sentence.words[start - 1].lower() not in _NEW
        and (sentence.upos[start - 1] != "PUNCT" or sentence.words[start - 1] == "-")
    ) or (start > 1 and sentence.xpos[start - 1] == "POS"):
        start -= 2 if sentence.xpos[start - 1] == "POS" and start > 1 else 1
    while start < noun.head and _is_cut(sentence.words, start):
        start += 1
    noun.words = range(start, noun.head + 1)
    parts: list[str] = []
    for word in noun.words:
        is_spaced = word > start and sentence.starts[word] > sentence.ends[word - 1]
        is_proper = sentence.xpos[word].startswith("NNP") or (
            word > 0 and sentence.xpos[word] != "CD"
        )
        parts += (
            " " * is_spaced,
            sentence.words[word] if is_proper else sentence.words[word].lower(),
        )
    if noun.text.endswith(("one", "body")):  # "someone"
        return "", True
    is_owned = any(sentence.deprels[word] == "nmod:poss" for word in noun.words)
    return "the " * (not is_owned) + "".join(parts), noun.word_before() in _NEW
