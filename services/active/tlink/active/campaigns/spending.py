"""How many items a campaign's budget still buys, and how many judgments it allows."""

from dataclasses import replace
from decimal import Decimal

from tlink.active.budget import Budget
from tlink.protocols.campaigns import Plan
from tlink.protocols.tasks import TaskStatus
from tlink.runtime.errors import InputError

# Judgments paid for each one kept, since gold and stopped workers cost money too.
_EXPECTED_OVERHEAD = 1.3
_LEAST_OVERHEAD = 1.12
_MOST = 10**12


def budget_of(plan: Plan, pool: int) -> Budget:
    """The plan's budget. Its price is what a judgment costs in all, with the platform's fee."""
    budget = Budget.parse(plan.budget or str(max(pool, 1)), plan.price, plan.design.judgments)
    return replace(budget, price=budget.price * (1 + Decimal(str(plan.fee))))


def quota_of(budget: Budget) -> int | None:
    """The most judgments that the money pays for, or None for a budget of items."""
    return None if budget.money is None else min(int(budget.money // budget.price), _MOST)


def affordable(budget: Budget, task: TaskStatus | None = None) -> int:
    """How many more items can go out. Under a quota this is a forecast, and the quota the limit."""
    if (quota := quota_of(budget)) is None:
        return max(0, budget.limit - (task.items if task else 0))
    if task is None:
        return int(quota / _EXPECTED_OVERHEAD / budget.judgments)
    overhead = max(_LEAST_OVERHEAD, task.paid / task.kept) if task.kept else _EXPECTED_OVERHEAD
    fewest = 1 if task.by_model else budget.judgments  # a model's answers cost the quota nothing
    each = max(fewest, (task.kept + task.wanted) / max(task.items, 1))
    return max(0, int(((quota - task.paid) / overhead - task.wanted) / each))


def check_change(old: Plan, new: Plan, pool: int, task: TaskStatus) -> None:
    """Refuses a new budget of another sort, or one below what is spent and promised."""
    before, after = budget_of(old, pool), budget_of(new, pool)
    if old.budget and new.budget and (before.money is None) != (after.money is None):
        sort = "a number of items" if before.money is None else "money, such as 300usd"
        raise InputError(f"the budget of {task.name} is {sort}, and the new one must be too")
    quota = quota_of(after)
    if task.items > after.limit if quota is None else task.paid > quota:
        raise InputError(f"{task.name} has already used more than {new.budget}")
    if quota is not None and task.paid + task.awaited > quota:
        raise InputError(
            f"{task.name} has spent or promised {(task.paid + task.awaited) * after.price:,.2f}, "
            f"with {task.awaited:,} judgments out on a platform: `collect` or `recall` them first"
        )
