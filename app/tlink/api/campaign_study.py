"""A campaign's study, which is one link for paid strangers, and what its workers are owed."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from tlink.active.budget import read_amount
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.protocols.campaigns import CampaignStatus
from tlink.protocols.studies import PARTICIPANT_PREFIX, Study
from tlink.protocols.tasks import Standing, WorkerRole
from tlink.reports.layout import Table

_PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="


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


def study_terms(
    status: CampaignStatus, people: int, items: int, code: str, parameter: str, return_url: str
) -> Study:
    """The terms with their defaults: the open study's code or a new one, and Prolific's return."""
    code = code or (status.task.study.code if status.task.study else secrets.token_hex(4).upper())
    if parameter == "PROLIFIC_PID" and not return_url:
        return_url = _PROLIFIC_RETURN + code
    return Study(people, items, code, parameter, return_url)


def opened_study(status: CampaignStatus, study: Study, link: str, reporter: Reporter) -> OpenStudy:
    """The result of opening a study.

    Warns of places that there is no work for, since such sites pay for a place.
    """
    task = status.task
    joined = sum(worker.role is WorkerRole.PARTICIPANT for worker in task.workers)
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
        if each.judgments and each.role is not WorkerRole.MODEL and not is_on_platform:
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


def _price(status: CampaignStatus) -> Decimal:
    return read_amount(status.plan.price, "price", "0.04")[0]
