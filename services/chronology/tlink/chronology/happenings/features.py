"""Describes pairs of tellings for the scorer: how alike their words, roles and stories are.

Dates are left out, so that two sources can be seen to tell one thing although their dates differ.
"""

import numpy as np
from numpy.typing import ArrayLike

from tlink.chronology.happenings.neighbours import nearest_passages
from tlink.chronology.happenings.signing import AGENT, THEME
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import (
    Bags,
    Floats,
    Ints,
    numbered,
    stem_of,
    unit_rows,
    word_table,
)
from tlink.english.lexicon import REPORTING

LIKENESSES = 18
"""So many features come first that can only make it likelier that a pair is of one happening."""


class Profiles:
    """The tellings as arrays. A row is a telling's, unless the name says whose it is."""

    def __init__(self, tellings: Tellings) -> None:
        items, stems, table = tellings.items, tellings.stems, word_table()
        lemmas = [telling.signature.lemma for telling in items]
        forms = [telling.words.lower() for telling in items]
        self.documents = np.array([telling.document for telling in items], np.int32)
        self.passage_of = np.array(tellings.passage_of, np.int32)
        self.sentence_of = np.array(tellings.sentence_of, np.int32)
        self.is_listed = np.array([telling.is_listed for telling in items])

        self.lemmas, self.forms = numbered(lemmas), numbered(forms)
        roots = {lemma: stem_of(lemma) for lemma in set(lemmas)}
        self.roots = numbered([roots[lemma] for lemma in lemmas])
        lemma_rows = [table.rows.get(lemma, 0) for lemma in lemmas]
        form_rows = [table.rows.get(form.partition(" ")[0], 0) for form in forms]
        self.actions = unit_rows(table.vectors[lemma_rows] + table.vectors[form_rows])

        self.passages = stems.bags(tellings.passages.words, 48)
        self.passage_names = stems.bags(tellings.passages.names, 24)
        self.passage_meanings = stems.meanings(self.passages)
        self.neighbours = nearest_passages(self.passages)
        # Passages of one story have the same neighbours, even if they share few words.
        self._circles = Bags(self.neighbours.stems, unit_rows(self.neighbours.weights**2))
        self.sentences = stems.bags(tellings.sentences.words, 16)
        self.sentence_names = stems.bags(tellings.sentences.names, 8)
        self.sentence_meanings = stems.meanings(self.sentences)
        self.near = stems.bags(tellings.near, 6)
        self.agents, self.themes = stems.bags(tellings.agents, 4), stems.bags(tellings.themes, 4)
        self.arguments = stems.bags(tellings.arguments, 8)
        self.argument_meanings = stems.meanings(self.arguments)
        self.own = stems.bags([stems.of([lemma]) if lemma else [] for lemma in lemmas], 1)

        first_sentences = self.sentence_of[np.searchsorted(self.documents, self.documents)]
        traits: list[ArrayLike] = [
            np.array(table.rarity)[lemma_rows],
            [telling.signature.tag.startswith("N") for telling in items],
            [telling.signature.tag == "NNS" for telling in items],
            [lemma in REPORTING for lemma in lemmas],
            [AGENT in telling.signature.arguments for telling in items],
            [THEME in telling.signature.arguments for telling in items],
            self.agents.stems[:, 0] > 0,
            self.themes.stems[:, 0] > 0,
            (self.arguments.stems > 0).mean(1),
            (self.sentences.stems > 0).mean(1)[self.sentence_of],
            self.sentence_names.stems[self.sentence_of, 0] > 0,
            self.sentence_of - first_sentences < 2,
            self.own.overlap(np.arange(len(items), dtype=np.int32), self.passages, self.passage_of)
            * 4,
        ]
        self.traits = np.column_stack(traits).astype(np.float32)

    def describe(self, first: Ints, second: Ints) -> Floats:
        """A row for each pair, which is the same whichever of the two comes first."""
        sentences = self.sentence_of[first], self.sentence_of[second]
        passages = self.passage_of[first], self.passage_of[second]

        def alike(bags: Bags, rows: tuple[Ints, Ints] = (first, second)) -> Floats:
            return bags.overlap(rows[0], bags, rows[1])

        def close(vectors: Floats, rows: tuple[Ints, Ints] = (first, second)) -> Floats:
            products: Floats = np.einsum("ij,ij->i", vectors[rows[0]], vectors[rows[1]])
            return products

        def both_ways(own: Bags, other: Bags, rows: tuple[Ints, Ints]) -> list[Floats]:
            there, back = own.overlap(first, other, rows[1]), own.overlap(second, other, rows[0])
            return [np.minimum(there, back), np.maximum(there, back)]

        # Many pairs of tellings share one pair of passages, whose bags are the widest.
        count = len(self.passages.stems)
        keys, back = np.unique(
            passages[0].astype(np.int64) * count + passages[1], return_inverse=True
        )
        stories = (keys // count).astype(np.int32), (keys % count).astype(np.int32)
        in_one_document = self.documents[first] == self.documents[second]
        story = [alike(self.passages, stories), alike(self.passage_names, stories)]
        story += [alike(self._circles, stories), close(self.passage_meanings, stories)]
        columns = [
            *(each[first] == each[second] for each in (self.lemmas, self.forms, self.roots)),
            close(self.actions),
            *(each[back] * ~in_one_document for each in story),
            alike(self.sentences, sentences),
            alike(self.sentence_names, sentences),
            close(self.sentence_meanings, sentences),
            *map(alike, (self.near, self.agents, self.themes, self.arguments)),
            close(self.argument_meanings),
            *both_ways(self.arguments, self.sentences, sentences),
            in_one_document,
            sentences[0] == sentences[1],
            *both_ways(self.agents, self.themes, (first, second)),
            *both_ways(self.own, self.sentences, sentences),
            np.minimum(self.traits[first], self.traits[second]),
            np.maximum(self.traits[first], self.traits[second]),
        ]
        return np.column_stack(columns).astype(np.float32, copy=False)
