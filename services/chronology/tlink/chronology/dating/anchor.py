"""A period that events can be dated by, with the chain of times that it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tlink.chronology.dating.period import Extent, Period
from tlink.chronology.dating.readings import Form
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
    sentence: int = field(init=False)
    """The index of the time's sentence, or -1 if there is no time."""
    extent: Extent = field(init=False)

    def __post_init__(self) -> None:
        self.root = self.reference and (self.reference.root or self.reference)
        self.sentence = self.mention.sentence if self.mention else -1
        self.extent = self.period.extent

    @property
    def words(self) -> range:
        """The time's words in its sentence."""
        return self.mention.words if self.mention else range(0)


def distinct(offered: Iterable[tuple[Anchor | None, int]]) -> dict[Anchor, int]:
    """The first anchor of each period, with the flags of all that share the period."""
    first: dict[Extent, Anchor] = {}
    flags: dict[Anchor, int] = {}
    for anchor, flag in offered:
        if anchor:
            kept = first.setdefault(anchor.extent, anchor)
            flags[kept] = flags.get(kept, 0) | flag
    return flags
