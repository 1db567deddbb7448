"""Simulated workers on TempEval-2's training pairs: who is stopped, and how good the model is.

Honest workers are right 80% of the time, and 95% on gold. A mistake is one of the other two of
BEFORE, OVERLAP and AFTER, so that mistakes can outvote the truth. Spammers are of three sorts.
"""

import random
from collections.abc import Callable
from statistics import mean
from tempfile import TemporaryDirectory

from tests.campaigns.people import GOLD, Annotator, pair
from tests.processes import RedisServer
from tlink.active.campaigns.gains import paired_gain
from tlink.active.campaigns.pairs import as_answer
from tlink.active.campaigns.pools import Pools
from tlink.active.campaigns.service import Campaigns
from tlink.active.candidates import candidates_of
from tlink.classifier.registry import Registry
from tlink.crowd.tasks import dispatch, facts, owner
from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.state import TaskState
from tlink.document import Document
from tlink.formats.corpus import read_corpus
from tlink.parser.parser import Parser
from tlink.protocols.campaigns import Plan, Stage
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.items import RELATION_ANSWERS, Item
from tlink.protocols.questions import documents_of_answers
from tlink.protocols.tasks import Design
from tlink.runtime.stores import open_durable
from training.corpora import DATA

FOLDS = 5
STARTING_DOCUMENTS = 6
TEAM = 20
SCREENED = 500
ORDERS = ("BEFORE", "OVERLAP", "AFTER")

Worker = Callable[[Item, str], str]
"""Answers an item, given the truth."""

chance = random.Random(0)


def honest(item: Item, truth: str) -> str:
    right = chance.random() < (0.95 if item.text in GOLD else 0.8)
    return truth if right else chance.choice([label for label in ORDERS if label != truth])


SPAMMERS: dict[str, Worker] = {
    "any of the five answers": lambda *_: chance.choice(RELATION_ANSWERS),
    "any of the three orders": lambda *_: chance.choice(ORDERS),
    "always OVERLAP": lambda *_: "OVERLAP",
}


def stopped_after(worker: Worker, opening: list[facts.Fact]) -> int | None:
    """How many items one worker answers before being stopped, if the gold ever stops them."""
    state = TaskState(facts.Created(Design(judgments=1), salt=str(chance.random())))
    state.apply([*opening, facts.Invited("w", "token")])
    record = state.workers["w"]
    state.apply(dispatch.lease(state, record, 0))
    while (lease := state.held.get("w")) and len(record.gold) < len(state.gold):
        item = state.entries[lease.item].item
        answer = worker(item, item.gold[0] if item.gold else "OVERLAP")
        state.apply(dispatch.judge(state, record, lease.ticket, [answer], "", 0))
    return len(record.entries) if record.stopped else None


def screening() -> None:
    opening = [
        facts.Added(item) for item in (*owner.builtin_gold(Design()), *map(pair, range(400)))
    ]
    ever = mean(stopped_after(honest, opening) is not None for _ in range(SCREENED))
    print(f"honest workers ever stopped, through all the gold: {ever:.1%}")
    for name, spammer in SPAMMERS.items():
        ends = [stopped_after(spammer, opening) or 10**6 for _ in range(SCREENED)]
        share, median = mean(end <= 30 for end in ends), sorted(ends)[SCREENED // 2]
        print(f"spammers ({name}) stopped within 30: {share:.1%}; median {median}")


class Experiment:
    def __init__(self, redis_url: str) -> None:
        parser, redis = Parser(), open_durable(redis_url)
        corpus = read_corpus([DATA / "tempeval2" / "train"]).documents
        self.documents = parser.parse(corpus, all_trees=False, vectors=True)
        self.tasks, self.models = Tasks(redis), Registry(redis, lambda: parser)
        self.campaigns = Campaigns(redis, self.tasks, Pools(parser, self.models, annotate=None))
        labelled = [c for document in self.documents for c in candidates_of(document) if c.label]
        self.experts = {c.question.key: (c.question, c.label) for c in labelled}

    def campaign(self, name: str, pool: list[Document]) -> tuple[str, list[str]]:
        """Runs one to its end, and gives its last model and the pairs that it trained on."""
        status = self.campaigns.create(
            name, Plan(model="start", relabel=True, test_share=0.1), pool
        )
        spammers = [chance.choice(list(SPAMMERS.values())) for _ in range(TEAM // 5)]
        workers = spammers + [honest] * (TEAM - len(spammers))
        team = [(Annotator(self.tasks, str(n), name), worker) for n, worker in enumerate(workers)]
        while status.stage is not Stage.FINISHED:
            truth = {
                (r.item.text, r.item.event, r.item.time): as_answer(self.experts[r.item.id][1])
                for r in self.tasks.results(name)
            }
            while busy := [(a, w, turn) for a, w in team if (turn := a.turn()).item]:
                for annotator, worker, turn in busy:
                    item = turn.item
                    right = GOLD.get(item.text) or [truth[item.text, item.event, item.time]]
                    annotator.answer(turn, worker(item, right[0]))
            status = self.campaigns.advance(name)
        stopped = [worker.standing == "stopped" for worker in status.task.workers]
        task, last = status.task, status.rounds[-1]
        print(
            f"{name}: {last.labels} labels from {task.paid} judgments ({task.gold} gold, "
            f"{task.discarded} discarded); stopped {sum(stopped[: len(spammers)])} of "
            f"{len(spammers)} spammers and {sum(stopped[len(spammers) :])} honest workers"
        )
        asked = [result.item.id for result in self.tasks.results(name)]
        return last.model, asked[status.test_items :]

    def marks(self, model: str, documents: list[Document]) -> list[bool]:
        found = []
        for document, result in zip(
            documents, self.models.classifier(model).classify(documents), strict=True
        ):
            predicted = {(link.event, link.time): link.relation for link in result.links}
            found += [
                predicted[ids].coarse == link.relation.coarse
                for link in document.links
                if (ids := (link.event, link.time)) in predicted
            ]
        return found

    def run(self) -> None:
        documents = [document for document in self.documents if document.links]
        chance.shuffle(documents)
        self.models.train("start", documents[:STARTING_DOCUMENTS], TrainingOptions())
        documents = documents[STARTING_DOCUMENTS:]
        marks: dict[str, list[bool]] = {"start": [], "crowd": [], "experts": []}
        for fold in range(FOLDS):
            pool = [document for n, document in enumerate(documents) if n % FOLDS != fold]
            crowd, pairs = self.campaign(f"fold-{fold}", pool)
            by_experts = documents_of_answers(self.experts[key] for key in pairs)
            self.models.train(f"experts-{fold}", by_experts, TrainingOptions(base="start"))
            for name, model in zip(marks, ("start", crowd, f"experts-{fold}"), strict=True):
                marks[name] += self.marks(model, documents[fold::FOLDS])
        print(", ".join(f"{name} {mean(right):.1%}" for name, right in marks.items()))
        gain = paired_gain(marks["crowd"], marks["experts"])
        print(
            f"crowd less experts on {len(marks['crowd'])} held-out pairs: {gain.difference:+.1%} "
            f"({gain.low:+.1%} to {gain.high:+.1%})"
        )


def main() -> None:
    screening()
    with TemporaryDirectory() as folder:
        server = RedisServer(folder, "--appendonly", "no")
        try:
            Experiment(server.url).run()
        finally:
            server.stop()


if __name__ == "__main__":
    main()
