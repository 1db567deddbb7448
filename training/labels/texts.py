"""The open texts that the bundled models read: Wikinews articles and the pool of other genres."""

import datetime
import email.utils
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from training.corpora import DATA

WIKINEWS = "tdg/train.txt"
POOL = "chronologies/pool"
HELD_OUT = Path(__file__).with_name("held-out.txt")

_ARTICLE = re.compile(r'^filename:<doc id="(\d+)".*\n(.*)\n((?s:.*?))^EDGE_LIST', re.MULTILINE)
_TOKENS = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]", "`` ": '"', " ''": '"'}
_TOKEN_GAP = re.compile(r" (?=[,.;:!?%]|'s\b|n't\b|' |'(?:re|ve|ll|d|m)\b)|(?<=[$£€`]) ")


class Text(NamedTuple):
    """A document that lies between two offsets of a file in the corpora's folder."""

    name: str
    file: str
    start: int
    end: int
    date: datetime.date | None

    @property
    def genre(self) -> str:
        return self.name.partition("/")[0]

    @property
    def raw(self) -> str:
        return _read(self.file)[self.start : self.end]

    def sentence(self, start: int, end: int) -> str:
        """A stretch of `raw` on one line: Wikinews is detokenised, and Markdown's marks go."""
        line = " ".join(self.raw[start:end].split())
        if self.file != WIKINEWS:
            return re.sub(r"[*`]", "", line)
        for token, written in _TOKENS.items():
            line = line.replace(token, written)
        return _TOKEN_GAP.sub("", line)

    @property
    def readable(self) -> str:
        """The whole text. Wikinews has a sentence a line, and each becomes a paragraph."""
        if self.file != WIKINEWS:
            return self.raw
        return "\n\n".join(self.sentence(*line.span()) for line in re.finditer(".+", self.raw))


def open_texts() -> dict[str, Text]:
    """The texts by name, without those that are held out to test chronologies on."""
    held_out = set(HELD_OUT.read_text("utf-8").split())
    return {text.name: text for text in (*_articles(), *_pool()) if text.name not in held_out}


def _articles() -> Iterator[Text]:
    for match in _ARTICLE.finditer(_read(WIKINEWS)):
        try:
            date = datetime.datetime.strptime(match[2].strip(), "%B %d , %Y").date()
        except ValueError:
            date = None
        yield Text(f"news/{match[1]}", WIKINEWS, *match.span(3), date)


def _pool() -> Iterator[Text]:
    for path in sorted((DATA / POOL).glob("*/*")):
        name = f"{path.parent.name}/{path.name}"
        text, start, date = _read(f"{POOL}/{name}"), 0, None
        if path.suffix == ".eml":
            start = text.index("\n\n") + 2
            date = email.utils.parsedate_to_datetime(email.message_from_string(text)["Date"]).date()
        yield Text(name, f"{POOL}/{name}", start, len(text), date)


@cache
def _read(file: str) -> str:
    return (DATA / file).read_text("utf-8")
