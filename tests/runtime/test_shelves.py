"""A packed shelf gives what a list would."""

import random

from tlink.document.model import Span, Statement
from tlink.runtime.shelves import PackedShelf, Picked


def test_a_packed_shelf_behaves_as_a_list_in_less_room():
    chance, sizes, plain = random.Random(0), [], []
    packed = PackedShelf(Statement, sizes.append)
    for number in range(3000):
        item = Statement("é" * chance.choice([0, 50, 50, 20_000]), Span(number, 0), Span(0, 0))
        place = chance.randrange(number + 1)
        for shelf in (plain, packed):
            shelf.append(item)
            if number % 7 == 0:
                shelf[place] = item
        place = chance.randrange(number + 1)
        assert (len(packed), packed[place]) == (len(plain), plain[place])
    assert list(packed) == plain
    assert list(Picked(packed, [5, 2999, 0]).pick([2, 0])) == [plain[0], plain[5]]
    assert 0 < sum(sizes) < sum(len(item.phrase) for item in plain) / 10
