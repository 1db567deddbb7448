import io
import os

import pytest

from tlink.formats.text import Lines, decode, decode_markup, opening_text
from tlink.runtime.errors import InputError

SAVED = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def lines(content):
    return list(Lines(io.BytesIO(content), "a.txt"))


@pytest.mark.parametrize("encoding", SAVED)
@pytest.mark.parametrize(
    "text",
    ["“Café” opened — in 1994.\r\n", "It didn’t.", "£5", "plain words", "I'll —", "Édith\rÉ"],
)
def test_text_reads_the_same_in_any_encoding(text, encoding):
    content = text.encode(encoding)
    assert decode(content, "a.txt") == "".join(lines(content)) == text
    assert opening_text(io.BufferedReader(io.BytesIO(content))).isascii() == text.isascii()


@pytest.mark.parametrize(
    "text",
    ["", "\n", "🎉🎉🎉 ÿÿ ¿? 日本", "|--|==|¦¦¦|" * 30, "é", "u,w,a\n1,Zoë,✓\n2,José,✗\n"],
)
def test_odd_but_valid_utf8_is_kept(text):
    assert decode(text.encode(), "a.txt") == "".join(lines(text.encode())) == text


@pytest.mark.parametrize("read", [lines, lambda content: decode(content, "a.txt")])
@pytest.mark.parametrize(
    "content", [b"\x89PNG\0\r\n" + bytes(range(256)), b"n\0o\0 \0m\0a\0r\0k\0"]
)
def test_what_is_not_text_is_refused(read, content):
    with pytest.raises(InputError, match=r"a\.txt.*this is not text"):
        read(content)


@pytest.mark.parametrize("encoding", SAVED)
def test_an_accent_far_down_a_file(encoding):
    text = f"{'plain ' * 1000}\n" * 300 + "café"
    assert lines(text.encode(encoding))[-1] == "café"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("He didn’t resign.\nPrice ".encode() + b"\xa35.", "He didn’t resign.\nPrice £5."),
        (b"Price \xa35.\n" + "He didn’t resign.".encode(), "Price £5.\nHe didn’t resign."),
        (b"The caf\xe9 " + "didn’t open “today”.".encode(), "The café didn’t open “today”."),
        ("He didn’t resign. …".encode()[:-1], "He didn’t resign. â€"),
    ],
)
def test_a_stray_byte_spoils_no_other(content, text):
    assert decode(content, "a.txt") == "".join(lines(content)) == text


@pytest.mark.parametrize("encoding", SAVED)
def test_a_pipe_gives_its_lines_before_it_ends(encoding):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", buffering=0) as sink:
        sink.write("café\n".encode(encoding))
        assert next(iter(Lines(source, "stdin"))) == "café\n"


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("iso-8859-1", "utf-8", "Łódź"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("utf-8", "cp1252", "café"),
    ],
)
def test_a_page_is_read_as_it_was_saved(declared, encoding, word):
    page = f'<meta charset="{declared}"><p>{word}</p>'
    assert decode_markup(page.encode(encoding), "a.html") == page
