"""Chooses the documents that a campaign tests on, and never trains on."""

import random
from collections.abc import Collection

from tlink.runtime.errors import InputError

# The test set is drawn from documents with up to this many times its items, so that it is spread.
_TEST_SPREAD = 3


def hold_out(
    sizes: dict[str, int], test_items: int, share: float, seen: Collection[str], seed: int
) -> list[str]:
    """Random documents for the test set; those that the starting model has `seen` come last."""
    if len(sizes) < 2:
        raise InputError(
            "a campaign needs open items in at least two documents, since it tests on "
            f"documents that it never trains on; this pool has them in {len(sizes)}"
        )
    total = sum(sizes.values())
    wanted = max(test_items, min(_TEST_SPREAD * test_items, share * total))
    shuffled = random.Random(seed).sample(sorted(sizes), len(sizes))
    chosen, items = [], 0
    for name in sorted(shuffled, key=lambda name: name in seen):
        if items >= (test_items if name in seen else wanted):
            break
        if items + sizes[name] <= total / 2:
            chosen.append(name)
            items += sizes[name]
    return chosen
