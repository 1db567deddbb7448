"""Correcting a timeline, on its page or from Python."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from tlink.api.inputs import FilePath, Inputs
from tlink.api.reporting import Reporter
from tlink.api.timelines import Timeline, build_timeline
from tlink.chronology.review.file import read_review
from tlink.chronology.review.session import Request
from tlink.protocols.chronology import Entry
from tlink.reviewing.desk import ReviewDesk
from tlink.runtime.errors import InputError, OptionError, PreconditionError


class Decided(NamedTuple):
    """A decision that is on disk: its `id`, itself in `words`, and the other entries it `moved`."""

    id: str
    words: str
    moved: list[Entry]


class Review:
    """A timeline under review, whose decisions go to the file at `path`."""

    def __init__(self, unreviewed: Timeline, path: Path, by: str) -> None:
        self.path, self._desk = path, ReviewDesk(unreviewed, path, by)

    @property
    def timeline(self) -> Timeline:
        """The timeline as the decisions so far have left it."""
        return cast(Timeline, self._desk.timeline())

    def decide(self, action: str, entry: Entry | str = "", **values: Any) -> Decided:
        """Such as `decide("date", entry, when={"start": "2021-03-03", "end": "2021-03-03"})`.

        docs/review.md lists the actions and their `values`.
        """
        asked = {"action": action, "entry": entry if isinstance(entry, str) else entry.id, **values}
        try:
            request = msgspec.convert(asked, Request)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from error
        decision, moved = self._desk.decide(request)
        return Decided(decision.id, decision.describe(), moved)

    def serving(self, port: int = 0) -> AbstractContextManager[str]:
        """Serves the page to this machine while the block runs, and gives its secret link."""
        from tlink.reviewing.web import serving_review

        self._desk.page  # noqa: B018  # made now, so that the link opens at once
        return serving_review(self._desk, port)


def open_review(
    *inputs: Inputs,
    review: FilePath,
    by: str | None = None,
    reporter: Reporter | None = None,
    **options: Any,
) -> Review:
    """Builds the inputs' timeline, to be corrected. The `options` are those of `build_timeline`.

    The file `review` is made at the first decision. Each is signed `by` this name, or the user's.
    """
    path = Path(review)
    if chosen := options.keys() & {"top", "conflicts", "who", "decisions"}:
        raise OptionError(f"a review shows every entry, so it takes no `{min(chosen)}`")
    if path.exists():
        read_review(path)  # fails before the work rather than after it
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PreconditionError(f"{path}: the decisions cannot be kept here; name another `review`")
    options.setdefault("trees", False)
    unreviewed = build_timeline(*inputs, reporter=reporter, **options)
    if not unreviewed.sources:
        raise InputError("there is no document to review")
    opened = Review(unreviewed, path, os.environ.get("USER", "") if by is None else by)
    own = opened.timeline.chronology.warnings[len(unreviewed.chronology.warnings) :]
    (reporter or Reporter()).warn(*own)
    return opened
