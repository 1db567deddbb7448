"""A study: one link for strangers, whom a service such as Prolific sends and pays."""

import re
from dataclasses import dataclass

from tlink.runtime.errors import InputError

MAX_PARTICIPANTS = 1000
PARTICIPANT_PREFIX = "study:"
"""Begins the name of a worker who came by a study's link. Their id follows."""

PLAIN_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


@dataclass(frozen=True, slots=True)
class Study:
    """The terms of a study, which is one open link for paid strangers.

    At most `people` take part, and each answers at most `items`, gold included.

    A participant's id comes in the address, as the query's `parameter`. At the end they are shown
    the completion `code`, and a link to `return_url` if there is one.
    """

    people: int
    items: int
    code: str
    parameter: str = "PROLIFIC_PID"
    return_url: str = ""

    def __post_init__(self) -> None:
        if not (1 <= self.people <= MAX_PARTICIPANTS and 1 <= self.items <= 10_000):
            raise InputError(
                f"a study takes 1 to {MAX_PARTICIPANTS:,} people, with 1 to 10,000 items each"
            )
        for name in ("code", "parameter"):
            if not PLAIN_WORD.fullmatch(getattr(self, name)):
                raise InputError(f"`{name}` has up to 64 letters, digits, '.', '_' and '-'")
        if self.return_url and not re.fullmatch(r"https?://\S{1,2000}", self.return_url):
            raise InputError("`return_url` must begin with https:// or http://")
