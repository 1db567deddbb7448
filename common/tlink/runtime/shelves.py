"""Holds millions of objects in a small part of the memory that they would take as objects."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import zstandard
from msgspec import Raw, msgpack

Item = TypeVar("Item")

_BLOCK_BYTES = 16_000
_OPEN_BLOCKS = 16


class Shelf(Protocol[Item]):
    """What a list and a `PackedShelf` can both do. To change an item, put it back."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...
    def __getitem__(self, place: int, /) -> Item: ...
    def __setitem__(self, place: int, item: Item, /) -> None: ...
    def append(self, item: Item, /) -> None: ...
    def extend(self, items: Iterable[Item], /) -> None: ...


NewShelf = Callable[[type[Item]], Shelf[Item]]
"""Makes an empty shelf for items of a type."""


def plain_shelf(kind: type[Item]) -> Shelf[Item]:
    return []


class PackedShelf(Shelf[Item]):
    """Keeps its items encoded, and compressed in blocks. Each reading makes a new object.

    `on_packing` is told the bytes of each new block.
    """

    def __init__(self, kind: type[Item], on_packing: Callable[[int], Any] = int) -> None:
        self._decode, self._on_packing = msgpack.Decoder(kind).decode, on_packing
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._decompress = zstandard.ZstdDecompressor().decompress
        self._blocks: list[bytes] = []
        self._firsts = [0]  # the place of each block's first item, and of the first loose one
        self._loose: list[Raw] = []
        self._loose_bytes = 0
        self._opened: dict[int, list[Raw]] = {}
        self._changed: dict[int, Raw] = {}

    def __len__(self) -> int:
        return self._firsts[-1] + len(self._loose)

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, place: int, /) -> Item:
        if place in self._changed:
            return self._decode(self._changed[place])
        number = bisect_right(self._firsts, place) - 1
        return self._decode(self._block(number)[place - self._firsts[number]])

    def __setitem__(self, place: int, item: Item, /) -> None:
        self._changed[place] = Raw(msgpack.encode(item))

    def append(self, item: Item, /) -> None:
        self._loose.append(Raw(msgpack.encode(item)))
        self._loose_bytes += len(self._loose[-1])
        if self._loose_bytes >= _BLOCK_BYTES:
            block = self._compress(msgpack.encode(self._loose))
            self._blocks.append(bytes(memoryview(block)))  # a copy, without the room to spare
            self._firsts.append(len(self))
            self._loose, self._loose_bytes = [], 0
            self._on_packing(len(self._blocks[-1]))

    def extend(self, items: Iterable[Item], /) -> None:
        for item in items:
            self.append(item)

    def _block(self, number: int) -> list[Raw]:
        if number == len(self._blocks):
            return self._loose
        if number not in self._opened:
            if len(self._opened) == _OPEN_BLOCKS:
                del self._opened[next(iter(self._opened))]
            content = self._decompress(self._blocks[number])
            self._opened[number] = msgpack.decode(content, type=list[Raw])
        return self._opened[number]


class Picked(Sequence[Item]):
    """Some of a shelf's items, in the order of these places. Each is read when it is wanted."""

    def __init__(self, items: Shelf[Item], places: Sequence[int]) -> None:
        self._items, self._places = items, places

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Item]:
        return map(self._items.__getitem__, self._places)

    def __getitem__(self, place: Any) -> Any:
        return self._items[self._places[place]]

    def pick(self, places: Iterable[int]) -> "Picked[Item]":
        """Some of these."""
        return Picked(self._items, [self._places[place] for place in places])
