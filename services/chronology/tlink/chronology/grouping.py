"""Groups a collection's tellings for its timeline, and notes what else tells each group."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.finding import Groups, find_groups
from tlink.chronology.happenings.profiling import NO_MENTION
from tlink.chronology.happenings.reusing import FEWEST_TELLINGS, Reuse
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import Ints, Places


@dataclass(slots=True)
class Grouping:
    """`names` has the name of each telling's group. The rest is by the name of a group.

    `in_passing` has the places of its tellings that have no mention, and yet add a document or a
    side. `likely_in` has the documents that probably tell it, if they are several.
    """

    names: Places
    in_passing: dict[int, list[int]]
    likely_in: dict[int, set[int]]


def group(tellings: Tellings, reuse: Reuse | None = None) -> Grouping:
    is_large = len(tellings) >= FEWEST_TELLINGS
    groups = reuse.find_groups(tellings) if reuse and is_large else find_groups(tellings)
    is_listed = tellings.outlines["mention"] != NO_MENTION
    has_an_entry = is_listed & ~tellings.outlines["is_a_subject"]
    is_told = np.isin(groups.sure, groups.sure[has_an_entry])
    in_passing = _in_passing(tellings, groups.sure, is_told, is_listed)
    return Grouping(groups.sure, in_passing, _likely_in(tellings.documents, groups, is_told))


def _in_passing(
    tellings: Tellings, names: Places, is_told: NDArray[np.bool_], is_listed: NDArray[np.bool_]
) -> dict[int, list[int]]:
    """A voice is one document's side in one group. Each that no mention has gets its first."""
    documents = tellings.documents
    voices = (names * (documents.max(initial=0) + 1) + documents) * 2 + tellings.outlines["denies"]
    unheard = np.flatnonzero(is_told & ~is_listed)
    unheard = unheard[np.isin(voices[unheard], voices[is_listed], invert=True)]
    places = np.sort(unheard[np.unique(voices[unheard], return_index=True)[1]])
    return _by_name(names[places], places)


def _likely_in(documents: Ints, groups: Groups, is_told: NDArray[np.bool_]) -> dict[int, set[int]]:
    """Of the groups in a `likely` one, that which is told most gets all its documents."""
    names, likely = groups
    is_across = np.isin(likely, likely[documents != documents[likely]])
    telling = _by_name(likely[is_across], documents[is_across])
    rivalries = _by_name(likely[is_across & is_told], names[is_across & is_told])
    return {
        max(rivals, key=Counter(rivals).__getitem__): set(telling[name])
        for name, rivals in rivalries.items()
    }


def _by_name(names: Places, values: Places | Ints) -> dict[int, list[int]]:
    found: defaultdict[int, list[int]] = defaultdict(list)
    for name, value in zip(names.tolist(), values.tolist(), strict=True):
        found[name].append(value)
    return dict(found)
