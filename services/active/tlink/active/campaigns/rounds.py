"""The steps of a campaign: freeze a test set, select, train, and select again."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from tlink.active.campaigns.holding_out import hold_out
from tlink.active.campaigns.progress import labels_digest
from tlink.active.campaigns.record import CampaignRecord, Round
from tlink.active.campaigns.spending import affordable, budget_of
from tlink.active.campaigns.stored_pool import Labels, StoredPool
from tlink.active.strategies import strategy_named
from tlink.document.links import LinkKind
from tlink.formats.corpora.merge import fingerprint
from tlink.protocols.classifier import ModelRegistry, TrainingOptions
from tlink.protocols.corrections import DATES, EVENTS, TIMES
from tlink.protocols.items import Kind
from tlink.runtime.errors import AlreadyExistsError, InputError

# What each task's labels teach. The events that order and dates are asked about are tlink's own.
_PARTS = {
    Kind.RELATIONS: (LinkKind.TIME.value,),
    Kind.EVENTS: (EVENTS,),
    Kind.TIMES: (TIMES,),
    Kind.ORDER: (LinkKind.EVENT.value,),
    Kind.DATES: (DATES,),
}


@dataclass(frozen=True)
class Rounds:
    """Takes a campaign through its rounds. Each step changes `record`, for the caller to store."""

    record: CampaignRecord
    pool: StoredPool
    models: ModelRegistry

    def begin(self, sizes: dict[str, int]) -> None:
        """Draws the test set and the first round. `sizes` counts the pool's items by document."""
        record, plan = self.record, self.record.plan
        items = min(record.pool, affordable(budget_of(plan, record.pool)))
        wanted = math.ceil(plan.test_share * items)
        seen = self._known_documents()
        record.held_out = hold_out(sizes, wanted, plan.test_share, seen, plan.seed)
        if items < 2:
            raise InputError("the budget must buy at least two items, and the gold among them")
        if known := seen.intersection(record.held_out):
            record.warnings.append(
                f"The starting model was trained on {len(known)} of the test set's documents, so "
                "every round's accuracy is too high. Use a pool that it has not seen."
            )
        held_out, at_random = set(record.held_out), strategy_named("random")
        record.test = self.pool.select(
            lambda document, _: document in held_out, wanted, at_random, plan.model, plan.seed
        )
        predictions = self.pool.predict(record.test, plan.model)
        record.rounds = [Round(model=plan.model, predictions=predictions)]
        self.open_next(math.ceil((items - len(record.test)) / plan.rounds))
        if record.pool_used_up:
            raise InputError(
                "outside the test set this pool has only Level-0 pairs, which the strategy "
                f"{plan.strategy!r} skips: add documents, or choose the strategy 'uncertainty'"
            )

    def open_next(self, size: int) -> None:
        """Adds a round of the `size` items that are most worth asking."""
        record, model = self.record, self.record.newest_model.model
        held_out, taken = set(record.held_out), set(record.training_pairs)
        keys = self.pool.select(
            lambda document, key: document not in held_out and key not in taken,
            size,
            strategy_named(record.plan.strategy),
            model,
            record.plan.seed,
        )
        if keys:
            record.rounds.append(Round(keys, guesses=self.pool.predict(keys, model)))
        record.pool_used_up = not keys

    def train(self, labels: Labels, model_made: Collection[str]) -> None:
        """Gives the last round a model of what the starting model knows and all these labels."""
        record, digest = self.record, labels_digest(labels)
        last, before = record.rounds[-1], record.newest_model if labels else record.rounds[0]
        if digest == before.digest:
            record.rounds[-1] = replace(before, pairs=last.pairs, guesses=last.guesses)
            return
        documents = self.pool.documents(labels)
        preset = self.models.classifier(record.plan.model).info.preset
        options = TrainingOptions(
            preset, base=record.plan.model, parts=_PARTS[record.plan.design.kind]
        )
        name = f"{record.name}-round-{len(record.rounds) - 1}"
        try:
            self.models.train(name, documents, options)
        except AlreadyExistsError:  # models never change, and this round has had other labels
            name = f"{name}-{digest[:6]}"
            self.models.train(name, documents, options)
        record.rounds[-1] = replace(
            last,
            model=name,
            labels=len(labels),
            digest=digest,
            predictions=self.pool.predict(record.test, name),
            model_made=sum(key in model_made for key in labels),
        )

    def _known_documents(self) -> set[str]:
        """Those with a sentence that the starting model was trained on, under whatever name."""
        learned = set(self.models.classifier(self.record.plan.model).info.sentences)
        return {
            document
            for document, sentences in self.pool.sentences()
            if not learned.isdisjoint(map(fingerprint, sentences))
        }
