"""Words and sentences, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document, Event, Time
from tlink.parser.blocks import with_blocks
from tlink.parser.sentences import MAX_SENTENCE_WORDS, fit_sentences, readable_text, split_sentences


def sentences(text, **mentions):
    return split_sentences(with_blocks(Document("case", text, **mentions)))


@pytest.mark.parametrize(
    "marked",
    [
        "Monday|'s vote did|n't pass|.",
        "I ca|n’t and can|not go to O'Brien|'s|.",
        "It cost $|1,200.50 (|12|%|) at 3|pm on 11/02/89|.",
        "The U.S. anti-war cost|-|cutting plan|, e.g. AT&T|'s|, failed|.",
        "See https://example.org/a?b=1|, or write to a.b@example.org|.",
        "In the 1990s and mid|-|'80s|, on 2024-03-13|.",
    ],
)
def test_words(marked):
    (sentence,) = sentences(marked.replace("|", ""))
    assert sentence.words == marked.replace("|", " ").split()


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. May met Mr. J. Smith on Jan. 5 at 3 p.m. in St. Louis. |They left.",
        "He works for Acme Inc. |The firm is in the U.S. |It sells to the U.S. Army.",
        '"Why?" he asked. |"Because." |She left.',
        "The council voted on Monday to close the old\nbridge over the river, which was opened by\n"
        "King George in 1911. |Work starts soon.",
        "The talks were led by the foreign minister and\r\nPresident Lee until Friday.",
        "Dam Opens After Years of Delay\n"
        "|Engineers finished the dam on Monday, and the valley began to fill.",
        "The harbour board and the owners of the crane first met to talk about it at the quay.\n"
        "|They had met again by the end of March\n2021, and they agreed.",
        "Dam opens after delay\n\n|engineers finished it",
        "NAIROBI, Kenya (AP) — |Bombs exploded on Friday.",
        "LONDON, March 12 (Reuters) - |Prices rose.",
        "Mumbai, Nov 11 - |Prices rose.",
        "See Lee v. Orr, 12 F.3d 45, 47 (1st Cir. 1994); Fed. R. Civ. P. 12(b). |We affirm.",
        "It relied on Acme Mfg. Co. v. Bay Mut. Ins. Co., 9 F. Supp. 2d 1 (D. Me. 1998). |It lost.",
        'The clause covers "any loss . . . arising at sea" in No. 93-1011. |We agree.',
        "          The tenant sued the owner of the building in\n\n"
        "March 1991, saying that the roof had let in rain for\n\n"
        "years and that nobody had come to mend it.  |The court\n\n"
        "heard the case in the spring and gave its judgment to\n\n"
        "the owner.\n\n          |The tenant appealed.",
        "5 March 2020. Crews arrived at dawn. |They left.\n|6 March 2020. It rained.",
        "4 June 2018 The crane collapsed\n|9 July 2018 The port was evacuated",
        "From: A Person\n|Subject: the launch\n|we ship on friday",
        "we left early. |it rained! |so we came back",
        "It rose 3.5 percent to No. 1 in 2019. |2020 was worse.",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [text[s.start : s.end] for s in sentences(text)] == [
        p.strip() for p in marked.split("|")
    ]


def test_unpunctuated_text_is_cut_within_the_limit():
    found = sentences("we left today and " * 500)
    assert sum(len(sentence.words) for sentence in found) == 2000
    assert max(len(sentence.words) for sentence in found) <= MAX_SENTENCE_WORDS


def test_a_callers_spans_are_never_split_or_straddled():
    text = "The pre-war boom ended on 5 Dec. The 6th was quiet."
    mentions = {"events": [Event("e", 8, 11, "war")], "times": [Time("t", 26, 40, text[26:40])]}
    (sentence,) = sentences(text, **mentions)
    assert "war" in sentence.words
    (fitted,) = fit_sentences(Document("case", text, **mentions), [[(4, 11), (26, 27)], [(33, 36)]])
    assert fitted.words == ["pre-", "war", "5", "The"]


@given(st.text(st.sampled_from("ab Z.?'’\"\n\r-1:/(🎉\u0301é") | st.characters(codec="utf-8")))
def test_words_cover_every_letter_once_in_order(text):
    found = sentences(text)
    spans = [span for s in found for span in zip(s.starts, s.ends, s.words, strict=True)]
    assert all(word and text[start:end] == word for start, end, word in spans)
    covered = [offset for start, end, _ in spans for offset in range(start, end)]
    assert covered == sorted(set(covered))
    readable = readable_text(with_blocks(Document("case", text)))
    assert set(covered) >= {offset for offset, char in enumerate(readable) if char.isalnum()}
