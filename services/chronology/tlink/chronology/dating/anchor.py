"""A period that events can be dated by, with the chain of times that it rests on."""

from dataclasses import dataclass, field

from tlink.chronology.dating.period import Period
from tlink.chronology.dating.readings import (
    Form,
)
from tlink.chronology.dating.story import TimeMention
from tlink.document.model import Basis

PRESENT = "PRESENT_REF"


@dataclass(slots=True, eq=False)
class Anchor:
    """A period that events can be dated by: a time's, the document's date or the story's origin.

    `reference` is the anchor that it was completed or counted from, and `confidence` the chance
    that the whole chain was read rightly. `row` is its row in the network.
    """

    period: Period
    row: int
    mention: TimeMention | None = None
    basis: Basis = Basis.STATED
    reference: "Anchor | None" = None
    confidence: float = 1.0
    form: Form = Form.AS_PARSED
    root: "Anchor | None" = field(init=False)
    """The far end of the chain of references, if there is one."""

    def __post_init__(self) -> None:
        self.root = self.reference and (self.reference.root or self.reference)

    @property
    def sentence(self) -> int:
        return self.mention.sentence if self.mention else -1

    @property
    def words(self) -> range:
        """The time's words in its sentence."""
        return self.mention.words if self.mention else range(0)


def distinct(offered: list[tuple[Anchor | None, int]]) -> dict[Anchor, int]:
    """The first anchor of each period, with the flags of all that share the period."""
    first: dict[tuple[int, int, bool], Anchor] = {}
    flags: dict[Anchor, int] = {}
    for anchor, flag in offered:
        if anchor:
            kept = first.setdefault(anchor.period[:3], anchor)
            flags[kept] = flags.get(kept, 0) | int(flag)
    return flags
