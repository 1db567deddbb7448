"""Takes campaigns to their end, with the real store and queue but with no model to wait for."""

import random
from types import SimpleNamespace

from tests.campaigns.people import Annotator, articles, careful, careless, mturk_results
from tlink.active.campaigns.pools import Pools
from tlink.active.campaigns.service import Campaigns
from tlink.protocols.campaigns import Plan, Stage
from tlink.protocols.classifier import ModelInfo
from tlink.protocols.corrections import Corrections
from tlink.protocols.tasks import Design, Platform

WAYS = ("page", "platform")


class Untaught:
    """A parser and a registry that leave documents as they are."""

    def parse(self, documents, *_, **__):
        return list(documents)

    def adapted(self, *_, **__):
        return self

    def classifier(self, name=None):
        info = ModelInfo(f"{name or 'start'}@0", "default", "", False, {})
        return SimpleNamespace(
            info=info, needs_vectors=False, classify=self.parse, corrections=Corrections()
        )

    def train(self, *_):
        pass

    def models(self):
        return []


def open_campaigns(redis, tasks, parser):
    """The campaigns, and a parsed pool of more pairs than 50usd buys."""
    redis.config_set("appendfsync", "no")
    pool = parser.parse(articles(100), all_trees=False)
    return Campaigns(redis, tasks, Pools(Untaught(), Untaught(), annotate=None)), pool


def finish(campaigns, tasks, pool, dollars, price, way):
    """The status at the end, or where it got stuck. One worker in six is careless."""
    name, chance = f"{way}-{dollars}", random.Random(dollars)
    design = Design(max_judgments=chance.choice([3, 5]))
    plan = Plan(design, f"{dollars}usd", price, rounds=chance.randint(1, 3), strategy="random")
    campaigns.create(name, plan, pool[: 3 + int(dollars / float(price) / 13)])

    def hire():
        return f"w{chance.random()}", careless if chance.random() < 1 / 6 else careful

    for _ in range(100):
        if not tasks.status(name, brief=True).finished:
            (_on_the_page if way == "page" else _on_a_platform)(tasks, name, hire)
        elif campaigns.advance(name).stage is Stage.FINISHED:
            break
    return campaigns.status(name)


def _on_the_page(tasks, name, hire):
    worker, choose = hire()
    Annotator(tasks, worker, name).work(choose)


def _on_a_platform(tasks, name, hire):
    for file, batch in tasks.export_items(name, Platform.MTURK).items():
        if file.endswith(".csv"):
            workers = dict(hire() for _ in range(int(file[-5])))
            assert not tasks.import_results(name, file, mturk_results(batch, workers)).skipped
