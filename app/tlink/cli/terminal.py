"""Shows the API's warnings, failures and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import click

from tlink.api import Reporter, describe_failure
from tlink.cli import output
from tlink.document import Failure
from tlink.reports.layout import printable
from tlink.runtime.errors import TlinkError

Item = TypeVar("Item")
Progress = Callable[[str, float], None]

_WARNINGS_SHOWN = 5


class Terminal(Reporter):
    """The reporter of one command. `resuming` says how to come back to a job after Ctrl-C."""

    def __init__(self, resuming: str = "") -> None:
        # Kept, since documents may be read on one of gRPC's threads, where click has no context.
        self._context = click.get_current_context()
        self._resuming, self._failures = resuming, 0

    def warn(self, *messages: str) -> None:
        """On a terminal, the first few and a count of the rest. A file or a pipe gets them all."""
        shown = messages[:_WARNINGS_SHOWN] if sys.stderr.isatty() else messages
        for message in shown:
            output.warn(self.worded(message))
        if more := len(messages) - len(shown):
            output.warn(f"and {more:,} more like these; add 2> warnings.txt to keep them all")

    def worded(self, message: str) -> str:
        return output.with_flags(message, self._context)

    def note(self, message: str) -> None:
        output.note(message)

    def failed(self, failure: Failure) -> None:
        self._failures += 1
        output.note(f"Error: {self.worded(describe_failure(failure))}")

    def left_out(self, failures: Sequence[Failure], used: int) -> None:
        """Each has been shown, and `finish` counts them after the result."""

    def finish(self) -> None:
        """Ends the command with status 1 if any file or document was left out."""
        if self._failures > 1:
            output.note(f"{self._failures:,} files or documents could not be read: see above.")
        if self._failures:
            raise click.exceptions.Exit(1)

    def counting(
        self, items: Iterable[Item], unit: str, total: Callable[[], int | None] | None = None
    ) -> Iterable[Item]:
        """Shows a bar once the work has taken a second."""
        if not sys.stderr.isatty():
            return items
        from tqdm import tqdm

        expected = total() if total else None
        bar: Iterable[Item] = tqdm(items, total=expected, unit=f" {unit}", delay=1, leave=False)
        return bar

    @contextmanager
    def stages(self, clock: str = "{elapsed}") -> Iterator[Progress]:
        from tqdm import tqdm

        shape, hidden = "{desc} {percentage:3.0f}%|{bar}| " + clock, not sys.stderr.isatty()
        with tqdm(
            total=1, delay=1, leave=False, miniters=0, bar_format=shape, disable=hidden
        ) as bar:

            def show(stage: str, fraction: float) -> None:
                bar.set_description_str(printable(stage), refresh=False)
                bar.update(fraction - bar.n)

            yield show

    @contextmanager
    def following(self, job_id: str) -> Iterator[Progress]:
        try:
            with self.stages("{elapsed}<{remaining}") as progress:
                yield progress
        except KeyboardInterrupt:
            hint = self._resuming or f"Follow it with `tlink jobs watch {job_id}`"
            raise TlinkError(
                f"the job goes on. {hint}, or stop it with `tlink jobs cancel {job_id}`"
            ) from None
