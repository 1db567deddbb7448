"""How many judgments an item needs, how often gold comes, and who fails it."""

from collections import Counter

from tlink.protocols.items import NONE, Answer, Item
from tlink.protocols.tasks import Design

MISSES_TO_FAIL = 3
PASS_MARK = 0.7
# The fewest and the most real items between two gold questions.
GAP_ON_PROBATION = (1, 3)
GAP_WHEN_TRUSTED = (5, 13)


def judgments_wanted(design: Design, votes: Counter[Answer]) -> int:
    """The fewest further judgments that could finish an item with these votes."""
    given = votes.total()
    if given < design.judgments:
        return design.judgments - given
    first, second, *_ = [*sorted(votes.values(), reverse=True), 0]
    lead, left = first - second, design.most_judgments - given
    to_be_out_of_reach = (left - lead) // 2 + 1
    return max(0, min(design.judgments - lead, to_be_out_of_reach, left))


def fails_gold(answered: int, missed: int) -> bool:
    """Whether a worker with this record on the gold is stopped."""
    return missed >= MISSES_TO_FAIL and answered - missed < PASS_MARK * answered


def gold_gap(answered: int, missed: int) -> tuple[int, int]:
    """The fewest and the most items before a worker's next gold question.

    Five right answers earn trust, and each miss takes two more to make up for.
    """
    return GAP_WHEN_TRUSTED if answered - 3 * missed >= 5 else GAP_ON_PROBATION


def is_right(item: Item, answer: Answer) -> bool:
    """Whether an answer passes a gold question.

    Ticks need an F1 of 0.75 against the gold; words highlighted beyond it do not count.
    """
    gold, given = set(item.gold), set(answer)
    if item.event is None:
        given &= {NONE, *gold, *(span.label for span in item.candidates)}
    return 2 * len(gold & given) >= 0.75 * (len(gold) + len(given))
