"""Describes pairs of tellings for the scorer: how alike their words, roles and stories are.

Dates are left out, so that two sources can be seen to tell one thing although their dates differ.
"""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.bags import meanings, overlap, to_unit_rows
from tlink.chronology.happenings.neighbours import nearest_passages
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import Floats, Ints, word_table

LIKENESSES = 18
"""So many features come first that can only make it likelier that a pair is of one happening."""


class Profiles:
    """A collection's records, which it takes from the tellings, and what is worked out from them.

    `actions` has a vector for each word that names a happening, and `action_of` each telling's.
    """

    def __init__(self, tellings: Tellings) -> None:
        self.tellings, self.sentences, self.passages = tellings.take_records()
        self.documents, self.outlines = tellings.documents, tellings.outlines
        words, self.action_of = np.unique(
            self.tellings["rows"].view("u4")[:, 0], return_inverse=True
        )
        vectors = word_table().vectors[words[:, None].view("u2")]
        self.actions = to_unit_rows(vectors.sum(1))
        self.sentence_meanings = meanings(self.sentences["words"])
        self._passage_meanings = meanings(self.passages["words"])
        self.neighbours = nearest_passages(self.passages["words"])
        # Passages of one story have the same neighbours, even if they share few words.
        self._circles = self.neighbours.copy()
        self._circles["weight"] = to_unit_rows(self.neighbours["weight"].astype(np.float32) ** 2)

    def describe(self, first: Ints, second: Ints) -> Floats:
        """A row for each pair, which is the same whichever of the two comes first."""
        one, other = self.tellings.take(first), self.tellings.take(second)
        own, theirs = self.sentences.take(one["sentence"]), self.sentences.take(other["sentence"])
        in_one_document = self.documents[first] == self.documents[second]

        def in_the_others_sentence(bag: str) -> list[Floats]:
            return _in_order(overlap(one[bag], theirs["words"]), overlap(other[bag], own["words"]))

        traits = (each["traits"].astype(np.float32).T for each in (one, other))
        least, most = _in_order(*traits)
        columns = [
            *(one[name] == other[name] for name in ("lemma", "form", "root")),
            _cosines(self.actions, self.action_of[first], self.action_of[second]),
            *self._stories(one["passage"], other["passage"]) * ~in_one_document,
            *(overlap(own[bag], theirs[bag]) for bag in ("words", "names")),
            _cosines(self.sentence_meanings, one["sentence"], other["sentence"]),
            *(overlap(one[bag], other[bag]) for bag in ("near", "agent", "theme", "roles")),
            self._roles_meanings(first, second),
            *in_the_others_sentence("roles"),
            in_one_document,
            one["sentence"] == other["sentence"],
            *_in_order(
                overlap(one["agent"], other["theme"]), overlap(other["agent"], one["theme"])
            ),
            *in_the_others_sentence("own"),
            *least,
            *most,
        ]
        return np.array(columns, np.float32).T.copy()

    def _stories(self, first: Ints, second: Ints) -> Floats:
        """Rows that say how alike these passages are. Many pairs of tellings share one pair."""
        count = len(self.passages)
        keys, back = np.unique(first.astype(np.int64) * count + second, return_inverse=True)
        first, second = np.divmod(keys, count)
        own, theirs = self.passages.take(first), self.passages.take(second)
        rows = [
            *(overlap(own[bag], theirs[bag]) for bag in ("words", "names")),
            overlap(self._circles.take(first, 0), self._circles.take(second, 0)),
            _cosines(self._passage_meanings, first, second),
        ]
        return np.array(rows).take(back, 1)

    def _roles_meanings(self, first: Ints, second: Ints) -> Floats:
        """Their vectors are not kept, since they would take more room than all the records."""
        places, back = np.unique(np.concatenate((first, second)), return_inverse=True)
        vectors = meanings(self.tellings.take(places)["roles"])
        return _cosines(vectors, *back.reshape(2, -1))


def _cosines(vectors: Floats, first: NDArray[np.integer], second: NDArray[np.integer]) -> Floats:
    products: Floats = np.einsum("ij,ij->i", vectors.take(first, 0), vectors.take(second, 0))
    return products


def _in_order(one: Floats, other: Floats) -> list[Floats]:
    return [np.minimum(one, other), np.maximum(one, other)]
