"""A message's body as plain text, in which ">" marks the lines that are quoted."""

import re
from collections.abc import Iterator

_BLOCKQUOTE = re.compile(r"(?i)<(/?)blockquote\b[^<>]*>")
# Private-use characters, which carry the bounds of a quotation through the HTML reader.
_OPENS, _CLOSES = "\ue0a0", "\ue0a1"
_DEEPEST_QUOTE = 50


def html_body(markup: str) -> str:
    """The visible text of an HTML body, with ">" before its quoted lines."""
    from tlink.formats.documents.html import visible_text

    marked = _BLOCKQUOTE.sub(lambda tag: f"<p>{_CLOSES if tag[1] else _OPENS}</p>", markup)
    depth, lines = 0, []
    for line in visible_text(marked).split("\n"):
        if _OPENS in line or _CLOSES in line:
            depth = max(0, depth + line.count(_OPENS) - line.count(_CLOSES))
            line = line.replace(_OPENS, "").replace(_CLOSES, "")
        lines.append("> " * min(depth, _DEEPEST_QUOTE) + line)
    return "\n".join(lines)


def plain_body(text: str) -> str:
    """A plain body with its line ends made uniform."""
    return re.sub(r"\r+\n|\r", "\n", text)


def unflowed(text: str, deletes_space: bool) -> str:
    """Joins the lines of a `format=flowed` body (RFC 3676), which end in a space if they go on."""
    return "\n".join(_paragraphs(text.split("\n"), deletes_space))


def _paragraphs(lines: list[str], deletes_space: bool) -> Iterator[str]:
    pieces: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        marks = line[: len(line) - len(line.lstrip(">"))]
        words = line[len(marks) :].removeprefix(" ")
        is_soft = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if is_soft and deletes_space else words)
        is_same_depth = len(following) - len(following.lstrip(">")) == len(marks)
        if not (is_soft and is_same_depth and following[len(marks) :].strip()):
            yield (marks and f"{marks} ") + "".join(pieces)
            pieces = []
