import datetime

import pytest

from tlink.document import Document, Event, Link, Relation, Time
from tlink.document.model import DateLink, EventLink
from tlink.formats.corpora.merge import merge_documents
from tlink.formats.corpora.tempeval2 import read_tempeval2
from tlink.formats.corpus import is_corpus, read_corpus, read_exclusions
from tlink.runtime.errors import InputError, NotFoundError

FILLER = "The old mill by the river stood empty for many years while the town grew around it and on"
CAT = """<Document doc_name="1_1ecbplus.xml">
<token t_id="1" sentence="0">Monday</token><token t_id="2" sentence="1">Fires</token>
<token t_id="3" sentence="1">broke</token><token t_id="4" sentence="1">Friday</token>
<token t_id="5" sentence="1">out</token>
<Markables>
<TIME_DATE m_id="1" DCT="TRUE" value="2009-11-30T10:00Z"><token_anchor t_id="1"/></TIME_DATE>
<TIME_DATE m_id="2" DCT="FALSE" value=""><token_anchor t_id="4"/></TIME_DATE>
<ACTION_OCCURRENCE m_id="4"><token_anchor t_id="3"/><token_anchor t_id="5"/></ACTION_OCCURRENCE>
<NEG_ACTION_STATE m_id="3"><token_anchor t_id="2"/></NEG_ACTION_STATE>
<ACTION_OCCURRENCE m_id="5"/>
</Markables><Relations>
<TLINK relType="AFTER"><source m_id="2"/><target m_id="4"/></TLINK>
<TLINK relType="BEGUN_ON"><source m_id="2"/><target m_id="3"/></TLINK>
<TLINK relType="AFTER"><source m_id="1"/><target m_id="3"/></TLINK>
<TLINK relType="CONTAINS"><source m_id="2"/><target m_id="5"/></TLINK>
<TLINK><source m_id="1"/><target m_id="4"/></TLINK>
</Relations></Document>"""


@pytest.fixture
def tempeval2(tmp_path):
    """One document, `doc`, whose last sentence is FILLER."""
    sentences = ["\" It did n't open on March 15 , 2007", "It shut", FILLER]
    tables = {
        "base-segmentation.tab": [
            ("doc", s, t, word)
            for s, text in enumerate(sentences)
            for t, word in enumerate(text.split())
        ],
        "event-extents.tab": [("doc", 1, 1, "event", "e7", 1), ("doc", 0, 4, "event", "e5", 1)],
        "timex-extents.tab": [("doc", 0, token, "timex3", "t3", 1) for token in (6, 8, 9)],
        "timex-attributes.tab": [("doc", 0, 6, "timex3", "t3", 1, "value", "2007-03-15")],
        "tlinks-timex-event.tab": [
            ("doc", "e5", "t3", "OVERLAP"),
            ("doc", "e7", "t3", "NON-RELATED"),
        ],
        "tlinks-dct-event.tab": [("doc", "e5", "t0", "BEFORE")],
        "tlinks-main-events.tab": [("doc", "e7", "e5", "AFTER")],
        "dct-en.txt": [("doc", "20070401")],
    }
    (folder := tmp_path / "tables").mkdir()
    for name, rows in tables.items():
        (folder / name).write_text("".join("\t".join(map(str, row)) + "\r\n" for row in rows))
    return folder


def relations(document):
    texts = {mention.id: mention.text for mention in (*document.events, *document.times)}
    return [(texts[link.event], link.relation, texts[link.time]) for link in document.links]


def test_tempeval2_keeps_quotes_gaps_and_links_across_sentences(tempeval2):
    (document,) = read_corpus([tempeval2]).documents
    assert document.sentences[0].words[0] == '"'
    assert (document.date, document.times[0].value) == (datetime.date(2007, 4, 1), "2007-03-15")
    assert [event.id for event in document.events] == ["e5", "e7"]
    assert relations(document) == [
        ("open", "OVERLAP", "March 15 , 2007"),
        ("shut", "NOT-RELATED", "March 15 , 2007"),
    ]


def test_tempeval2_keeps_links_to_the_date_and_between_events(tempeval2):
    (document,) = read_corpus([tempeval2]).documents
    assert document.date_links == [DateLink("e5", Relation.BEFORE)]
    assert document.event_links == [EventLink("e7", "e5", Relation.AFTER)]


