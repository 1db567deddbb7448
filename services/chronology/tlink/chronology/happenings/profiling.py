"""Writes a document's tellings, and the words around them, as records of numbers.

They depend on no other document, so they can be stored. A long document is cut into passages, which
are compared as if each were an article. Pick records with `take`: indexing them is far slower.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from struct import Struct, pack
from typing import NamedTuple

import numpy as np
from msgspec import msgpack

from tlink.chronology.happenings.bags import SLOT, Wanted, bags_of, places_in_runs
from tlink.chronology.happenings.chorus import days_in_chorus
from tlink.chronology.happenings.restating import DENIALS
from tlink.chronology.happenings.signing import AGENT, THEME
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import (
    Places,
    Records,
    Tokenizer,
    number_of,
    stem_of,
    word_table,
)
from tlink.english.lexicon import REPORTING

_IN_A_PASSAGE = 80
_NEAR_CHARACTERS = 30
_OPENING_SENTENCES = 2

PASSAGE = np.dtype([("words", SLOT, 48), ("names", SLOT, 24)])
SENTENCE = np.dtype([("words", SLOT, 16), ("names", SLOT, 8)])
_BAGS = {"near": 6, "agent": 4, "theme": 4, "roles": 8, "own": 1}
"""A telling's bags, and their widths: of the words around it, of its roles, and of its lemma."""
_ACTION = np.dtype(
    [("lemma", "i4"), ("form", "i4"), ("root", "i4"), ("rows", "u2", 2), ("traits", "f4", 4)]
)
"""Numbers for the word that names a happening, and the table's `rows` for its lemma and form."""
TELLING = np.dtype(
    [
        *((name, SLOT, (width,)) for name, width in _BAGS.items()),
        *((name, _ACTION[name]) for name in ("lemma", "form", "root", "rows")),
        ("sentence", "i4"),
        ("passage", "i4"),
        ("days", "f4", 2),
        ("traits", "f2", 13),
    ],
    align=True,
)
OUTLINE = np.dtype(
    [
        ("act", "i8"),
        ("claim", "i8"),
        ("mention", "i4"),
        ("is_a_subject", "?"),
        ("denies", "?"),
        ("counts_days", "?"),
    ]
)
"""The little that is read of every telling, and not only of those that are compared.

`act` is a hash of who does what, and to what. `claim` is one of that with the date that the text
gives it, or else 0; it `counts_days` if that is from the story's own origin.
"""
NO_MENTION = -1
_encode = msgpack.Encoder().encode
_pack_outline = Struct("=8s8si???").pack


class Profile(NamedTuple):
    """A document's tellings, each `encoded`; and their records, with those of their sentences and
    passages, as bytes."""

    encoded: Sequence[bytes] = ()
    outlines: bytes = b""
    tellings: bytes = b""
    sentences: bytes = b""
    passages: bytes = b""

    def only(self, kept: Sequence[int]) -> "Profile":
        """That of the tellings at these places."""
        places = np.array(kept, np.intp)
        tellings = np.frombuffer(self.tellings, TELLING).take(places)
        sentences, tellings["sentence"] = np.unique(tellings["sentence"], return_inverse=True)
        passages, tellings["passage"] = np.unique(tellings["passage"], return_inverse=True)
        return Profile(
            [self.encoded[place] for place in kept],
            np.frombuffer(self.outlines, OUTLINE).take(places).tobytes(),
            tellings.tobytes(),
            np.frombuffer(self.sentences, SENTENCE).take(sentences).tobytes(),
            np.frombuffer(self.passages, PASSAGE).take(passages).tobytes(),
        )


def profile_of(text: str, tellings: Sequence[Telling], tokenizer: Tokenizer) -> Profile:
    """The tellings are those of this text, and in its order."""
    if not tellings:
        return Profile()
    records = np.zeros(len(tellings), TELLING)
    sentences, passages = _fill_bags(records, text, tellings, tokenizer)
    actions = np.frombuffer(b"".join([_action(t.lemma, t.words, t.tag) for t in tellings]), _ACTION)
    for name in ("lemma", "form", "root", "rows"):
        records[name] = actions[name]
    records["days"] = list(map(days_in_chorus, tellings))
    sentence, passage = sentences.take(records["sentence"]), passages.take(records["passage"])
    is_own_word = passage["words"]["stem"] == records["own"]["stem"]
    records["traits"].T[:] = [
        *actions["traits"].T,
        [AGENT in telling.arguments for telling in tellings],
        [THEME in telling.arguments for telling in tellings],
        *(records[role]["stem"][:, 0] > 0 for role in ("agent", "theme")),
        *((bag["stem"] > 0).sum(1) / bag.shape[1] for bag in (records["roles"], sentence["words"])),
        sentence["names"]["stem"][:, 0] > 0,
        records["sentence"] < _OPENING_SENTENCES,
        4
        * passage["words"]["weight"][np.arange(len(records)), is_own_word.argmax(1)]
        * is_own_word.any(1),
    ]
    encoded, outlines = list(map(_encode, tellings)), b"".join(map(_outline, tellings))
    return Profile(encoded, outlines, records.tobytes(), sentences.tobytes(), passages.tobytes())


