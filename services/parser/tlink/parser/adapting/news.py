"""Knows plain news by how often it uses the commonest words, which follow genre and not subject."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import orjson

WEIGHTS = Path(__file__).with_name("news.json")
"""A logistic regression, which `training/parser/news.py` fits."""
CONSTANT = ""

_WORD = re.compile(r'[^\W\d_]+|\d+|["“”(:]')
_CHARACTERS_READ = 20_000
_PASSAGE = 2_500
_A_GOOD_PART = 1 / 3
_FEWEST_WORDS = 60  # a shorter text has no style to go by


def word_shares(text: str) -> dict[str, float]:
    """The root of each word's share of the text's opening. Numbers are one word, as quotes are."""
    words = _WORD.findall(text[:_CHARACTERS_READ].lower())
    counts = Counter("0" if word.isdigit() else '"' if word in "“”" else word for word in words)
    return {word: math.sqrt(count / len(words)) for word, count in counts.items()} | {CONSTANT: 1}


def reads_like_news(text: str) -> bool:
    """Whether the text is likelier to be news than a report, a court paper, a filing or mail."""
    weights = _weights()
    return sum(weights.get(word, 0) * share for word, share in word_shares(text).items()) > 0


def holds_news(texts: Sequence[str]) -> bool:
    """Whether a good part of the texts is news. Short ones are read together."""
    joined = " ".join(text[:_PASSAGE] for text in texts)
    starts = range(0, max(len(joined) - _PASSAGE // 2, 1), _PASSAGE)
    news = sum(reads_like_news(joined[start : start + _PASSAGE]) for start in starts)
    return news >= _A_GOOD_PART * len(starts)


def is_plain_news(text: str) -> bool:
    """As `reads_like_news`, for a text that is long enough to be sure of."""
    return len(text[:_CHARACTERS_READ].split()) >= _FEWEST_WORDS and reads_like_news(text)


@cache
def _weights() -> dict[str, float]:
    return dict(orjson.loads(WEIGHTS.read_bytes()))