def test_a_later_copy_adds_its_new_date_links_and_event_links(timeml):
    def link(source, relation, end):
        return f'<TLINK relType="{relation}" eventInstanceID="ei{source}" {end}/>'

    first = timeml(
        f"It {{e1 rose}} and {{e2 fell}} and shut. {FILLER}",
        link(1, "BEFORE", 'relatedToTime="t0"'),
    )
    links = [link(number, "AFTER", 'relatedToTime="t0"') for number in (7, 8, 9)]
    links.append(link(8, "AFTER", 'relatedToEventInstance="ei7"'))
    body = f"It {{e7 rose}} and {{e8 fell}} and {{e9 shut}}. {FILLER}"
    (document,) = read_corpus([first, timeml(body, "".join(links), folder="later")]).documents
    assert document.date_links == [DateLink("e1", Relation.BEFORE), DateLink("e2", Relation.AFTER)]
    assert document.event_links == [EventLink("e2", "e1", Relation.AFTER)]
    assert len(document.events) == 2


def test_cat_may_spell_its_relations_in_lower_case(tmp_path):
    (tmp_path / "a.xml").write_text(CAT.replace("relType", "reltype"))
    assert len(read_corpus([tmp_path]).documents[0].links) == 2


def test_cat_knows_which_sentences_were_judged(tmp_path):
    def judged():
        (document,) = read_corpus([topic]).documents
        return [document.text[span.start : span.end] for span in document.judged]

    (topic := tmp_path / "topics" / "1").mkdir(parents=True)
    (topic / "1_1ecbplus.xml").write_text(CAT)
    assert judged() == ["Fires broke Friday out"]
    listed = "Topic,File,Sentence Number\n1,1ecbplus,0\n1,2ecb,1\n"
    (tmp_path / "ECBplus_coreference_sentences.csv").write_text(listed)
    assert judged() == ["Monday"]


def test_a_bad_row_is_named(tempeval2):
    (tempeval2 / "event-extents.tab").write_text("doc\t0\t99\tevent\te1\t1\n")
    with pytest.raises(InputError, match=r"event-extents\.tab, line 1: doc has no token 99"):
        read_corpus([tempeval2])


def test_cat_reads_its_links_from_the_time(tmp_path):
    (tmp_path / "1_1ecbplus.xml.xml").write_text(CAT)
    corpus = read_corpus([tmp_path])
    (document,) = corpus.documents
    assert (document.id, document.date) == ("1_1ecbplus", datetime.date(2009, 11, 30))
    assert relations(document) == [
        ("broke", "BEFORE", "Friday"),
        ("Fires", "OVERLAP-OR-AFTER", "Friday"),
    ]
    assert document.date_links == [DateLink("e3", Relation.BEFORE)]
    assert corpus.skipped == {
        "links to mentions outside the text": 1,
        "links without a label": 1,
    }


def test_a_dense_list_stands_in_for_the_links_beside_it(timeml):
    own = '<TLINK relType="AFTER" eventInstanceID="ei1" relatedToTime="t1"/>'
    folder = timeml("It {e1 rose} and {e2 fell} {t1 2024 then}.", own).parent
    (folder / "list.txt").write_text("doc\tt1\te1\ta\ndoc\te2\tt1\tv\ndoc\te1\te2\tb\n")
    (document,) = read_corpus([folder]).documents
    assert relations(document) == [("rose", "BEFORE", "then"), ("fell", "VAGUE", "then")]
    (folder / "doc.tml").unlink()
    with pytest.raises(InputError, match=r"doc\.tml was not found"):
        read_corpus([folder])


def test_a_pair_in_two_corpora_counts_once(tempeval2, timeml):
    body = "\"It didn't {e1 open} on {t1 2007-03-15 March 15}, 2007. It shut. "
    body += FILLER.replace("grew", "{e2 grew}")
    links = "".join(
        f'<TLINK relType="AFTER" eventInstanceID="ei{n}" relatedToTime="t1"/>' for n in (1, 2)
    )
    corpus = read_corpus([tempeval2, timeml("LONDON (AP) - " + body, links)])
    (document,) = corpus.documents
    assert [found[:2] for found in relations(document)] == [
        ("open", "OVERLAP"),
        ("shut", "NOT-RELATED"),
        ("grew", "AFTER"),
    ]
    assert corpus.skipped["pairs that an earlier corpus labels"] == 1


def labelled(name, text, day=None):
    start = text.index("rained")
    events, times = [Event("e1", start, start + 6, "rained")], [Time("t1", 0, 5, text[:5])]
    return Document(
        name, text, day, [], events, times, [Link("e1", "t1", Relation.OVERLAP)], True, True
    )


def test_only_copies_are_merged():
    first, day = (
        labelled("1", "Today it rained.", datetime.date(2024, 1, 1)),
        datetime.date(2020, 1, 1),
    )
    others = [labelled("1", "Today she rained blows."), labelled("2", first.text, day)]
    merged = merge_documents([[first], [*others, labelled("renamed", "Today it rained .")]])
    assert [document.id for document in merged] == ["1", "1~2", "2"]


def test_a_link_in_text_that_the_first_copy_lacks_is_kept():
    first = labelled("a", f"Today it rained. {FILLER} {FILLER}")
    second = labelled("a", f"Later {FILLER} {FILLER} it rained")
    assert [len(document.links) for document in merge_documents([[first], [second]])] == [1, 1]


