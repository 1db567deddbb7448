"""Which pairs of an event's candidates may be the start and the end of its period."""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.features import AnchorFeatures
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.wording import bound_of, marker_of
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
    """Rules out "in May" for "closed until May", whatever the network would make of it."""
    syntax = story.syntax(index)
    verb = syntax.predicate(word)
    outside = [n for n, anchor in enumerate(anchors) if anchor and anchor.sentence != index]
    for slot, anchor in enumerate(anchors):
        if not anchor or not anchor.mention or slot in outside or anchor.form >= Form.COUNTED:
            continue
        bound = bound_of(syntax, anchor.mention)
        is_own = bound and features.modifies(anchor, verb)
        if not is_own or anchor in features.edges or marker_of(syntax, anchor.mention) == "from":
            continue
        kept = np.zeros_like(allowed)
        if story.statuses(index).is_only_delayed(verb):
            kept[slot, slot] = True
        elif bound in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP):
            kept[:, slot], kept[[slot, *outside], slot] = True, False
        else:
            kept[slot, :], kept[slot, [slot, *outside]] = True, False
        if (allowed & kept).any():
            allowed &= kept
