"""Gets a campaign's answers from an address that the user names: a model's, or Label Studio's."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tlink.active.budget import read_amount
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.client.tasks import TaskClient
from tlink.protocols.tasks import OwnerAction
from tlink.runtime.errors import OptionError, TlinkError

if TYPE_CHECKING:
    from tlink.crowd.endpoints.label_studio import LabelStudio


@dataclass(frozen=True, repr=False)
class ModelWork(Result):
    """What a language model did in one run, what that cost, and why it `ended`."""

    worker: str
    answered: int
    skipped: int
    late: int
    input_tokens: int
    output_tokens: int
    spent: float
    ended: str

    def parts(self) -> Iterator[str]:
        cost = f", for {self.spent:,.4f}" if self.spent else ""
        yield (
            f"{self.worker} answered {self.answered:,} items, and gave no usable reply to "
            f"{self.skipped:,}." + (f" {self.late:,} answers came too late." if self.late else "")
        )
        yield f"It read {self.input_tokens:,} tokens and wrote {self.output_tokens:,}{cost}."
        yield f"It ended because {self.ended}."


@dataclass(frozen=True)
class ModelWorkOptions:
    """Which model works, where, and on what budget: see `Campaign.work`."""

    url: str
    model: str
    budget: str
    input_price: str
    output_price: str
    key_variable: str | None
    reply_tokens: int
    decisive: bool
    follow: bool


def let_model_work(
    tasks: TaskClient, name: str, options: ModelWorkOptions, reporter: Reporter
) -> ModelWork:
    """Has a language model answer a task's items.

    The model has a token only while it works, so that no item stays held for it.
    """
    from tlink.crowd.endpoints.chat import Allowance, Chat
    from tlink.crowd.endpoints.endpoint import key_in
    from tlink.crowd.endpoints.working import ModelShift

    amount, is_money = read_amount(options.budget, "budget", "200 for items, or 5usd for money")
    if not (amount > 0 and (is_money or amount == int(amount))):
        raise OptionError("the budget is whole items, such as 200, or money, such as 5usd")
    prices = (
        read_amount(p, "price", "0.15")[0] for p in (options.input_price, options.output_price)
    )
    allowance = Allowance(None if is_money else int(amount), amount if is_money else None, *prices)
    key = key_in(options.key_variable)
    chat = Chat(options.url, options.model, allowance, key=key, reply_tokens=options.reply_tokens)
    _warn_if_exposed(chat.is_exposed, reporter)
    token = tasks.enlist(name, options.model, decisive=options.decisive)
    shift, worker = ModelShift(chat, tasks, name, token), tasks.turn(name, token).annotator
    try:
        for _ in reporter.counting(shift.work(follow=options.follow), "items"):
            pass
    except TlinkError as error:
        so_far = f"{shift.answered:,} answers are stored, and {chat.spent:,.4f} was spent"
        raise type(error)(f"{error}. Of this run, {so_far}") from error
    finally:
        with suppress(TlinkError):  # its hold on an item lapses in any case
            tasks.review(name, OwnerAction.REVOKE, worker)
    tokens = chat.input_tokens, chat.output_tokens
    counts = shift.answered, shift.skipped, shift.late
    return ModelWork(worker, *counts, *tokens, float(chat.spent), shift.ended)


def open_label_studio(url: str, key_variable: str, reporter: Reporter) -> "LabelStudio":
    """Signs in to a Label Studio server with the key in this environment variable."""
    from tlink.crowd.endpoints.endpoint import key_in
    from tlink.crowd.endpoints.label_studio import LabelStudio

    studio = LabelStudio(url, key_in(key_variable))
    _warn_if_exposed(studio.is_exposed, reporter)
    return studio


def _warn_if_exposed(is_exposed: bool, reporter: Reporter) -> None:
    if is_exposed:
        reporter.warn("That address is not https, so the text and any key travel unencrypted.")
