"""The layout of plain text and Markdown, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document, Time
from tlink.document.model import Block, BlockKind
from tlink.parser.blocks import find_blocks, with_blocks
from tlink.parser.sentences import split_sentences


def found(text, kind):
    return [(text[b.start : b.end], b.depth) for b in find_blocks(text) if b.kind == kind]


def sentences(text, **parts):
    return [" ".join(s.words) for s in split_sentences(with_blocks(Document("d", text, **parts)))]


def test_marked_headings_keep_their_level():
    text = "Outage\n======\n\n## Timeline ##\nIt began.\n\nCauses\n------\nA disk filled.\n"
    assert found(text, "heading") == [("Outage", 1), ("## Timeline ##", 2), ("Causes", 2)]
    assert sentences(text) == ["Outage", "Timeline", "It began .", "Causes", "A disk filled ."]


def test_dates_and_clock_times_nest_under_plain_headings():
    text = (
        "Site diary\n\nFIRST WEEK\n\nMonday 4 March 2024\nThe crane came.\n\n9:15 am\nIt fell.\n\n"
        "5 March 2024\nWe rested.\n\nSECOND WEEK\n\nNothing happened."
    )
    assert found(text, "heading") == [
        ("Site diary", 1),
        ("FIRST WEEK", 2),
        ("Monday 4 March 2024", 3),
        ("9:15 am", 4),
        ("5 March 2024", 3),
        ("SECOND WEEK", 2),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The parties signed an agreement that was dated\nMarch 5, 2020\nand later amended it.",
        "The notice that the landlord sent to tenants on\n5 March 2020 - a Thursday - was void.",
        "14 May saw the worst storm of the year.\n\nIt passed.",
        "He paid 2 * 3 * 4 dollars for file_name_one, and wrote to <a@example.org>.",
        "The rate rose from 2.5 to 3.5 in No.4 Shaft.",
        "``We won,'' he said. ``It's over.''",
    ],
)
def test_prose_has_no_blocks(text):
    assert find_blocks(text) == []


def test_an_item_holds_its_sub_items():
    text = "Steps taken were:\n1. Stopped the\n   pump\n   - drained it\n2. Left\n\nAll was well."
    assert found(text, "list-item") == [
        ("1. Stopped the\n   pump\n   - drained it", 1),
        ("- drained it", 2),
        ("2. Left", 1),
    ]
    assert sentences(text)[1:] == ["Stopped the pump", "drained it", "Left", "All was well ."]


@pytest.mark.parametrize(
    "stamp",
    [
        "09:14 -",
        "[2024-03-05 09:14:02]",
        "9.14 a.m.",
        "5 March 2024:",
        "Mar 5 -",
        "1998 –",
        "09:14",
    ],
)
def test_a_logs_line_is_an_item_and_one_sentence_with_its_stamp(stamp):
    lines = [f"{stamp} The pump stopped", f"{stamp} Pressure fell"]
    assert found("\n".join(lines), "list-item") == [(line, 1) for line in lines]
    assert len(sentences("\n".join(lines))) == 2


@pytest.mark.parametrize(
    "text",
    [
        "| When | What |\n|:--|--|\n| 5 May | It broke. We left. |\n| 6 May. | mended |",
        "When\tWhat\n5 May\tIt broke. We left.\n6 May.\tmended",
    ],
)
def test_a_row_is_never_joined_with_the_next_nor_cut_between_cells(text):
    cells = [cell for cell, _ in found(text, "table-cell")]
    assert cells == ["When", "What", "5 May", "It broke. We left.", "6 May.", "mended"]
    rows = [sentence.replace(" |", "") for sentence in sentences(text)]
    assert rows == ["When What", "5 May It broke .", "We left .", "6 May . mended"]


def test_markup_is_not_words():
    text = (
        "- **On 5 May** we [merged it](https://x.example/2019/01/02_(a)) in `main`.<br>\n"
        "<!-- due 1 June -->\n![chart of 2020](a.png)\n> It _failed_ at the shop.4  We left[2]."
    )
    assert sentences(text) == [
        "On 5 May we merged it in main .",
        "It failed at the shop .",
        "We left .",
    ]


def test_front_matter_and_code_are_read_a_line_at_a_time():
    text = "---\ntitle: the fall\ndate: 2020-01-02\n---\nIt fell.\n```sh\n# stop the\npump\n```\n"
    assert [block.kind for block in find_blocks(text) if block.kind != "markup"] == [
        "furniture",
        "code",
    ]
    assert sentences(text) == [
        "title : the fall",
        "date : 2020-01-02",
        "It fell .",
        "# stop the",
        "pump",
    ]


@pytest.mark.parametrize(
    "furniture",
    [
        "FILED Oct 05, 2022",
        "FILED\nUnited States Court of Appeals\nOctober 5, 2022",
        "Case 1:22-cv-1 Document 5 Filed 10/05/22 Page 1 of 9",
        "- 12 -",
        "By: /s/ Ann Lee",
        "Kind regards,\nAnn Lee\nHead of Claims",
    ],
)
def test_furniture(furniture):
    text = f"The suit was filed in May.\n\n{furniture}\n\nThe court heard it in June."
    assert [line for line, _ in found(text, "furniture")] == furniture.splitlines()


def test_a_sentence_goes_on_past_a_pages_foot():
    foot = "\n\nAcme Report, 1 June 2021\nPage {} of 2\n\n"
    text = f"The company was founded in 2017 and bought the{foot.format(1)}mill in 2019."
    assert sentences(text + foot.format(2)) == [
        "The company was founded in 2017 and bought the mill in 2019 ."
    ]


def test_a_pleadings_line_numbers_are_not_words():
    lines = ["The tenant sued the owner of the flat in", "May 1991, and the court then heard the"]
    lines += ["case in the spring of the next year and", "gave judgment for the owner, who sold"]
    lines += ["the flat."]
    text = "\n".join(f"{number:2}   {line}" for number, line in enumerate(lines, start=1))
    assert sentences(text) == sentences(" ".join(lines))


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r"), ("\n", "\r\n"), (" ", "\xa0"), ("09:14", "\x1b[32m09:14\x1b[0m")]
)
def test_other_ways_to_save_a_text_give_the_same_layout(old, new):
    text = "# Outage\n\nLog\n---\n09:14 - It stopped\n09:20 - We left\n```\nkill 9\n```\n- Done"

    def layout(text):
        return sentences(text), [(b.kind, b.depth) for b in find_blocks(text) if b.kind != "markup"]

    assert layout(text.replace(old, new)) == layout(text)


def test_what_a_document_brings_is_kept_and_the_rest_is_found():
    text = "A title\n\n5 May 2020\nWe met [then](2020-05-05)."
    title, time = Block(BlockKind.HEADING, 0, 7, 4), Time("t", 34, 44, "2020-05-05")
    blocks = with_blocks(Document("d", text, blocks=[title], times=[time])).blocks
    assert [block.start for block in blocks if block.kind == "heading"] == [0, 9]
    assert blocks[0] == title
    assert "2020-05-05" in sentences(text, times=[time])[-1]


PIECES = "\n|\n\n|\r\n|\t| |  |# |- |1. |```|---|**|_|[a](b)|<b>|5 May|9:15|Page 1|Word|AND|the|.|>"


@given(st.lists(st.sampled_from([*PIECES.split("|"), "|"]), max_size=30).map("".join))
def test_blocks_are_in_order_and_no_sentence_crosses_one(text):
    document = with_blocks(Document("d", text))
    assert all(0 <= block.start < block.end <= len(text) for block in document.blocks)
    assert document.blocks == sorted(document.blocks, key=lambda b: (b.start, -b.end))
    assert with_blocks(document) == document
    for sentence in split_sentences(document):
        for block in document.blocks:
            inside = {block.start <= start < block.end for start in sentence.starts}
            if block.kind == "markup":
                assert inside == {False}
            elif block.kind != "table-cell":
                assert len(inside) == 1