def test_exclusions_ignore_case_and_extension(tmp_path, marked_news):
    (names := tmp_path / "names.txt").write_bytes(
        "# held out\r\nNEWS00\r\n\r\nnews01.tml\r\n".encode("utf-16")
    )
    corpus = read_corpus([marked_news], read_exclusions(names))
    assert (len(corpus.documents), corpus.summary()) == (22, "Skipped excluded documents: 2")


def test_formats_are_recognised_in_a_folder(tmp_path):
    files = {
        "a.txt": "Plain.",
        "b.conllu": "1\tWord\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "c.jsonl": '{"text": "Lines."}',
        "d.json": '[\n {\n "text": "List."\n }\n]',
        "e.json": '{"text": "One."}\n{"text": "Two."}\n',
        "README.txt": "About.",
        "f.png": "",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    corpus = read_corpus([tmp_path])
    assert [d.text for d in corpus.documents] == [
        "Plain.",
        "Word",
        "Lines.",
        "List.",
        "One.",
        "Two.",
    ]
    assert corpus.skipped == {"files that are not part of a corpus": 2}
    assert not any(is_corpus(tmp_path / name) for name in files)


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no file in this folder"):
        read_corpus([tmp_path])
    (tmp_path / "empty.jsonl").touch()
    with pytest.raises(InputError, match="there is no document"):
        read_corpus([tmp_path])
    with pytest.raises(NotFoundError):
        read_corpus([tmp_path / "absent"])


@pytest.mark.parametrize(
    ("folder", "documents", "events", "times", "links"),
    [
        ("tempeval2/train", 162, 5688, 1052, 958),
        ("tempeval2/test", 20, 968, 156, 138),
        ("tempeval1/train", 162, 6773, 1080, 1489),
        ("tempeval1/test", 20, 1075, 144, 169),
        ("tempeval3/timebank", 183, 6698, 1243, 1295),
        ("tempeval3/aquaint", 73, 4431, 579, 1378 - 2),
        ("tempeval3/platinum", 20, 746, 138, 153 - 3),
        ("timebank-dense", 36, 1498, 250, 2001),
    ],
)
def test_public_corpora(corpora, folder, documents, events, times, links):
    found = read_corpus([corpora / folder]).documents
    counts = [sum(len(getattr(d, kind)) for d in found) for kind in ("events", "times", "links")]
    assert [len(found), *counts] == [documents, events, times, links]
    assert all(
        d.date and d.text[m.start : m.end] == m.text for d in found for m in d.events + d.times
    )


def test_the_blind_test_set_takes_its_answers_from_the_key(corpora):
    blind = read_tempeval2(corpora / "tempeval2/test-blind", key=corpora / "tempeval2/test")
    assert sum(len(document.links) for document in blind) == 65


def test_settings_beside_annotated_files_are_no_documents(timeml):
    folder = timeml("It {e1 rained}.").parent
    (folder / "meta.json").write_text('{"name": "pilot"}')
    corpus = read_corpus([folder])
    assert (len(corpus.documents), corpus.skipped.total()) == (1, 1)


def test_an_indented_document_in_a_json_lines_file(tmp_path):
    (tmp_path / "a.jsonl").write_text('{\n  "text": "It rained."\n}\n')
    assert read_corpus([tmp_path / "a.jsonl"]).documents[0].text == "It rained."


def test_exclusions_as_a_table_or_with_comments(tmp_path, marked_news):
    (names := tmp_path / "a.csv").write_text('name,why\n"news00",test\nnews01  # and not news02\n')
    corpus = read_corpus([marked_news], read_exclusions(names))
    assert [document.id for document in corpus.documents[:2]] == ["news02", "news03"]


def test_litter_and_links_in_a_corpus(tmp_path, timeml):
    folder = timeml("It {e1 rained}.").parent
    (pool := tmp_path / "pool").mkdir()
    (pool / "linked").symlink_to(folder)
    (folder / "back").symlink_to(pool)
    for name in ("~$labels.xlsx", "doc.tml~", "._doc.tml", "Thumbs.db"):
        (folder / name).write_text("<TimeML>")
    corpus = read_corpus([pool])
    assert ([document.id for document in corpus.documents], corpus.skipped) == (["doc"], {})


@pytest.mark.parametrize("text", ["Links\t\t\t\ndoc\te1\tt1\tb\n", "doc,e1,t1,b\n"])
def test_an_edited_dense_list_is_not_passed_over(timeml, text):
    folder = timeml("It {e1 rose} {t1 2024 then}.").parent
    (folder / "list.txt").write_text(text)
    with pytest.raises(InputError, match=r"list\.txt, line 1: expected 4 columns"):
        read_corpus([folder])
