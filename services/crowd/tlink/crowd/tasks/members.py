"""The items and the workers of a task, each with what has happened to it."""

from dataclasses import dataclass, field

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.rules import fails_gold, is_right
from tlink.protocols.items import Answer, Item
from tlink.protocols.tasks import Standing, WorkerRole


@dataclass(slots=True, eq=False)
class ItemEntry:
    """An item with its judgments by worker, the workers who hold it, and how many more it wants."""

    item: Item
    place: int
    is_gold: bool
    judged: dict[str, facts.Judged] = field(default_factory=dict)
    holders: set[str] = field(default_factory=set)
    settled: Answer = ()
    wanted: int = 0
    awaited: int = 0  # from a platform
    sendings: int = 0

    @property
    def room(self) -> int:
        """The judgments that it wants, and that nobody has been asked for."""
        return self.wanted - len(self.holders) - self.awaited

    @property
    def possible_sendings(self) -> range:
        return range(max(self.sendings, 1))


@dataclass(slots=True, eq=False)
class CrowdWorker:
    """A worker of a task, with their answers and their record on the gold.

    `lease` outlives its hold on the item, so that a late answer can still be taken.

    `undone` is the answer that they last took back, by the ticket `undone_by`. The first `forgiven`
    of their gold answers count against them no more, and the first `forgotten` not at all.
    """

    name: str
    role: WorkerRole = WorkerRole.PERSON
    decisive: bool = False
    invited: bool = False
    token_hash: str | None = None
    entries: list[ItemEntry] = field(default_factory=list)
    lease: facts.Leased | None = None
    undoable: facts.Leased | None = None
    undone: facts.Judged | None = None
    undone_by: str = ""
    skipped: set[str] = field(default_factory=set)
    gold: list[ItemEntry] = field(default_factory=list)
    forgiven: int = 0
    forgotten: int = 0
    gold_answered: int = 0
    gold_missed: int = 0
    barred: bool = False
    stopped: bool = False

    @property
    def is_model(self) -> bool:
        return self.role is WorkerRole.MODEL

    @property
    def standing(self) -> Standing:
        if self.stopped:
            return Standing.STOPPED
        if not self.invited:
            return Standing.PLATFORM
        return Standing.ACTIVE if self.token_hash else Standing.REVOKED

    def mark_gold(self) -> bool:
        """Counts their gold afresh, as a question may have been corrected. True if they fail."""
        marks = {
            place: is_right(entry.item, entry.judged[self.name].answer)
            for place, entry in enumerate(self.gold)
            if entry.item.gold
        }
        self.gold_answered, self.gold_missed = len(marks), len(marks) - sum(marks.values())
        counted = [
            right
            for place, right in marks.items()
            if place >= (self.forgotten if right else self.forgiven)
        ]
        return fails_gold(len(counted), counted.count(False))
