from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.active.budget import Budget
from tlink.runtime.errors import InputError


@pytest.mark.parametrize(
    ("budget", "price", "limit"),
    [
        ("2000", "0.04", 2000),
        (" 2,000 pairs", "0", 2000),
        ("$300", "0.04", 2500),
        ("300usd", "4c", 2500),
        ("300 USD", "$.04", 2500),
        ("€1,200.50", "4 cents", 10004),
        ("$0.90", "0.1", 3),  # floats would make it 2
    ],
)
def test_budgets_are_read_as_people_type_them(budget, price, limit):
    assert Budget.parse(budget, price).limit == limit


@pytest.mark.parametrize(
    ("budget", "price", "message"),
    [
        ("00", "0.04", "in quotes"),  # what a shell leaves of $300
        ("-5", "0.04", "cannot read the budget"),
        ("1.000", "0.04", "not whole pairs"),
        ("$0.10", "0.04", "one costs 0.12"),
        ("$5", "0", "must be above 0"),
        ("$5", "0,04", "cannot read the price"),
        ("nan", "0.04", "cannot read"),
    ],
)
def test_a_bad_budget_says_why(budget, price, message):
    with pytest.raises(InputError, match=message):
        Budget.parse(budget, price)


@given(st.integers(900, 10**7), st.integers(1, 100), st.integers(1, 9))
def test_money_buys_as_many_pairs_as_it_can_and_no_more(cents, price, judgments):
    budget = Budget(money=Decimal(cents) / 100, price=Decimal(price) / 100, judgments=judgments)
    assert budget.cost(budget.limit) <= budget.money < budget.cost(budget.limit + 1)
