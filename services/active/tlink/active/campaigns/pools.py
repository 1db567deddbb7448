"""Makes a campaign's pool, and opens it for its rounds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from tlink.active.campaigns.dates import DateQuestions
from tlink.active.campaigns.intake import Intake, PoolInput
from tlink.active.campaigns.mentions import MentionQuestions
from tlink.active.campaigns.order import OrderQuestions
from tlink.active.campaigns.pairs import PairPool
from tlink.active.campaigns.passages import LINE, PassagePool, Questions
from tlink.active.campaigns.record import CampaignRecord
from tlink.active.campaigns.rounds import Rounds
from tlink.active.campaigns.spending import budget_of
from tlink.active.campaigns.store import compress, decompress
from tlink.active.campaigns.stored_pool import Annotate, Lines, StoredPool
from tlink.active.strategies import strategy_named
from tlink.batching.batches import batches, isolated
from tlink.document import Document, Failure
from tlink.formats.tables.items import ITEM
from tlink.protocols.campaigns import Plan
from tlink.protocols.classifier import ModelRegistry
from tlink.protocols.items import Kind
from tlink.protocols.parser import DocumentParser
from tlink.protocols.tasks import MAX_ITEMS
from tlink.runtime.errors import LimitError


@dataclass(frozen=True)
class Pools:
    """Makes and opens pools, with the parser and the models that their rounds need."""

    parser: DocumentParser
    models: ModelRegistry
    annotate: Annotate

    def begin(self, name: str, plan: Plan, pool: PoolInput) -> tuple[CampaignRecord, list[bytes]]:
        """A new campaign with its test set and first round, and the chunks of its pool."""
        budget_of(plan, 1)
        strategy_named(plan.strategy)
        plan = replace(plan, model=self.models.classifier(plan.model or None).info.name)
        record, intake = CampaignRecord(name, plan, pool=0), Intake()
        if plan.design.kind is Kind.RELATIONS:
            chunks = compress(intake.pair_lines(pool, self.parser, plan.relabel))
        else:
            chunks = self._passages(record, intake, pool)
        record.pool = sum(intake.sizes.values()) + intake.ready_made
        check_size(record)
        if record.trains:
            self.rounds(record, partial(decompress, chunks)).begin(intake.sizes)
        record.warnings += intake.warnings()
        return record, chunks

    def rounds(self, record: CampaignRecord, lines: Lines) -> Rounds:
        """The steps of this campaign, over its stored pool."""
        pool: StoredPool = PairPool(lines, self.parser, self.models)
        if record.whole_documents:
            pool = PassagePool(lines, _question(record.plan), self._reader(record.plan))
        return Rounds(record, pool, self.models)

    def _reader(self, plan: Plan) -> Annotate:
        return self._parse_with_chances if plan.design.kind.is_ticked else self.annotate

    def _parse_with_chances(
        self, documents: Iterable[Document | Failure], model: str
    ) -> Iterator[Document | Failure]:
        """Events and times need only the parser, which also says how sure it is of each word."""
        parser = self.parser.adapted(self.models.classifier(model).corrections, chances=True)
        for batch in batches(documents):
            yield from isolated(parser.parse, batch)

    def _passages(self, record: CampaignRecord, intake: Intake, pool: PoolInput) -> list[bytes]:
        """The documents with their items or, if there will be no rounds, the items alone."""
        plan = record.plan
        chunks = compress(
            intake.passage_lines(
                pool, plan.design.kind, _question(plan), self._reader(plan), plan.model
            )
        )
        if plan.rounds and not intake.ready_made:
            record.whole_documents = len(intake.sizes) > 1
            if record.whole_documents:
                return chunks
            record.warnings.append(
                "The pool is one document, which leaves none to test on: this campaign only "
                "collects answers."
            )
        passages = (p for line in decompress(chunks) for p in LINE.validate_json(line).passages)
        return compress(ITEM.dump_json(each.item, exclude_defaults=True) for each in passages)


def check_size(record: CampaignRecord) -> None:
    """Refuses a campaign that could send out more items than a task holds."""
    if min(record.pool, budget_of(record.plan, record.pool).limit) > MAX_ITEMS:
        raise LimitError(f"a campaign sends out up to {MAX_ITEMS:,} items: set a smaller budget")


def _question(plan: Plan) -> Questions:
    if plan.design.kind.is_ticked:
        return MentionQuestions(plan.design.kind, widened=plan.rounds > 0)
    return OrderQuestions() if plan.design.kind is Kind.ORDER else DateQuestions()
