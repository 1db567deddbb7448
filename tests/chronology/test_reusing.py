"""What is taken over from the last run never changes a timeline."""

import datetime
import io
import random
from dataclasses import replace

import numpy as np
import pytest

from tlink import api
from tlink.chronology import grouping
from tlink.chronology.collection import Builder
from tlink.chronology.happenings import finding
from tlink.chronology.happenings.scorer import Scorer
from tlink.document import Document
from tlink.protocols.chronology import TimelineOptions

STORIES = [
    ("Norvale Mining", "Anika Rao", "copper smelter", "Tasmania"),
    ("Brightwater Ferries", "Tomas Lindqvist", "passenger ferry", "Gothenburg"),
    ("Kestrel Airways", "Miriam Okafor", "cargo hangar", "Lagos"),
    ("Halden Dairies", "Pierre Aubert", "cheese cellar", "Normandy"),
    ("Orchid Textiles", "Wei Lun Tan", "cotton warehouse", "Penang"),
    ("Redfern Brewing", "Carla Mendes", "barley silo", "Porto"),
]
SENTENCES = [
    "A fire destroyed the {thing} in {place} on {day}.",
    "The {thing} was destroyed on {day}, and the blaze injured workers in {place}.",
    "{firm} bought the {thing} on {day}.",
    "{firm} denied buying the {thing}.",
    "Police arrested {person} in {place} on {day}.",
    "{person} was arrested after the fire.",
    "An explosion occurred at the {thing} on {day}.",
    "{person} resigned from {firm} on {day}.",
]


def article(number, luck):
    story = dict(zip(("firm", "person", "thing", "place"), luck.choice(STORIES), strict=True))
    sentences = [
        each.format(day=f"{luck.choice([3, 3, 3, 3, 9, 14, 20, 26])} May 2021", **story)
        for each in luck.sample(SENTENCES, luck.randint(1, 4))
    ]
    return Document(f"article-{number}", " ".join(sentences), datetime.date(2021, 5, 28))


@pytest.fixture(scope="module")
def articles():
    luck = random.Random(0)
    return [api.annotate(article(number, luck)) for number in range(70)]


@pytest.fixture(autouse=True)
def _every_collection_is_large(monkeypatch):
    monkeypatch.setattr(grouping, "FEWEST_TELLINGS", 1)


@pytest.fixture
def work(monkeypatch):
    """Counts the pairs that are scored and the tellings that are clustered."""
    counts, chances, clusters = {"pairs": 0, "tellings": 0}, Scorer.chances, finding.sure_clusters

    def counted_chances(scorer, features):
        counts["pairs"] += len(features)
        return chances(scorer, features)

    def counted_clusters(lot, habits):
        counts["tellings"] += len(lot.tellings)
        return clusters(lot, habits)

    monkeypatch.setattr(Scorer, "chances", counted_chances)
    monkeypatch.setattr(finding, "sure_clusters", counted_clusters)
    return counts


class Memory:
    content = None

    def recall(self):
        return self.content

    def keep(self, content):
        self.content = content

    def findings(self):
        return [each.tolist() for each in np.load(io.BytesIO(self.content)).values()]


def timeline(documents, memory=None):
    builder = Builder(TimelineOptions(), memory=memory)
    for document in documents:
        builder.add(document)
    return builder.chronology()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_change_the_timeline_is_that_of_a_run_from_nothing(articles, seed):
    luck, memory = random.Random(seed), Memory()
    documents = luck.sample(articles, 40)
    for step in range(15):
        place, change = luck.randrange(len(documents)), luck.choice("+++--~=<")
        if change == "+":  # often a copy of one that is there
            documents.insert(place, replace(luck.choice(articles), id=f"added-{step}"))
        elif change == "-":
            del documents[place]
        elif change == "~":
            documents[place] = replace(documents[place], date=datetime.date(2021, 5, 4))
        elif change == "<":
            documents.insert(0, documents.pop(place))
        fresh, blank = timeline(documents), Memory()
        assert timeline(documents, memory) == timeline(documents, blank) == fresh
        # A wrong chance seldom shows in a small timeline, so every pair is compared too.
        assert memory.findings() == blank.findings()
    assert any(entry.sources > 2 for entry in fresh.entries)


def test_the_files_may_come_in_another_order(articles):
    """Many tellings then keep their ids, but ties are settled otherwise."""
    documents, memory, blank = articles[:12], Memory(), Memory()
    timeline(documents[::-1], memory)
    assert timeline(documents, memory) == timeline(documents, blank)
    assert memory.findings() == blank.findings()


def test_only_the_story_of_a_new_file_is_merged_again(articles, work, tmp_path):
    def run(documents):
        work.update(pairs=0, tellings=0)
        api.annotate_to(tmp_path / "t.csv", documents, cache=tmp_path / "c")
        return dict(work)

    text = "Floods closed the Zambezi bridge on 2 June 2019. The flooded bridge closed that day."
    more = [*articles, Document("new", text)]
    whole, added, unchanged = run(articles), run(more), run(more)
    assert all(0 < added[name] < whole[name] for name in whole)
    assert unchanged == {"pairs": 0, "tellings": 0}


@pytest.mark.parametrize(("before", "after"), [(70, 0), (0, 70)])
def test_a_file_that_changes_its_place_leaves_the_rest_known(articles, work, before, after):
    flood, memory = api.annotate("Floods closed the Zambezi bridge on 2 June 2019."), Memory()
    timeline([*articles[:before], flood, *articles[before:]], memory)
    whole, work["pairs"] = work["pairs"], 0
    timeline([*articles[:after], flood, *articles[after:]], memory)
    assert work["pairs"] < whole / 2
