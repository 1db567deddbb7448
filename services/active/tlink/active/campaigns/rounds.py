"""The steps of a campaign for relations: freeze a test set, select, train, and select again."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from tlink.active.budget import Budget
from tlink.active.campaigns import progress
from tlink.active.campaigns.pool import candidates_in, hold_out, predict, questions_in
from tlink.active.campaigns.record import Record, Round
from tlink.active.campaigns.spending import affordable, budget_of
from tlink.active.candidates import Candidate
from tlink.active.selection import select_among
from tlink.active.strategies import strategy_named
from tlink.formats.corpora.merge import fingerprint
from tlink.protocols.classifier import ModelRegistry, TrainingOptions
from tlink.protocols.parser import DocumentParser
from tlink.protocols.questions import labelled_documents
from tlink.runtime.errors import AlreadyExistsError, InputError


@dataclass(frozen=True)
class Rounds:
    """Each step changes `record`, which the caller then stores."""

    record: Record
    pool: Callable[[], Iterable[bytes]]
    parser: DocumentParser
    models: ModelRegistry

    def begin(self, sizes: dict[str, int]) -> None:
        """Draws the test set and the first round. `sizes` counts the pool's pairs by document."""
        record, plan = self.record, self.record.plan
        pairs = min(record.pool, affordable(budget_of(plan, record.pool)))
        wanted = math.ceil(plan.test_share * pairs)
        seen = self._known_documents()
        record.held_out = hold_out(sizes, wanted, plan.test_share, seen, plan.seed)
        if pairs < 2:
            raise InputError("the budget must buy at least two pairs, and the gold among them")
        if known := seen.intersection(record.held_out):
            record.warnings.append(
                f"The starting model was trained on {len(known)} of the test set's documents, so "
                "every round's accuracy is too high. Use a pool that it has not seen."
            )
        record.test = self._select(self._candidates(held_out=True), wanted, "random")
        record.rounds = [Round(model=plan.model, predictions=self._predictions(plan.model))]
        self.open_next(math.ceil((pairs - len(record.test)) / plan.rounds))
        if record.pool_used_up:
            raise InputError(
                "outside the test set this pool has only Level-0 pairs, which the strategy "
                f"{plan.strategy!r} skips: add documents, or choose the strategy 'uncertainty'"
            )

    def open_next(self, size: int) -> None:
        record, strategy = self.record, strategy_named(self.record.plan.strategy)
        taken = set(record.training_pairs)
        pool: Iterable[list[Candidate]] = (
            [c for c in each if strategy.allows(c.question.level) and c.question.key not in taken]
            for each in self._candidates(held_out=False)
        )
        if strategy.uses_uncertainty:
            predicted = predict(
                pool, self.parser, self.models.classifier(record.newest_model.model)
            )
            pool = ([replace(c, confidence=link.confidence) for c, link in p] for p in predicted)
        if pairs := self._select(pool, size, strategy.name):
            record.rounds.append(Round(pairs))
        record.pool_used_up = not pairs

    def train(self, labels: progress.Labels) -> None:
        """Gives the last round a model of the starting model's examples and all these labels."""
        record, digest = self.record, progress.digest_of(labels)
        last, before = record.rounds[-1], record.newest_model
        if not labels:
            before = record.rounds[0]
        if digest == before.digest:
            record.rounds[-1] = replace(before, pairs=last.pairs)
            return
        questions = questions_in(self.pool(), labels)
        documents = labelled_documents((questions[key], label) for key, label in labels.items())
        preset = self.models.classifier(record.plan.model).info.preset
        options = TrainingOptions(preset, base=record.plan.model)
        name = f"{record.name}-round-{len(record.rounds) - 1}"
        try:
            self.models.train(name, documents, options)
        except AlreadyExistsError:  # models never change, and this round has had other labels
            name = f"{name}-{digest[:6]}"
            self.models.train(name, documents, options)
        record.rounds[-1] = Round(last.pairs, name, len(labels), digest, self._predictions(name))

    def _known_documents(self) -> set[str]:
        """Those with a sentence that the starting model was trained on, under whatever name."""
        learned = set(self.models.classifier(self.record.plan.model).info.sentences)
        return {
            candidates[0].question.document
            for candidates in candidates_in(self.pool())
            if not learned.isdisjoint(map(fingerprint, {c.question.sentence for c in candidates}))
        }

    def _predictions(self, model: str) -> dict[str, str]:
        test = set(self.record.test)
        pool = ([c for c in d if c.question.key in test] for d in self._candidates(held_out=True))
        return {
            candidate.question.key: progress.as_answer(link.relation)
            for predicted in predict(pool, self.parser, self.models.classifier(model))
            for candidate, link in predicted
        }

    def _candidates(self, *, held_out: bool) -> Iterator[list[Candidate]]:
        names = set(self.record.held_out)
        for candidates in candidates_in(self.pool()):
            if (candidates[0].question.document in names) == held_out:
                yield candidates

    def _select(self, pool: Iterable[list[Candidate]], size: int, strategy: str) -> list[str]:
        picks = select_among(
            pool, Budget(pairs=size), strategy=strategy, seed=self.record.plan.seed
        )
        return [pick.question.key for pick in picks.items]
