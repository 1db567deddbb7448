"""The TimeML that tlink writes from raw text: its attributes, and its validity."""

import io

import pytest
from lxml import etree

from tests.stack import ROOT
from tlink.api import annotate
from tlink.document import Document, Event, Time
from tlink.formats.timeml_writer import write_timeml

# What TimeML 1.2.1's DTD asks of the tags and attributes that tlink writes.
RULES = """
<!ELEMENT TimeML (#PCDATA | EVENT | TIMEX3 | MAKEINSTANCE | TLINK | CONFIDENCE)*>
<!ATTLIST TimeML xmlns:xsi CDATA #IMPLIED xsi:noNamespaceSchemaLocation CDATA #IMPLIED>
<!ELEMENT EVENT (#PCDATA)>
<!ATTLIST EVENT eid ID #REQUIRED
    class (OCCURRENCE|PERCEPTION|REPORTING|ASPECTUAL|STATE|I_STATE|I_ACTION) #REQUIRED>
<!ELEMENT TIMEX3 (#PCDATA)>
<!ATTLIST TIMEX3 tid ID #REQUIRED type (DATE|TIME|DURATION|SET) #REQUIRED value NMTOKEN #REQUIRED
    functionInDocument (CREATION_TIME) #IMPLIED freq NMTOKEN #IMPLIED quant CDATA #IMPLIED
    mod (BEFORE|AFTER|ON_OR_BEFORE|ON_OR_AFTER|LESS_THAN|MORE_THAN|EQUAL_OR_LESS|EQUAL_OR_MORE
        |START|MID|END|APPROX) #IMPLIED comment CDATA #IMPLIED>
<!ELEMENT MAKEINSTANCE EMPTY>
<!ATTLIST MAKEINSTANCE eiid ID #REQUIRED eventID IDREF #REQUIRED polarity (POS|NEG) #REQUIRED
    pos (VERB|NOUN|ADJECTIVE|PREPOSITION|NONE) #REQUIRED modality CDATA #IMPLIED
    tense (PAST|PRESENT|FUTURE|INFINITIVE|PRESPART|PASTPART|NONE) #REQUIRED
    aspect (PROGRESSIVE|PERFECTIVE|PERFECTIVE_PROGRESSIVE|NONE) #REQUIRED>
<!ELEMENT TLINK EMPTY>
<!ATTLIST TLINK lid ID #REQUIRED eventInstanceID IDREF #IMPLIED relatedToTime IDREF #IMPLIED
    relatedToEventInstance IDREF #IMPLIED
    relType (BEFORE|AFTER|IS_INCLUDED|INCLUDES|SIMULTANEOUS|BEGUN_BY|ENDED_BY) #REQUIRED>
<!ELEMENT CONFIDENCE EMPTY>
<!ATTLIST CONFIDENCE tagType (TLINK) #REQUIRED tagID IDREF #REQUIRED
    confidenceValue CDATA #REQUIRED>
"""


def valid(document):
    """The parsed file, which must be valid once TempEval-3's three wrapping tags are removed."""
    root = etree.fromstring(write_timeml(document).encode())
    etree.strip_tags(root, "DOCID", "DCT", "TEXT")
    etree.DTD(io.StringIO(RULES)).assertValid(root)
    return root


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("The minister did not resign.", "resign", "PAST NONE NEG VERB"),
        ("Nobody died in the crash.", "died", "PAST NONE NEG VERB"),
        ("Nobody died in the crash.", "crash", "NONE NONE POS NOUN"),
        ("No school has opened.", "opened", "PRESENT PERFECTIVE NEG VERB"),
        ("They not only won but also cheered.", "won", "PAST NONE POS VERB"),
        ("She left without paying the bill.", "paying", "PRESPART NONE NEG VERB"),
        ("The crew had been waiting.", "waiting", "PAST PERFECTIVE_PROGRESSIVE POS VERB"),
        ("The firm will cut its debt and sell the mill.", "sell", "FUTURE NONE POS VERB"),
        ("The firm did not cut its debt but sold the mill.", "sold", "PAST NONE POS VERB"),
        ("The bank hopes to reopen the branch.", "reopen", "INFINITIVE NONE POS VERB"),
        ("The ship can't sail.", "sail", "NONE NONE NEG VERB can"),
    ],
)  # fmt: skip
def test_every_event_has_its_own_grammar(text, word, expected):
    start = text.index(word)
    document = annotate(Document("d", text, events=[Event("e1", start, start + len(word), word)]))
    made = valid(document).find("MAKEINSTANCE")
    names = ("tense", "aspect", "polarity", "pos", "modality")
    assert " ".join(filter(None, map(made.get, names))) == expected


def test_the_example_article_is_valid():
    root = valid(annotate((ROOT / "examples" / "article.txt").read_text(), "2024-03-13"))
    assert len(root.findall("MAKEINSTANCE")) == len(root.findall("EVENT")) > 10
    assert root.find("TLINK") is not None


def test_times_keep_their_modifiers_and_odd_values_stay_valid():
    times = [
        Time("t1", 0, 1, "a", "SET", "P1W", mod="APPROX", freq="2X", quant="EVERY"),
        Time("t2", 2, 3, "b", "TIME", "2024-03-13T10:00+02:00", mod="roughly", freq="a lot"),
    ]
    first, second = valid(Document("d", "a b c", times=times, events=[Event("e1", 4, 5, "c")]))[:2]
    assert [first.get(name) for name in ("mod", "freq", "quant")] == ["APPROX", "2X", "EVERY"]
    assert (second.get("value"), second.get("comment")) == ("2024-03-13T10:00", times[1].value)
