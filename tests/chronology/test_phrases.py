"""Statuses and phrases from parses that are written by hand, so that no model is involved."""

import pytest

from tlink.chronology.dating.story import TimeMention
from tlink.chronology.drafts import Drafter
from tlink.chronology.status import Statuses
from tlink.document import Sentence, Time
from tlink.document.model import When
from tlink.english.syntax import Syntax

SAID = """Police/NNS/nsubj/said said/VBD/root//say Monday/NNP/obl/said that/IN/mark/escaped
    thieves/NNS/nsubj/escaped escaped/VBD/ccomp/said"""


def sentence_of(parse):
    """Each word is `form/tag/relation/head`, where the head is another word's form, and may end in
    `/lemma`."""
    rows = [word.split("/") for word in parse.split()]
    forms = [row[0] for row in rows]
    sentence, text = Sentence(forms, [], []), ""
    for form, tag, relation, head, *lemma in rows:
        text += " " * (bool(text) and form not in ",.?") + form
        sentence.starts.append(len(text) - len(form))
        sentence.ends.append(len(text))
        sentence.lemmas.append(lemma[0] if lemma else form)
        sentence.upos.append("X")
        sentence.xpos.append(tag)
        sentence.deprels.append(relation)
        sentence.heads.append(forms.index(head) if head else -1)
    return sentence


def drafts_of(parse, *events, up_to=None):
    """The drafts of these words, each dated by the sentence's "Monday", or one `up_to` it."""
    sentence = sentence_of(parse)
    syntax, word = Syntax(sentence), sentence.words.index("Monday")
    time = Time("t1", sentence.starts[word], sentence.ends[word], "Monday", "DATE", "2024-03-11")
    monday = TimeMention(time, 0, range(word, word + 1), word)
    drafter = Drafter(syntax, Statuses(syntax))
    drafts = [drafter.start(sentence.words.index(event), [monday]) for event in events]
    for draft in drafts:
        draft.statement.when = When("11 March 2024", "2024-03-11", "2024-03-11")
        if sentence.words[draft.word] == up_to:
            draft.statement.when = When("up to 11 March 2024", None, "2024-03-11")
    return drafter.finish(drafts)


def told(parse, event):
    (draft,) = drafts_of(parse, event)
    return draft.statement.status, draft.statement.phrase


@pytest.mark.parametrize(
    ("parse", "event", "status", "phrase"),
    [
        ("Schools/NNS/nsubj/opened opened/VBD/root/", "opened", "fact", "Schools opened"),
        (
            "Schools/NNS/nsubj/open did/VBD/aux/open not/RB/advmod/open open/VB/root/",
            "open", "negated", "Schools did not open",
        ),
        (
            "No/DT/det/school school/NN/nsubj/opened opened/VBD/root/",
            "opened", "negated", "No school opened",
        ),
        (
            "Schools/NNS/nsubj/opened not/RB/advmod/opened only/RB/advmod/opened opened/VBD/root/",
            "opened", "fact", "Schools not only opened",
        ),
        (
            "It/PRP/nsubj/sunk may/MD/aux/sunk have/VB/aux/sunk sunk/VBN/root/",
            "sunk", "possible", "It may have sunk",
        ),
        (
            "We/PRP/nsubj/pay pay/VBP/root/ if/IN/mark/rained it/PRP/expl/rained"
            " rained/VBD/advcl/pay",
            "rained", "conditional", "We pay if it rained on Monday",
        ),
        (
            "Banks/NNS/nsubj/denied denied/VBD/root//deny paying/VBG/xcomp/denied",
            "paying", "denied", "Banks denied paying on Monday",
        ),
        (
            "Banks/NNS/nsubj/deny deny/VBP/root/ reports/NNS/obj/deny/report that/IN/mark/paid"
            " staff/NNS/nsubj/paid paid/VBD/acl/reports",
            "paid", "denied", "Banks deny reports that staff paid on Monday",
        ),
        (
            "Police/NNS/nsubj/claim claim/VBP/root/ staff/NNS/nsubj/paid paid/VBD/ccomp/claim",
            "paid", "alleged", "Police claim staff paid on Monday",
        ),
        (
            "Police/NNS/nsubj/say say/VBP/root/ staff/NNS/nsubj/paid paid/VBD/ccomp/say",
            "paid", "fact", "Staff paid",
        ),
        (
            "Police/NNS/nsubj/say did/VBD/aux/say not/RB/advmod/say say/VB/root/"
            " staff/NNS/nsubj/paid paid/VBD/ccomp/say",
            "paid", "possible", "Police did not say staff paid on Monday",
        ),
        (
            "Crews/NNS/nsubj/hoped hoped/VBD/root//hope to/TO/mark/sail sail/VB/xcomp/hoped",
            "sail", "planned", "Crews hoped to sail on Monday",
        ),
        (
            "Crews/NNS/nsubj/failed failed/VBD/root//fail to/TO/mark/sail sail/VB/xcomp/failed",
            "sail", "negated", "Crews failed to sail on Monday",
        ),
        (
            "Crews/NNS/nsubj/managed managed/VBD/root//manage to/TO/mark/sail"
            " sail/VB/xcomp/managed",
            "sail", "fact", "Crews managed to sail on Monday",
        ),
        (
            "It/PRP/expl/true is/VBZ/cop/true not/RB/advmod/true true/JJ/root/"
            " staff/NNS/nsubj/paid paid/VBD/csubj/true",
            "paid", "denied", "It is not true staff paid on Monday",
        ),
        (
            "The/DT/det/pact pact/NN/root/ signed/VBD/acl/pact",
            "signed", "fact", "The pact signed on Monday",
        ),
        (  # a wrong tree, in which "due to" is a preposition
            "It/PRP/nsubj/sail was/VBD/cop/sail due/JJ/case/sail to/IN/fixed/due sail/NN/root/",
            "sail", "planned", "It was due to sail",
        ),
        (
            "Crews/NNS/nsubj/pack could/MD/aux/pack pack/VB/root/ and/CC/cc/sail sail/VB/conj/pack",
            "sail", "possible", "Crews could pack and sail",
        ),
        (
            "Crews/NNS/nsubj/pack did/VBD/aux/pack not/RB/advmod/pack pack/VB/root/"
            " but/CC/cc/sailed sailed/VBD/conj/pack",
            "sailed", "fact", "Crews sailed",
        ),
        (
            "Staff/NNS/nsubj/cancelled cancelled/VBD/root//cancel the/DT/det/vote"
            " vote/NN/obj/cancelled",
            "vote", "negated", "Staff cancelled the vote on Monday",
        ),
        (
            "We/PRP/nsubj/saw saw/VBD/root/ the/DT/det/dam dam/NN/obj/saw ,/,/punct/burst"
            " which/WDT/nsubj/burst burst/VBD/acl:relcl/dam",
            "burst", "fact", "The dam burst",
        ),
        (
            "Dams/NNS/nsubj/held held/VBD/ccomp/said ,/,/punct/said said/VBD/root//say"
            " police/NNS/nsubj/said",
            "said", "fact", "Police said: Dams held",
        ),
    ],
)  # fmt: skip
def test_status_and_phrase(parse, event, status, phrase):
    assert told(f"{parse} on/IN/case/Monday Monday/NNP/obl/{event}", event) == (status, phrase)


