"""A task as its facts have left it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.rules import fails_gold, is_right, judgments_wanted
from tlink.protocols.tasks import Action, Answer, Item, Standing


@dataclass(slots=True, eq=False)
class Entry:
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
class Worker:
    """`lease` outlives its hold on the item, so that a late answer can still be taken."""

    name: str
    invited: bool = False
    token_hash: str | None = None
    entries: list[Entry] = field(default_factory=list)
    lease: facts.Leased | None = None
    undoable: facts.Leased | None = None
    gold: list[Entry] = field(default_factory=list)
    forgiven: int = 0
    gold_answered: int = 0
    gold_missed: int = 0
    barred: bool = False
    stopped: bool = False

    @property
    def standing(self) -> Standing:
        if self.stopped:
            return Standing.STOPPED
        if not self.invited:
            return Standing.PLATFORM
        return Standing.ACTIVE if self.token_hash else Standing.REVOKED


class TaskState:
    def __init__(self, created: facts.Created) -> None:
        self.design = created.design
        self.salt = created.salt
        self.quota: int | None = None
        self.entries: dict[str, Entry] = {}
        self.gold: list[Entry] = []
        self.queue: list[Entry] = []  # the entries that want judgments, by place
        self.workers: dict[str, Worker] = {}
        self.by_token: dict[str, Worker] = {}
        self.owner_token_hash: str | None = None
        self.held: dict[str, facts.Leased] = {}
        self.repeats: dict[tuple[str, str, int], facts.Judged] = {}  # paid for, but not used
        self.paid = 0
        self.wanted = 0
        self.awaited = 0

    def affords(self, judgments: int) -> bool:
        promised = len(self.held) + self.awaited
        return self.quota is None or self.paid + promised + judgments <= self.quota

    def kept(self, entry: Entry) -> dict[str, Answer]:
        """The entry's answers, by worker, that count."""
        return {
            name: judged.answer
            for name, judged in entry.judged.items()
            if not self.workers[name].stopped
        }

    def judgment(self, entry: Entry, worker: str, sending: int) -> facts.Judged | None:
        first = entry.judged.get(worker)
        if first is None or first.sending == sending:
            return first
        return self.repeats.get((entry.item.id, worker, sending))

    def disguise(self, *parts: str) -> str:
        """A stable name that only the task can work out."""
        return sha256("\0".join((self.salt, *parts)).encode()).hexdigest()[:16]

    def apply(self, happened: Iterable[facts.Fact]) -> None:
        for fact in happened:
            getattr(self, f"_on_{fact.type}")(fact)

    def _on_added(self, fact: facts.Added) -> None:
        entry = Entry(fact.item, len(self.entries), is_gold=bool(fact.item.gold))
        self.entries[fact.item.id] = entry
        if entry.is_gold:
            self.gold.append(entry)
        self._requeue(entry)

    def _on_granted(self, fact: facts.Granted) -> None:
        self.quota = fact.quota

    def _on_invited(self, fact: facts.Invited) -> None:
        if fact.worker is None:
            self.owner_token_hash = fact.token_hash
            return
        worker = self._worker(fact.worker)
        self.by_token.pop(worker.token_hash or "", None)
        worker.invited, worker.token_hash = True, fact.token_hash
        self.by_token[fact.token_hash] = worker

    def _on_ruled(self, fact: facts.Ruled) -> None:
        worker = self.workers[fact.worker]
        if fact.ruling is Action.REVOKE:
            self.by_token.pop(worker.token_hash or "", None)
            worker.token_hash = None
            self._release(worker)
            return
        worker.barred = fact.ruling is Action.STOP
        if not worker.barred:
            worker.forgiven, worker.undoable = len(worker.gold), None
        self._screen(worker)

    def _on_settled(self, fact: facts.Settled) -> None:
        entry = self.entries[fact.item]
        if entry.is_gold:
            entry.item = replace(entry.item, gold=fact.answer)
            for name in entry.judged:
                self._screen(self.workers[name])
        else:
            entry.settled = fact.answer
            self._requeue(entry)

    def _on_sent(self, fact: facts.Sent) -> None:
        entry = self.entries[fact.item]
        entry.awaited += fact.judgments
        entry.sendings += 1
        self.awaited += fact.judgments

    def _on_recalled(self, _: facts.Recalled) -> None:
        self.awaited = 0
        for entry in self.entries.values():
            entry.awaited = 0

    def _on_leased(self, fact: facts.Leased) -> None:
        worker = self.workers[fact.worker]
        self._release(worker)
        if not worker.stopped:  # the answer stored with this lease may have stopped them
            worker.lease = self.held[worker.name] = fact
            self.entries[fact.item].holders.add(worker.name)

    def _on_lapsed(self, fact: facts.Lapsed) -> None:
        self._release(self.workers[fact.worker])

    def _on_judged(self, fact: facts.Judged) -> None:
        worker, entry = self._worker(fact.worker), self.entries[fact.item]
        self.paid += 1
        if entry.awaited and not worker.invited:
            entry.awaited -= 1
            self.awaited -= 1
        if worker.name in entry.judged:
            self.repeats[fact.item, fact.worker, fact.sending] = fact
            return
        self._release(worker)
        worker.undoable, worker.lease = worker.lease, None
        worker.entries.append(entry)
        entry.judged[worker.name] = fact
        if entry.is_gold:
            worker.gold.append(entry)
            self._screen(worker)
        self._requeue(entry)

    def _on_undone(self, fact: facts.Undone) -> None:
        worker, entry = self.workers[fact.worker], self.entries[fact.item]
        worker.undoable = None
        worker.entries.remove(entry)
        del entry.judged[worker.name]
        self.paid -= 1
        if entry.is_gold:
            worker.gold.remove(entry)
            self._screen(worker)
        self._requeue(entry)

    def _worker(self, name: str) -> Worker:
        if name not in self.workers:
            self.workers[name] = Worker(name)
        return self.workers[name]

    def _release(self, worker: Worker) -> None:
        if lease := self.held.pop(worker.name, None):
            self.entries[lease.item].holders.discard(worker.name)

    def _screen(self, worker: Worker) -> None:
        """Marks the worker's gold afresh, so that correcting a question can clear them."""
        marks = [
            is_right(entry.item, entry.judged[worker.name].answer)
            for entry in worker.gold[worker.forgiven :]
            if entry.item.gold
        ]
        worker.gold_answered, worker.gold_missed = len(marks), marks.count(False)
        stopped = worker.barred or fails_gold(worker.gold_answered, worker.gold_missed)
        if stopped != worker.stopped:
            worker.stopped = stopped
            self._release(worker)
            for entry in worker.entries:
                self._requeue(entry)

    def _requeue(self, entry: Entry) -> None:
        closed = entry.is_gold or entry.settled
        wanted = 0 if closed else judgments_wanted(self.design, Counter(self.kept(entry).values()))
        if bool(wanted) != bool(entry.wanted):
            index = bisect_left(self.queue, entry.place, key=lambda queued: queued.place)
            if wanted:
                self.queue.insert(index, entry)
            else:
                del self.queue[index]
        self.wanted += wanted - entry.wanted
        entry.wanted = wanted
