"""Which pairs of an event's candidates may be the start and the end of its period."""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.wording import WITHIN, bound_of, marker_of
from tlink.document import Relation


def possible_periods(
    firsts: NDArray[np.float64],
    lasts: NDArray[np.float64],
    axes: NDArray[np.int64],
    filled: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """A period runs forwards on one axis. Only one in the calendar may have an open side."""
    forwards = (firsts[:, :, None] <= firsts[:, None, :]) & (lasts[:, :, None] <= lasts[:, None, :])
    allowed: NDArray[np.bool_] = forwards & (axes[:, :, None] == axes[:, None, :])
    allowed[:, 0, :] = allowed[:, :, 0] = axes == 0
    return allowed & filled[:, :, None] & filled[:, None, :]


def obey_preposition(
    story: Story, verb: int, anchors: list[Anchor | None], slot: int, allowed: NDArray[np.bool_]
) -> None:
    """Rules out "in May" for "closed until May", and "May to June" for "closed in June", whatever
    the network would make of them. The time in this slot modifies the verb."""
    anchor = anchors[slot]
    assert anchor is not None and anchor.mention is not None
    index, syntax = anchor.sentence, story.syntax(anchor.sentence)
    marker, bound = marker_of(syntax, anchor.mention), bound_of(syntax, anchor.mention)
    is_length = anchor.form >= Form.COUNTED and anchor.mention.time.type == "DURATION"
    if is_length or marker == "from" or not (bound or marker in ("", *WITHIN)):
        return
    kept = np.zeros(allowed.shape, np.bool_)
    if not bound:
        kept[:] = allowed
        kept[slot, : len(anchors)] &= (touching := _touching(anchor, anchors))
        kept[: len(anchors), slot] &= touching
    elif story.statuses(index).is_only_delayed(verb):
        kept[slot, slot] = allowed[slot, slot]
    else:
        others = [n for n, other in enumerate(anchors) if not other or other.sentence == index]
        others.remove(slot)
        is_end = bound in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP)
        pairs = (others, slot) if is_end else (slot, others)
        kept[pairs] = allowed[pairs]
    if kept.any():
        allowed[:] = kept


def _touching(anchor: Anchor, anchors: list[Anchor | None]) -> NDArray[np.bool_]:
    """Whether each of them shares a moment with the anchor. The open side does not."""
    overlaps = anchor.period.overlaps
    return np.array([other is not None and overlaps(other.period) for other in anchors])
