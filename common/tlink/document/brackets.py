"""A sentence with its spans in brackets, for a table or a terminal."""

from collections.abc import Iterable


def bracketed(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    """The text with brackets round its marked spans.

    It is on one line. Each mark is a start, an end and a pair of brackets, such as `[]`.
    """
    letters = list(text)
    for start, end, brackets in marks:
        letters[start] = brackets[0] + letters[start]
        letters[end - 1] += brackets[1]
    return " ".join("".join(letters).split())
