"""How the API tells its caller of warnings, bad files and progress."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from tlink.batching.parsing import Progress, no_progress
from tlink.document import Failure
from tlink.runtime.errors import InputError

Item = TypeVar("Item")


class TlinkWarning(UserWarning):
    """Something was skipped or looks wrong, and the work went on."""


class Reporter:
    """Takes a call's warnings, news and progress.

    This one raises Python warnings, and shows no progress. Subclass it to log, or to draw bars.
    """

    def warn(self, *messages: str) -> None:
        """Takes warnings of one kind, of which there may be none or thousands."""
        if messages:
            more = f" (and {len(messages) - 1:,} more)" if messages[1:] else ""
            warnings.warn(messages[0] + more, TlinkWarning, stacklevel=3)

    def note(self, message: str) -> None:
        """Takes news that needs no action, such as the id of a job."""

    def failed(self, failure: Failure) -> None:
        """Takes a file or a document as soon as it is left out."""

    def left_out(self, failures: Sequence[Failure], used: int) -> None:
        """Takes the failures again at the end, with the number of documents that were used.

        Raises `InputError` if there were only failures, which would look like an empty result.
        """
        reasons = list(map(describe_failure, failures))
        if reasons and not used:
            looks_like_text = failures[0].id.count(" ") > 1
            hint = ". A str names a file; give a text as tlink.api.text(...)" * looks_like_text
            raise InputError(f"nothing could be read: {reasons[0][-300:]}{hint}")
        self.warn(*reasons)

    def worded(self, message: str) -> str:
        """The message as a result should quote it. A command names options by their flags."""
        return message

    def counting(
        self, items: Iterable[Item], unit: str, total: Callable[[], int | None] | None = None
    ) -> Iterable[Item]:
        """Passes the items on. `total` estimates their number, which may take a moment."""
        return items

    def stages(self) -> AbstractContextManager[Progress]:
        """Gives the function to which long work reports its stage, and the share that is done."""
        return nullcontext(no_progress)

    def following(self, job_id: str) -> AbstractContextManager[Progress]:
        """As `stages`, while a server's job is waited for."""
        return self.stages()


class Failures:
    """Sets aside the bad files and documents of one call, so that the others go on.

    `unread` has a line for each part of a good file that was passed over, such as a picture.
    """

    def __init__(self, reporter: Reporter) -> None:
        self.found: list[Failure] = []
        self.unread: list[str] = []
        self._reporter, self._used = reporter, 0

    def skip(self, items: Iterable[Item | Failure]) -> Iterator[Item]:
        """The items that are not failures."""
        for item in items:
            if isinstance(item, Failure):
                self.found.append(item)
                self._reporter.failed(item)
            else:
                self._used += 1
                yield item

    def lines(self) -> list[str]:
        """All that was left out, for a result to list."""
        return list(map(self._reporter.worded, [*map(describe_failure, self.found), *self.unread]))

    def finish(self) -> None:
        """Reports them all, once the work is done."""
        self._reporter.left_out(self.found, self._used)


def describe_failure(failure: Failure) -> str:
    """The reason, after the document's id if the reason does not name its file."""
    named = failure.id.partition("#")[0] in failure.reason
    return failure.reason if named else f"{failure.id}: {failure.reason}"
