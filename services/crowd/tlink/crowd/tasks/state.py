"""A task as its facts have left it."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.members import CrowdWorker, ItemEntry
from tlink.crowd.tasks.rules import judgments_wanted
from tlink.protocols.items import Answer
from tlink.protocols.studies import Study
from tlink.protocols.tasks import OwnerAction


class TaskState:
    """A task's items, workers and quota. `apply` gives each fact to its `_on_` method."""

    def __init__(self, created: facts.Created) -> None:
        self.design = created.design
        self.salt = created.salt
        self.quota: int | None = None
        self.entries: dict[str, ItemEntry] = {}
        self.gold: list[ItemEntry] = []
        self.queue: list[ItemEntry] = []  # the entries that want judgments, by place
        self.workers: dict[str, CrowdWorker] = {}
        self.by_token: dict[str, CrowdWorker] = {}
        self.owner_token_hash: str | None = None
        self.study: Study | None = None
        self.study_token_hash: str | None = None
        self.models: set[str] = set()
        self.held: dict[str, facts.Leased] = {}
        self.repeats: dict[tuple[str, str, int], facts.Judged] = {}  # paid for, but not used
        self.rejected: set[tuple[str, str, int]] = set()
        self.paid = 0
        self.wanted = 0
        self.awaited = 0
        self.final = False

    @property
    def spare(self) -> float:
        """How many judgments the quota allows beyond those paid for or promised."""
        held = len(self.held) - sum(name in self.held for name in self.models)
        return math.inf if self.quota is None else self.quota - self.paid - held - self.awaited

    @property
    def is_spent(self) -> bool:
        return self.quota is not None and self.paid >= self.quota

    @property
    def is_finished(self) -> bool:
        return self.is_spent or not self.queue

    def affords(self, judgments: int) -> bool:
        return judgments <= self.spare

    def kept(self, entry: ItemEntry) -> dict[str, Answer]:
        """The entry's answers, by worker, that count."""
        answers = {
            name: judged.answer
            for name, judged in entry.judged.items()
            if not self.workers[name].stopped
        }
        if not self.models or self._is_confirmed(entry, answers):
            return answers
        return {name: given for name, given in answers.items() if not self.workers[name].decisive}

    def _is_confirmed(self, entry: ItemEntry, answers: dict[str, Answer]) -> bool:
        """Whether a decisive model has given tlink's guess, and nobody anything else."""
        has_model = any(self.workers[name].decisive for name in answers)
        return has_model and set(answers.values()) == {entry.item.guess}

    def judgment(self, entry: ItemEntry, worker: str, sending: int) -> facts.Judged | None:
        first = entry.judged.get(worker)
        if first and first.sending == sending:
            return first
        return self.repeats.get((entry.item.id, worker, sending))

    def disguise(self, *parts: str) -> str:
        """A stable name that only the task can work out."""
        return sha256("\0".join((self.salt, *parts)).encode()).hexdigest()[:16]

    def apply(self, happened: Iterable[facts.Fact]) -> None:
        for fact in happened:
            getattr(self, f"_on_{fact.type}")(fact)

    def _on_added(self, fact: facts.Added) -> None:
        entry = ItemEntry(fact.item, len(self.entries), is_gold=bool(fact.item.gold))
        self.entries[fact.item.id] = entry
        if entry.is_gold:
            self.gold.append(entry)
        self._requeue(entry)

    def _on_marked(self, fact: facts.Marked) -> None:
        entry = self.entries[fact.item]
        entry.item = replace(entry.item, held_out=fact.held_out, guess=fact.guess)
        self._requeue(entry)

    def _on_granted(self, fact: facts.Granted) -> None:
        self.quota = fact.quota

    def _on_sealed(self, fact: facts.Sealed) -> None:
        self.final = fact.final
        for worker in self.workers.values():
            worker.undoable = None

    def _on_invited(self, fact: facts.Invited) -> None:
        if fact.worker is None:
            self.owner_token_hash = fact.token_hash
            return
        worker = self._worker(fact.worker)
        self.by_token.pop(worker.token_hash or "", None)
        worker.invited, worker.token_hash = True, fact.token_hash
        worker.role, worker.decisive = fact.role, fact.decisive
        self.by_token[fact.token_hash] = worker
        if worker.is_model:
            self.models.add(worker.name)
            for entry in worker.entries:  # it may have had another say in them before
                self._requeue(entry)

    def _on_advertised(self, fact: facts.Advertised) -> None:
        self.study, self.study_token_hash = fact.study, fact.token_hash

    def _on_unlinked(self, _: facts.Unlinked) -> None:
        self.owner_token_hash = self.study_token_hash = None
        for worker in list(self.by_token.values()):
            self._revoke(worker)

    def _on_ruled(self, fact: facts.Ruled) -> None:
        worker = self.workers[fact.worker]
        if fact.ruling is OwnerAction.REVOKE:
            self._revoke(worker)
            return
        worker.barred = fact.ruling is OwnerAction.STOP
        if not worker.barred:
            worker.forgiven, worker.undoable = len(worker.gold), None
            if not fact.keeps_credit:
                worker.forgotten = len(worker.gold)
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
        self.paid += not worker.is_model
        if entry.awaited and not worker.invited:
            entry.awaited -= 1
            self.awaited -= 1
        if worker.name in entry.judged:
            self.repeats[fact.item, fact.worker, fact.sending] = fact
            return
        self._release(worker)
        worker.undoable, worker.lease, worker.undone = worker.lease, None, None
        worker.entries.append(entry)
        entry.judged[worker.name] = fact
        if entry.is_gold:
            worker.gold.append(entry)
            self._screen(worker)
        self._requeue(entry)

    def _on_undone(self, fact: facts.Undone) -> None:
        worker, entry = self.workers[fact.worker], self.entries[fact.item]
        worker.undone = entry.judged[worker.name]
        worker.undone_by = worker.undoable.ticket if worker.undoable else ""
        worker.undoable = None
        self._withdraw(worker, entry)

    def _on_skipped(self, fact: facts.Skipped) -> None:
        worker = self.workers[fact.worker]
        self._release(worker)
        worker.lease = None
        worker.skipped.add(fact.item)

    def _on_rejected(self, fact: facts.Rejected) -> None:
        place = fact.item, fact.worker, fact.sending
        self.rejected.add(place)
        if self.repeats.pop(place, None):
            self.paid -= 1
        else:
            self._withdraw(self.workers[fact.worker], self.entries[fact.item])

    def _withdraw(self, worker: CrowdWorker, entry: ItemEntry) -> None:
        worker.entries.remove(entry)
        del entry.judged[worker.name]
        self.paid -= not worker.is_model
        if entry.is_gold:
            place = worker.gold.index(entry)
            del worker.gold[place]
            worker.forgiven -= place < worker.forgiven
            worker.forgotten -= place < worker.forgotten
            self._screen(worker)
        self._requeue(entry)

    def _revoke(self, worker: CrowdWorker) -> None:
        self.by_token.pop(worker.token_hash or "", None)
        worker.token_hash = None
        self._release(worker)

    def _worker(self, name: str) -> CrowdWorker:
        if name not in self.workers:
            self.workers[name] = CrowdWorker(name)
        return self.workers[name]

    def _release(self, worker: CrowdWorker) -> None:
        if lease := self.held.pop(worker.name, None):
            self.entries[lease.item].holders.discard(worker.name)

    def _screen(self, worker: CrowdWorker) -> None:
        stopped = worker.mark_gold() or worker.barred
        if stopped != worker.stopped:
            worker.stopped = stopped
            self._release(worker)
            for entry in worker.entries:
                self._requeue(entry)

    def _requeue(self, entry: ItemEntry) -> None:
        kept = self.kept(entry)
        closed = entry.is_gold or entry.settled or (self.models and self._is_confirmed(entry, kept))
        wanted = 0 if closed else judgments_wanted(self.design, Counter(kept.values()))
        if bool(wanted) != bool(entry.wanted):
            index = bisect_left(self.queue, entry.place, key=lambda queued: queued.place)
            if wanted:
                self.queue.insert(index, entry)
            else:
                del self.queue[index]
        self.wanted += wanted - entry.wanted
        entry.wanted = wanted
