"""A story's anchors as arrays, from which those of many events are taken at once."""

import numpy as np

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.period import Extent
from tlink.chronology.dating.story import OPEN_ROW

FAR = 1e13
"""Where an open side lies, in seconds."""


class AnchorTable:
    """`numbers` gives each anchor's place in the arrays. The first is None, for an open side.

    The arrays are those that `Candidates` describes, and `sentences`.
    """

    def __init__(self, anchors: list[Anchor]) -> None:
        self.numbers = {anchor: number for number, anchor in enumerate([None, *anchors])}
        self.rows = np.array([OPEN_ROW, *[each.row for each in anchors]])
        self.sentences = np.array([-1, *[each.sentence for each in anchors]])
        self.confidences = np.array([1.0, *[each.confidence for each in anchors]])
        self.firsts = np.array([-FAR, *[each.period.first for each in anchors]])
        self.lasts = np.array([FAR, *[each.period.last for each in anchors]])
        self.axes = np.array([-1, *[each.period.is_relative for each in anchors]])
        seen: dict[Extent, int] = {}
        self.periods = np.array([0, *[seen.setdefault(a.extent, len(seen) + 1) for a in anchors]])
