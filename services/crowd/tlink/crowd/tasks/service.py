"""The owner's side of every task."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO

from redis import Redis

from tlink.crowd.tasks import dispatch, owner, platforms, report, results_files, study
from tlink.crowd.tasks.desk import JUDGMENTS, Desk
from tlink.crowd.tasks.facts import Fact, Granted, Invited, Judged, Sealed, Unlinked
from tlink.crowd.tasks.history import read_history
from tlink.crowd.tasks.ledger import Ledger
from tlink.crowd.tasks.state import TaskState
from tlink.protocols.items import Item
from tlink.protocols.studies import Study
from tlink.protocols.tasks import (
    Design,
    GoldStatus,
    ImportReport,
    ItemJudgment,
    ItemResult,
    OwnerAction,
    Platform,
    TaskStatus,
    WorkerRole,
    check_task_name,
)
from tlink.runtime.errors import AlreadyExistsError, InputError, LimitError, NotFoundError

MAX_TASKS = 200

_FROM_PLATFORM = JUDGMENTS.labels("platform")


class Tasks:
    """The in-process `Crowd`. Links begin with `public_url`, where browsers reach the pages."""

    def __init__(self, redis: Redis, public_url: str = "") -> None:
        self._ledger = Ledger(redis)
        self.desk = Desk(self._ledger)
        self.public_url = public_url

    def names(self) -> list[str]:
        return self._ledger.names()

    def create(self, task: str, design: Design) -> None:
        self._check_room(task)
        created = self._ledger.create(task, owner.create(design, secrets.token_hex(16)))
        if not created and self.design(task) != design:
            raise AlreadyExistsError(f"there is already a task named {task!r}, of another design")

    def design(self, task: str) -> Design:
        return self._state(task).design

    def add(self, task: str, items: Sequence[Item]) -> int:
        return len(self._record(task, lambda state: owner.add(state, items)))

    def grant(self, task: str, quota: int | None) -> None:
        if quota is not None and quota < 0:
            raise InputError("a quota cannot be negative")
        self._record(task, lambda state: [] if state.quota == quota else [Granted(quota)])

    def seal(self, task: str, *, final: bool) -> None:
        self._record(task, lambda _: [Sealed(final)])

    def invite(self, task: str, annotators: Iterable[str]) -> dict[str, str]:
        """A link for each, which replaces any that they had."""
        tokens = {name.strip(): secrets.token_urlsafe(18) for name in annotators}
        self._record(task, lambda state: owner.invite(state, tokens))
        return {name: self._link("annotate", task, token) for name, token in tokens.items()}

    def invite_owner(self, task: str) -> str:
        token = secrets.token_urlsafe(18)
        self._record(task, lambda _: [Invited(None, owner.token_hash(token))])
        return self._link("owner", task, token)

    def enlist(self, task: str, model: str, *, decisive: bool = False) -> str:
        """Makes a language model a worker, and gives its token."""
        token = secrets.token_urlsafe(18)
        tokens = {owner.model_worker(model): token}
        with self._ledger.open(task) as book:
            book.record(
                lambda state: owner.invite(state, tokens, WorkerRole.MODEL, decisive=decisive)
            )
        return token

    def set_study(self, task: str, terms: Study | None) -> str:
        """Opens a study and gives its link; changes an open one's terms; or, with None, closes."""
        token = secrets.token_urlsafe(18)
        with self._ledger.open(task) as book:
            book.record(lambda state: study.advertise(state, terms, token))
            is_new = book.state.study_token_hash == owner.token_hash(token)
        return self._link("study", task, token) if is_new else ""

    def study_terms(self, task: str, token: str) -> Study:
        return study.terms(self._state(task), token)

    def join(self, task: str, token: str, participant: str) -> str:
        """Lets someone into a study, and gives their own token."""
        with self._ledger.open(task) as book:
            book.record(lambda state: dispatch.lapses(state, time.time()))
            book.record(lambda state: study.join(state, token, participant))
        return study.personal_token(token, participant)

    def check_owner(self, task: str, token: str) -> None:
        if self._state(task).owner_token_hash != owner.token_hash(token):
            raise NotFoundError("this is not the owner's link")

    def review(
        self, task: str, action: OwnerAction, subject: str, answer: Sequence[str] = ()
    ) -> None:
        self._record(task, lambda state: owner.review(state, action, subject, answer))

    def status(self, task: str, *, brief: bool = False) -> TaskStatus:
        with self._ledger.open(task) as book:
            status = report.brief_status(task, book.read())
            ballots = [] if brief else report.ballots(book.state)
        return status if brief else report.full_status(status, ballots)

    def results(self, task: str) -> Iterator[ItemResult]:
        with self._ledger.open(task) as book:
            kind, ballots = book.read().design.kind, report.ballots(book.state)
        return iter(report.aggregate(kind, ballots))

    def judgments(self, task: str) -> list[ItemJudgment]:
        with self._ledger.open(task) as book:
            return report.judgments(book.read())

    def gold(self, task: str) -> list[GoldStatus]:
        with self._ledger.open(task) as book:
            return report.gold(book.read())

    def export_items(self, task: str, platform: Platform) -> dict[str, bytes]:
        """The files' judgments are set aside until they are imported or recalled."""
        with self._ledger.open(task) as book:
            book.record(lambda state: dispatch.lapses(state, time.time()))
            sent = book.record(platforms.send)
            design, batches = book.state.design, platforms.shuffled_batches(book.state, sent)
        return platforms.platform_files(platform, design, batches)

    def import_results(self, task: str, name: str, content: bytes) -> ImportReport:
        results = results_files.read_results(BytesIO(content), name)
        stored = self._record(task, results.new_facts)
        added = sum(isinstance(fact, Judged) for fact in stored)
        _FROM_PLATFORM.inc(added)
        return ImportReport(added, dict(results.skipped), withdrawn=len(stored) - added)

    def dump(self, task: str) -> Iterator[bytes]:
        return (entry + b"\n" for entry in self._ledger.history(task))

    def load(self, task: str, history: Iterable[bytes], *, keep_links: bool = True) -> None:
        self._check_room(task)
        facts, loaded = read_history(history)
        facts += [] if keep_links else [Unlinked()]
        if not self._ledger.create(task, facts) and self._state(task).salt != loaded.salt:
            raise AlreadyExistsError(f"there is already a task named {task!r}")

    def delete(self, task: str) -> None:
        self._ledger.delete(task)

    def _record(self, task: str, decide: Callable[[TaskState], Sequence[Fact]]) -> Sequence[Fact]:
        with self._ledger.open(task) as book:
            return book.record(decide)

    def _state(self, task: str) -> TaskState:
        with self._ledger.open(task) as book:
            return book.read()

    def _check_room(self, task: str) -> None:
        check_task_name(task)
        if len({*self.names(), task}) > MAX_TASKS:
            raise LimitError(f"a server holds up to {MAX_TASKS} campaigns: export and delete some")

    def _link(self, page: str, task: str, token: str) -> str:
        return f"{self.public_url.rstrip('/')}/{page}/{task}/{token}"
