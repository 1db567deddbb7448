"""What other services need of the crowd: tasks go in, and aggregated labels come out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from tlink.protocols.items import Item
from tlink.protocols.tasks import Design, ItemResult, TaskStatus


class Crowd(Protocol):
    """What a campaign needs of the crowd service.

    Every write may be repeated, after a crash say, and then changes nothing.
    """

    def create(self, task: str, design: Design) -> None:
        """Starts an empty task, with tlink's own gold questions unless the design declines them."""

    def add(self, task: str, items: Sequence[Item]) -> int:
        """Queues the items whose ids are new, in this order, and says how many those were."""

    def grant(self, task: str, quota: int | None) -> None:
        """Limits the judgments that the task may ever take, gold and discarded ones included."""

    def seal(self, task: str, *, final: bool) -> None:
        """Puts the answers so far beyond undoing. `final` says that no more items will be added."""

    def invite(self, task: str, annotators: Iterable[str]) -> dict[str, str]:
        """A link for each annotator. Unlike other writes, a repeat replaces the earlier links."""

    def invite_owner(self, task: str) -> str:
        """A link to the owner's page, which replaces any earlier one."""

    def status(self, task: str, *, brief: bool = False) -> TaskStatus:
        """A `brief` one skips aggregation, so it has no ties, bad sentences or agreement."""

    def results(self, task: str) -> Iterator[ItemResult]:
        """Every item but the gold questions, in the order in which they were added."""

    def dump(self, task: str) -> Iterator[bytes]:
        """The task's whole history, as lines of JSON."""

    def load(self, task: str, history: Iterable[bytes], *, keep_links: bool = True) -> None:
        """Recreates a task from `dump`. A copy should not `keep_links`, which are another's."""

    def delete(self, task: str) -> None: ...
