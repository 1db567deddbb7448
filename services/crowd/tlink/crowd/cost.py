"""What a job cost, or would cost."""

import math
import re
from collections.abc import Iterable
from statistics import median

from tlink.formats.dates import moment
from tlink.protocols.scores import Cost, Judgment, Prices
from tlink.runtime.errors import InputError
from tlink.runtime.stopping import checkpoint

_UNPAID = ("rejected", "skipped", "reference", "training")
_TIMED_PAGES = 2000
_AMOUNT = re.compile(r"\d{0,9}[.,]?\d{1,9}")


def planned_cost(prices: Prices) -> Cost:
    """The cost of a job that has not been run."""
    if prices.price is None or min(prices.units, prices.workers) < 1:
        raise InputError("give an export, or else `units`, `workers` and `price`")
    _check(prices)
    pay = math.ceil(prices.units / prices.per_page) * prices.workers * prices.price
    return _cost(prices.units, prices.units * prices.workers, pay, prices.fee)


def job_cost(judgments: Iterable[Judgment], prices: Prices) -> Cost:
    """The cost of a job, from its judgments.

    Gold questions and tainted work are paid for; rejected work is not.

    With `prices.units` or `prices.workers`, the cost of such a job at this one's rate.
    """
    _check(prices)
    paid: dict[tuple[str, str, str], tuple[str, str]] = {}
    units = set()
    for judgment in judgments:
        checkpoint()
        key = judgment.unit, judgment.worker, judgment.submitted
        if judgment.left_out in _UNPAID or not judgment.worker:
            paid.pop(key, None)
        else:
            paid[key] = judgment.started, judgment.reward
            units.update([] if judgment.left_out == "gold" else [judgment.unit])
    if not units:
        raise InputError("no judgment here was paid for")
    # A page of work has one start, one end and one reward, however many units it shows.
    pages: dict[tuple[str, str, str], list[str]] = {}
    for (unit, worker, submitted), (started, reward) in paid.items():
        pages.setdefault((worker, started, submitted or unit), []).append(reward)
    if prices.price is None:
        pay = math.fsum(_amount(rewards[0]) for rewards in pages.values())
    else:
        pay = len(paid) * prices.price / prices.per_page
    count = prices.units or len(units)
    total = count * prices.workers or round(count * len(paid) / len(units))
    return _cost(count, total, pay * total / len(paid), prices.fee, _median_seconds(pages))


def _check(prices: Prices) -> None:
    amounts = prices.price or 0, prices.units, prices.workers, prices.per_page - 1
    if not (all(0 <= amount <= 1e9 for amount in amounts) and 0 <= prices.fee <= 1):
        raise InputError("amounts must be from 0 to a billion, and the fee a share from 0 to 1")


def _amount(reward: str) -> float:
    if not (match := _AMOUNT.search(reward)):
        raise InputError("the export does not say what was paid; give `price`")
    return float(match[0].replace(",", "."))


def _median_seconds(pages: dict[tuple[str, str, str], list[str]]) -> float | None:
    """The time that a judgment took, from pages spread evenly over the job."""
    seconds = []
    for page in sorted(pages)[:: len(pages) // _TIMED_PAGES + 1]:
        if (start := moment(page[1])) and (end := moment(page[2])) and end > start:
            seconds.append((end - start) / len(pages[page]))
    return median(seconds) if seconds else None


def _cost(units: int, judgments: int, pay: float, fee: float, seconds: float | None = None) -> Cost:
    total = pay * (1 + fee)
    return Cost(
        units=units,
        judgments=judgments,
        pay=round(pay, 2),
        fees=round(pay * fee, 2),
        total=round(total, 2),
        per_unit=round(total / units, 6),
        per_judgment=round(total / judgments, 6),
        median_seconds=seconds,
        hourly_pay=round(pay / judgments * 3600 / seconds, 2) if seconds else None,
    )