def test_a_question_is_no_fact():
    parse = "Did/VBD/aux/rain it/PRP/expl/rain rain/VB/root/ Monday/NNP/obl/rain ?/./punct/rain"
    assert told(parse, "rain") == ("possible", "Did it rain?")


def test_a_clause_after_a_semicolon_is_no_speaker():
    parse = """Ann/NNP/nsubj/left left/VBD/root/ ;/:/punct/died Bo/NNP/nsubj/died
        died/VBD/parataxis/left/die Monday/NNP/obl/died"""
    assert told(parse, "died") == ("fact", "Bo died")


def test_words_with_one_phrase_and_date_make_one_statement():
    parse = """Guards/NNS/nsubj/shot shot/VBD/root/ and/CC/cc/killed killed/VBD/conj/shot
        him/PRP/obj/killed Monday/NNP/obl/shot"""
    (draft,) = drafts_of(parse, "shot", "killed")
    assert (draft.statement.phrase, draft.also) == ("Guards shot and killed him", [3])


def test_the_speakers_phrase_keeps_what_was_said():
    assert told(SAID, "said") == ("fact", "Police said that thieves escaped")


def test_a_long_phrase_loses_its_last_parts():
    places = " ".join(f"near/IN/case/p{n} old/JJ/amod/p{n} p{n}/NN/obl/opened" for n in range(12))
    opened = "Schools/NNS/nsubj/opened opened/VBD/root/ on/IN/case/Monday Monday/NNP/obl/opened"
    _, phrase = told(f"{opened} {places}", "opened")
    assert phrase.startswith("Schools opened near old p0")
    assert phrase.endswith("near old p7 …")


def test_a_status_may_be_that_of_a_subordinate_verb():
    parse = """Crews/NNS/nsubj/left left/VBD/root/ without/IN/mark/paying paying/VBG/advcl/left
        Monday/NNP/obl/paying"""
    (draft,) = drafts_of(parse, "paying")
    assert (draft.statement.status, draft.statement.is_subordinate) == ("negated", True)
    assert draft.statement.phrase == "Crews left without paying Monday"


def test_a_noun_that_is_dated_through_its_verb_takes_its_status():
    parse = """We/PRP/nsubj/do could/MD/aux/do do/VB/root/ the/DT/det/work work/NN/obj/do
        Monday/NNP/obl/do"""
    assert told(parse, "work")[0] == "possible"


def test_a_phrase_is_not_told_both_on_its_date_and_up_to_it():
    parse = """Police/NNS/nsubj/investigated investigated/VBD/root/ the/DT/det/theft
        theft/NN/obj/investigated Monday/NNP/obl/investigated"""
    (draft,) = drafts_of(parse, "investigated", "theft", up_to="theft")
    assert draft.statement.when.label == "11 March 2024"
