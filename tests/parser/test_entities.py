"""The people and organisations that the parser finds, and the words that stand for them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document
from tlink.document.model import Block, BlockKind, Entity, Message, Span
from tlink.document.validation import validate
from tlink.english.names import fullest, read_name


@pytest.fixture
def entities(parser):
    """Each entity's name, with the words of its mentions."""

    def find(text, **fields):
        (document,) = parser.parse([Document("d", text, **fields)])
        return {e.name: [text[m.start : m.end] for m in e.mentions] for e in document.entities}

    return find


def test_places_products_dates_and_cited_cases_are_nobody(parser):
    text = (
        "On Monday, Dr. Ann Lee of Northwind Traders, Inc. flew a Boeing 737 from Texas to Paris. "
        "See Brown v. Miller, 347 U.S. 483 (1954). In Brown, the court upheld the Clean Water Act."
    )
    (document,) = parser.parse([Document("d", text)])
    assert [(entity.name, entity.kind) for entity in document.entities] == [
        ("Ann Lee", "person"),
        ("Northwind Traders, Inc.", "organisation"),
    ]


@pytest.mark.parametrize(
    ("text", "name", "mentions"),
    [
        ("Tom Vale joined in 2001. Vale left.", "Tom Vale", ["Tom Vale", "Vale"]),
        ("Tom Vale joined in 2001. He resigned in 2010.", "Tom Vale", ["Tom Vale", "He"]),
        ("Judge Ann B. Lee presided. Ms. Lee left.", "Ann B. Lee", ["Ann B. Lee", "Lee"]),
        (
            "The Securities and Exchange Commission sued. The SEC won. The Commission appealed.",
            "Securities and Exchange Commission",
            ["Securities and Exchange Commission", "SEC", "Commission"],
        ),
        (
            "Acme Corp., a Delaware corporation (the “Seller” or “we”), agreed. We paid.",
            "Acme Corp.",
            ["Acme Corp.", "Seller", "We"],
        ),
        (
            "Plaintiff Ann Lee sued Acme Corp. in 2001. Plaintiff was fired in 2000.",
            "Ann Lee",
            ["Plaintiff", "Ann Lee", "Plaintiff"],
        ),
        ("Hale, Dorr & Co. sued. Hale won.", "Hale, Dorr & Co.", ["Hale, Dorr & Co.", "Hale"]),
        ("Ann Hill joined in May. The board fired Hill.", "Ann Hill", ["Ann Hill", "Hill"]),
        ("Joe London lived in London. London is big.", "Joe London", ["Joe London"]),
        ("A 7-year-old girl was admitted. She recovered.", "the girl", ["girl", "She"]),
    ],
)
def test_short_forms_stand_for_the_full_name(entities, text, name, mentions):
    assert entities(text)[name] == mentions


@pytest.mark.parametrize(
    ("text", "unsure"),
    [
        ("John Smith and Mary Smith married in 1990. Smith left in 1995.", "Smith"),
        ("John Smith, Sr. founded it. John Smith, Jr. sold it. Smith died in 1990.", "Smith"),
        ("John Smith was hired in 1990. Mrs. Smith sued in 1996.", "Smith"),
        ("Tom Vale met Bob Chan in May. He was arrested in June.", "He"),
        ("Tom Vale joined in 2001. She resigned in 2010.", "She"),
        ("Acme Corp. said that it is time to leave.", "it"),
        ("Plaintiff Ann Lee and plaintiff Bo Chan sued. Plaintiff was fired.", "Plaintiff"),
        ("ANN LEE, a member of the Yale Faculty, Plaintiff. Plaintiff was fired.", "Plaintiff"),
        ("The Assembly Energy Committee met. Then the Assembly voted.", "Assembly"),
        ("Plaintiff Ann Lee sued. To win, a plaintiff must show harm.", "plaintiff"),
    ],
)
def test_what_is_unsure_is_given_to_nobody(entities, text, unsure):
    found = entities(text)
    assert found
    assert [name for name, words in found.items() if unsure in words and len(words) > 1] == []


def test_a_title_tells_a_couple_apart(entities):
    found = entities("John Smith and Mary Smith married. Mrs. Smith sued. Mr. Smith paid.")
    assert found == {"John Smith": ["John Smith", "Smith"], "Mary Smith": ["Mary Smith", "Smith"]}


def test_a_message_says_who_i_and_you_are(entities):
    text = 'Jim, I sent you the draft. The clerk said "I lost it".\n\nI refuse.'
    quoted = [Block(BlockKind.QUOTED_MESSAGE, text.index("I refuse"), len(text))]
    found = entities(text, message=Message("Ann Lee", ["James Chan"]), blocks=quoted)
    assert (found["Ann Lee"], found["James Chan"]) == (["I"], ["Jim", "you"])
    to_many = entities("I sent you the draft.", message=Message("Ann Lee", ["Bo Chan", "Cy Ng"]))
    assert to_many == {"Ann Lee": ["I"]}


def test_a_surname_in_a_message_need_not_be_the_recipient(entities):
    found = entities("Governor Davis signed the bill.", message=Message("Ann Lee", ["Tom Davis"]))
    assert list(found) == ["Davis"]


def test_a_callers_own_entities_are_kept(entities):
    own = [Entity("x", "the founder", [Span(0, 8)])]
    assert entities("Tom Vale met Bob Chan.", entities=own) == {"the founder": ["Tom Vale"]}


PIECES = """Ann Lee Mr. Smith , Inc. Jr. & and of the Bank v. ( ) “ ” " Plaintiff plaintiffs he she
it they his 's - said sued . I we Company U.S. 12 old Ø 김 _""".split()


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_words_give_valid_entities(parser, words):
    (document,) = parser.parse([Document("d", " ".join(words), message=Message("Ann Lee", ["-"]))])
    validate(document)
    assert all(entity.name and entity.mentions for entity in document.entities)


@pytest.mark.parametrize(
    ("names", "joined"),
    [
        (["José Müller", "JOSE MULLER"], True),
        (["Steve Kean", "Steven J. Kean"], True),
        (["Acme", "Acme Corp.", "ACME CORPORATION"], True),
        (["John Smith", "John A. Smith", "John B. Smith"], False),
        (["John Smith", "John Smith, Jr."], False),
        (["Acme", "Acme Inc.", "Acme Ltd"], False),
        (["Smith", "John Smith"], False),
    ],
)
def test_names_are_joined_only_with_their_one_fullest_form(names, joined):
    forms = set(fullest(set(map(read_name, names))).values())
    assert len(forms) == (1 if joined else len(names))
