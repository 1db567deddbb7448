"""How many items a campaign's budget still buys, and how many judgments it allows."""

from tlink.active.budget import Budget
from tlink.protocols.campaigns import Plan
from tlink.protocols.tasks import TaskStatus

# Judgments paid for each one kept, since gold and stopped workers cost money too.
_EXPECTED_OVERHEAD = 1.3
_LEAST_OVERHEAD = 1.12
_MOST = 10**12


def budget_of(plan: Plan, pool: int) -> Budget:
    return Budget.parse(plan.budget or str(max(pool, 1)), plan.price, plan.design.judgments)


def quota_of(budget: Budget) -> int | None:
    """A budget of items limits judgments only by limiting the items."""
    return None if budget.money is None else min(int(budget.money // budget.price), _MOST)


def affordable(budget: Budget, task: TaskStatus | None = None) -> int:
    """How many more items can go out. Under a quota this is a forecast, and the quota the limit."""
    if (quota := quota_of(budget)) is None:
        return max(0, budget.limit - (task.items if task else 0))
    if task is None:
        return int(quota / _EXPECTED_OVERHEAD / budget.judgments)
    overhead = max(_LEAST_OVERHEAD, task.paid / task.kept) if task.kept else _EXPECTED_OVERHEAD
    each = max(budget.judgments, (task.kept + task.wanted) / max(task.items, 1))
    return max(0, int(((quota - task.paid) / overhead - task.wanted) / each))
