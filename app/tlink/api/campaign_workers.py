"""Where a campaign's answers come from besides invited people: a study, a model, Label Studio."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from tlink.active.budget import read_amount
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.client.tasks import TaskClient
from tlink.protocols.campaigns import CampaignStatus
from tlink.protocols.studies import PARTICIPANT_PREFIX, Study
from tlink.protocols.tasks import Action, Role, Standing
from tlink.reports.layout import Table
from tlink.runtime.errors import OptionError, TlinkError

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="


@dataclass(frozen=True, repr=False)
class OpenStudy(Result):
    """A study's terms. `link` is given only when it opens, and `reward` pays for all its items."""

    study: Study
    link: str
    reward: float

    def parts(self) -> Iterator[str]:
        study = self.study
        yield (
            f"Up to {study.people:,} people can each answer {study.items:,} items, which are worth "
            f"{self.reward:,.2f}. The completion code is {study.code}."
        )
        yield (
            f"The study's link, shown only once: {self.link}"
            if self.link
            else "Its link is as before."
        )


@dataclass(frozen=True, slots=True)
class Payment:
    """What a person's answers are worth at the campaign's price, without any fee."""

    participant: str
    amount: float
    answers: int
    gold_answered: int
    gold_missed: int
    standing: Standing
    worker: str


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


def opened_study(status: CampaignStatus, study: Study, link: str, reporter: Reporter) -> OpenStudy:
    """Warns of places that there is no work for, since such sites pay for a place."""
    task = status.task
    joined = sum(worker.role is Role.PARTICIPANT for worker in task.workers)
    if task.quota is not None and (study.people - joined) * study.items > task.quota - task.paid:
        reporter.warn(
            f"The budget has {task.quota - task.paid:,} judgments left, too few for everyone to "
            "answer that many. A fixed reward for each would cost more than the budget."
        )
    if link:
        own = "{{%PROLIFIC_PID%}}" if study.parameter == "PROLIFIC_PID" else "PARTICIPANT_ID"
        link = f"{link}?{study.parameter}={own}"
    return OpenStudy(study, link, float(study.items * _price(status)))


def payments_of(status: CampaignStatus) -> Iterator[Payment]:
    """Everyone who answered on the page. Platforms pay their own workers."""
    for each in status.task.workers:
        is_on_platform = each.name.startswith(("mturk:", "file:"))
        if each.judgments and each.role is not Role.MODEL and not is_on_platform:
            yield Payment(
                each.name.removeprefix(PARTICIPANT_PREFIX),
                float(round(each.judgments * _price(status), 2)),
                each.judgments,
                each.gold_answered,
                each.gold_missed,
                each.standing,
                each.name,
            )


def payments_table(payments: list[Payment]) -> Table:
    """A row for each person. The first two columns are what a bulk payment takes."""
    return Table(
        ["participant", "amount", "answers", "gold answered", "gold missed", "standing"],
        [
            [
                p.participant,
                f"{p.amount:.2f}",
                p.answers,
                p.gold_answered,
                p.gold_missed,
                p.standing,
            ]
            for p in payments
        ],
    )


@dataclass(frozen=True)
class ModelOrder:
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
    tasks: TaskClient, name: str, order: ModelOrder, reporter: Reporter
) -> ModelWork:
    """The model has a token only while it works, so that no item stays held for it."""
    from tlink.crowd.endpoints.chat import Allowance, Chat
    from tlink.crowd.endpoints.endpoint import key_in
    from tlink.crowd.endpoints.working import ModelShift

    amount, is_money = read_amount(order.budget, "budget", "200 for items, or 5usd for money")
    if not (amount > 0 and (is_money or amount == int(amount))):
        raise OptionError("the budget is whole items, such as 200, or money, such as 5usd")
    prices = (read_amount(p, "price", "0.15")[0] for p in (order.input_price, order.output_price))
    allowance = Allowance(None if is_money else int(amount), amount if is_money else None, *prices)
    key = key_in(order.key_variable)
    chat = Chat(order.url, order.model, allowance, key=key, reply_tokens=order.reply_tokens)
    warn_if_exposed(chat.is_exposed, reporter)
    token = tasks.enlist(name, order.model, decisive=order.decisive)
    shift, worker = ModelShift(chat, tasks, name, token), tasks.turn(name, token).annotator
    try:
        for _ in reporter.counting(shift.work(follow=order.follow), "items"):
            pass
    except TlinkError as error:
        so_far = f"{shift.answered:,} answers are stored, and {chat.spent:,.4f} was spent"
        raise type(error)(f"{error}. Of this run, {so_far}") from error
    finally:
        with suppress(TlinkError):  # its hold on an item lapses in any case
            tasks.review(name, Action.REVOKE, worker)
    tokens = chat.input_tokens, chat.output_tokens
    counts = shift.answered, shift.skipped, shift.late
    return ModelWork(worker, *counts, *tokens, float(chat.spent), shift.ended)


def warn_if_exposed(is_exposed: bool, reporter: Reporter) -> None:
    if is_exposed:
        reporter.warn("That address is not https, so the text and any key travel unencrypted.")


def _price(status: CampaignStatus) -> Decimal:
    return read_amount(status.plan.price, "price", "0.04")[0]
