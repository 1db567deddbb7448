"""Which pairs of an event's candidates may be the start and the end of its period."""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.features import AnchorFeatures
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.wording import WITHIN, bound_of, marker_of
from tlink.document import Relation


def possible_periods(
    firsts: NDArray[np.float64],
    lasts: NDArray[np.float64],
    axes: NDArray[np.float64],
    filled: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """A period runs forwards on one axis. Only one in the calendar may have an open side."""
    forwards = (firsts[:, :, None] <= firsts[:, None, :]) & (lasts[:, :, None] <= lasts[:, None, :])
    allowed: NDArray[np.bool_] = forwards & (axes[:, :, None] == axes[:, None, :])
    allowed[:, 0, :] = allowed[:, :, 0] = axes == 0
    return allowed & filled[:, :, None] & filled[:, None, :]


def obey_prepositions(
    story: Story,
    features: AnchorFeatures,
    index: int,
    word: int,
    anchors: list[Anchor | None],
    allowed: NDArray[np.bool_],
) -> None:
    """Rules out "in May" for "closed until May", and "May to June" for "closed in June", whatever
    the network would make of them."""
    syntax = story.syntax(index)
    verb = syntax.predicate(word)
    outside = [n for n, anchor in enumerate(anchors) if anchor and anchor.sentence != index]
    for slot, anchor in enumerate(anchors):
        if not anchor or not anchor.mention or slot in outside or anchor in features.edges:
            continue
        if anchor.form >= Form.COUNTED and anchor.mention.time.type == "DURATION":
            continue
        marker, bound = marker_of(syntax, anchor.mention), bound_of(syntax, anchor.mention)
        if marker == "from" or not features.modifies(anchor, verb):
            continue
        kept = np.zeros_like(allowed)
        if bound and story.statuses(index).is_only_delayed(verb):
            kept[slot, slot] = True
        elif bound in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP):
            kept[:, slot], kept[[slot, *outside], slot] = True, False
        elif bound:
            kept[slot, :], kept[slot, [slot, *outside]] = True, False
        elif marker in ("", *WITHIN):
            apart = _apart_from(anchor, anchors)
            kept[:] = True
            kept[slot, apart] = kept[apart, slot] = False
        if (allowed & kept).any():
            allowed &= kept


def _apart_from(anchor: Anchor, anchors: list[Anchor | None]) -> list[int]:
    """The slots of the open side, and of the periods that share no moment with the anchor's."""
    others = enumerate(anchors)
    return [slot for slot, other in others if not (other and other.period.overlaps(anchor.period))]
