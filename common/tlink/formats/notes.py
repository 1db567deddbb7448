"""What a reader left out, and what it found wrong."""

from collections import Counter
from dataclasses import dataclass, field

from tlink.protocols.audit import Problem


@dataclass(slots=True)
class Notes:
    """What a reader skipped, and the faults that it found.

    `skipped` counts by reason; a reason is a plural noun phrase, such as "repeated links".
    """

    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] += count

    def summary(self) -> str:
        """One line on what was skipped, or "" if nothing was."""
        counts = "; ".join(f"{reason}: {count:,}" for reason, count in self.skipped.most_common())
        return counts and f"Skipped {counts}"