def _outline(telling: Telling) -> bytes:
    roles, extent = telling.arguments, telling.extent
    act = blake2b(
        _encode((telling.lemma, roles.get(AGENT), roles.get(THEME))), digest_size=8
    ).digest()
    is_dated = extent and telling.is_claimed
    return _pack_outline(
        act,
        blake2b(act + _encode(extent), digest_size=8).digest() if is_dated else b"",
        NO_MENTION if telling.mention is None else telling.mention,
        telling.is_a_subject,
        telling.status in DENIALS,
        extent and extent.origin,
    )


def _fill_bags(
    records: Records, text: str, tellings: Sequence[Telling], tokenizer: Tokenizer
) -> tuple[Records, Records]:
    """Returns the sentences and the passages, and writes on each record which are its own."""
    offsets = np.fromiter(chain.from_iterable(map(_offsets, tellings)), np.intp)
    starts, ends, sentence_starts, sentence_ends = offsets.reshape(len(tellings), -1).T
    is_first = places_in_runs(sentence_starts) == 0
    records["sentence"] = is_first.cumsum() - 1
    passages = -(-len(tellings) // _IN_A_PASSAGE)
    firsts = np.arange(passages + 1) * len(tellings) // passages
    records["passage"] = np.arange(passages).repeat(firsts[1:] - firsts[:-1])
    cuts = np.concatenate(([0], sentence_ends[firsts[1:-1] - 1], [len(text)]))
    before = np.maximum(starts - _NEAR_CHARACTERS, sentence_starts)
    after = np.minimum(ends + _NEAR_CHARACTERS, sentence_ends)
    # The tellings' roles and lemmas are written after the text, so that they are stretches of it.
    parts = [text, *chain.from_iterable(map(_parts, tellings))]
    bounds = (np.fromiter(map(len, parts), np.intp) + 1).cumsum()
    agent, theme, others, lemma = bounds[:-1].reshape(len(tellings), -1).T
    wanted = [
        *_words_and_names(sentence_starts[is_first], sentence_ends[is_first], SENTENCE),
        *_words_and_names(cuts[:-1], cuts[1:], PASSAGE),
        Wanted(_in_turn(before, ends), _in_turn(starts, after), _BAGS["near"], pieces=2),
        Wanted(agent, theme, _BAGS["agent"]),
        Wanted(theme, others, _BAGS["theme"]),
        Wanted(agent, lemma, _BAGS["roles"]),
        Wanted(lemma, bounds[4::4], _BAGS["own"]),
    ]
    bags = bags_of(tokenizer.tokens(" ".join(parts)), wanted)
    for name, each in zip(_BAGS, bags[4:], strict=True):
        records[name] = each
    return _as_records(SENTENCE, *bags[:2]), _as_records(PASSAGE, *bags[2:4])


def _offsets(telling: Telling) -> tuple[int, int, int, int]:
    start, sentence = telling.start, telling.sentence_start
    return start, start + len(telling.words), sentence, sentence + len(telling.sentence)


def _parts(telling: Telling) -> tuple[str, str, str, str]:
    """Its agent, its theme, its other roles and its lemma."""
    roles = telling.arguments.copy()
    return roles.pop(AGENT, ""), roles.pop(THEME, ""), " ".join(roles.values()), telling.lemma


def _in_turn(firsts: Places, seconds: Places) -> Places:
    return np.array((firsts, seconds)).T.ravel()


def _words_and_names(starts: Places, ends: Places, kind: np.dtype[np.void]) -> list[Wanted]:
    words, names = kind["words"].shape[0], kind["names"].shape[0]
    return [Wanted(starts, ends, words), Wanted(starts, ends, names, only_names=True)]


def _as_records(kind: np.dtype[np.void], words: Records, names: Records) -> Records:
    records = np.empty(len(words), kind)
    records["words"], records["names"] = words, names
    return records


@lru_cache(maxsize=2**14)
def _action(lemma: str, words: str, tag: str) -> bytes:
    table, form = word_table(), words.lower()
    rows = table.rows.get(lemma, 0), table.rows.get(form.partition(" ")[0], 0)
    traits = table.rarity[rows[0]], tag.startswith("N"), tag == "NNS", lemma in REPORTING
    return pack("=3i2H4f", *map(number_of, (lemma, form, stem_of(lemma))), *rows, *traits)
