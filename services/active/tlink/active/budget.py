"""How many pairs a user can pay for."""

import re
from dataclasses import dataclass
from decimal import Decimal

from tlink.runtime.errors import InputError

DEFAULT_PRICE = Decimal("0.04")
DEFAULT_JUDGMENTS = 3

_CURRENCY = r"[$€£]|usd|eur|gbp|dollars?|euros?|pounds?"
_AMOUNT = re.compile(
    rf"(?P<before>{_CURRENCY})? ?"
    r"(?P<number>([1-9]\d{0,2}(,\d{3}){1,3}|\d{1,12})(\.\d{1,9})?|\.\d{1,9})"
    rf" ?(?:(?P<after>{_CURRENCY})|(?P<cents>¢|c|cents?)|(?P<pairs>pairs?))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Budget:
    """A number of pairs, or an amount of money at `price` a judgment and `judgments` a pair."""

    pairs: int | None = None
    money: Decimal | None = None
    price: Decimal = DEFAULT_PRICE
    judgments: int = DEFAULT_JUDGMENTS

    def __post_init__(self) -> None:
        if (self.pairs is None) == (self.money is None):
            raise InputError("a budget is either a number of pairs or an amount of money")
        if self.judgments < 1:
            raise InputError("a pair needs at least one judgment")
        if self.price < 0 or (self.money is not None and self.price == 0):
            raise InputError("the price of a judgment must be above 0")
        if self.money is not None and self.limit < 1:
            raise InputError(f"a budget of {self.money} buys no pair: one costs {self.cost(1)}")
        if self.limit < 1:
            raise InputError(
                "the budget must be at least 1 pair. For money write 300usd, or '$300' in quotes"
            )

    @classmethod
    def parse(
        cls, budget: str, price: str = str(DEFAULT_PRICE), judgments: int = DEFAULT_JUDGMENTS
    ) -> "Budget":
        """Reads what people type: `2,000` or `300usd` or `$300`, at `0.04` or `4c`."""
        each, _ = read_amount(price, "price", "0.04 or 4c")
        amount, is_money = read_amount(budget, "budget", "2000 for pairs, or 300usd for money")
        if is_money:
            return cls(money=amount, price=each, judgments=judgments)
        if "." in budget:
            raise InputError(f"the budget {budget} is not whole pairs. For money write {budget}usd")
        return cls(pairs=int(amount), price=each, judgments=judgments)

    @property
    def limit(self) -> int:
        """The most pairs that may be picked."""
        return (self.pairs or 0) if self.money is None else int(self.money // self.cost(1))

    def cost(self, pairs: int) -> Decimal:
        """The price of labelling this many pairs."""
        return pairs * self.judgments * self.price


def read_amount(text: str, what: str, example: str) -> tuple[Decimal, bool]:
    """The number, and whether it was written as money."""
    match = _AMOUNT.fullmatch(text.strip())
    if not match:
        raise InputError(f"cannot read the {what} {text[:40]!r}: write it as {example}")
    number = Decimal(match["number"].replace(",", ""))
    if match["cents"]:
        return number / 100, True
    return number, bool(match["before"] or match["after"])
