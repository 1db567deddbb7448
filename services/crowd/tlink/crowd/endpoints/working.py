"""A language model works through a task's items, as an annotator would on the page."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from tlink.crowd.endpoints.chat import BudgetSpentError, Chat
from tlink.crowd.endpoints.prompts import form_of_reply, messages_for, read_reply, schema_of_reply
from tlink.protocols.items import Answer, Item
from tlink.protocols.tasks import Design, Turn
from tlink.runtime.errors import InputError, PreconditionError

MOST_UNUSABLE_IN_A_ROW = 5
_POLL_SECONDS = 2


class WorkerDesk(Protocol):
    """The annotator's side of a task, in process or on a server."""

    def turn(self, task: str, token: str) -> Turn: ...

    def answer(
        self, task: str, token: str, ticket: str, labels: Sequence[str], reason: str = ""
    ) -> Turn: ...

    def skip(self, task: str, token: str, ticket: str) -> Turn: ...


@dataclass
class ModelShift:
    """One spell of a model's work. `ended` says why it is over.

    An item is `skipped` if two replies to it were of no use, and `late` if it had gone to another.
    """

    chat: Chat
    desk: WorkerDesk
    task: str
    token: str
    answered: int = 0
    skipped: int = 0
    late: int = 0
    ended: str = ""
    last_reply: str = ""

    def work(self, *, follow: bool = False) -> Iterator[None]:
        """Yields after each item. To `follow` is to wait for later rounds."""
        turn, unusable = self.desk.turn(self.task, self.token), 0
        while not (ended := self._reason_to_end(turn, unusable, follow)):
            if turn.item is None:
                time.sleep(_POLL_SECONDS)
                turn = self.desk.turn(self.task, self.token)
                continue
            try:
                answer, reason = self._ask(turn.design, turn.item)
            except BudgetSpentError:
                ended = "its budget is spent"
                break
            unusable = 0 if answer else unusable + 1
            turn = self._hand_in(turn.item.id, answer, reason)
            yield
        self.ended = ended

    def _reason_to_end(self, turn: Turn, unusable: int, follow: bool) -> str:
        most = self.chat.allowance.items
        if turn.stopped:
            return "it is stopped, by the gold or by you, and its answers are discarded"
        if turn.item is None and (turn.complete or not follow):
            return "no item is left for it"
        if unusable >= MOST_UNUSABLE_IN_A_ROW:
            last = self.last_reply[:100]
            return f"its replies to {unusable} items in a row were no answers, the last {last!r}"
        if most is not None and self.answered + self.skipped + self.late >= most:
            return "its budget is spent"
        return ""

    def _ask(self, design: Design, item: Item) -> tuple[Answer, str]:
        """No answer if the reply is of no use even after the model is told what is wrong."""
        messages = messages_for(design, item)
        for _ in range(2):
            self.last_reply = self.chat.reply(messages, schema_of_reply(design, item))
            try:
                return read_reply(design, item, self.last_reply)
            except InputError:
                messages += [
                    {"role": "assistant", "content": self.last_reply[:1000] or "(nothing)"},
                    {"role": "user", "content": f"That is no answer. {form_of_reply(design)}"},
                ]
        return (), ""

    def _hand_in(self, ticket: str, answer: Answer, reason: str) -> Turn:
        if not answer:
            self.skipped += 1
            return self.desk.skip(self.task, self.token, ticket)
        try:
            turn = self.desk.answer(self.task, self.token, ticket, answer, reason)
        except PreconditionError:
            self.late += 1
            return self.desk.turn(self.task, self.token)
        self.answered += 1
        return turn
