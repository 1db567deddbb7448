"""Groups a collection's tellings for its timeline, and notes what else tells each group."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from tlink.chronology.happenings.finding import LIKELY, lots, sure_clusters
from tlink.chronology.happenings.restating import DENIALS
from tlink.chronology.happenings.scorer import Scored, bundled_scorer
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import Places


@dataclass(slots=True)
class Grouping:
    """`names` has the name of each telling's group. The rest is by the name of a group.

    `in_passing` has the places of its tellings that have no mention, and yet add a document or a
    side. `likely_in` has the documents that probably tell it, if they are several.
    """

    names: Places
    in_passing: dict[int, list[int]] = field(default_factory=dict)
    likely_in: dict[int, set[int]] = field(default_factory=dict)


def group(tellings: Tellings) -> Grouping:
    scored = bundled_scorer().score(tellings) if tellings.items else Scored()
    grouping = Grouping(np.arange(len(tellings.items)))
    habits = tellings.habits()
    for lot in lots(tellings, scored):
        clusters = sure_clusters(lot, habits)
        names = clusters.names()
        grouping.names[list(names)] = list(names.values())
        told = {names[place] for place, telling in lot.tellings.items() if _has_an_entry(telling)}
        grouping.in_passing |= _in_passing(lot.tellings, names, told)
        clusters.join(LIKELY, among=lot.across)
        grouping.likely_in |= _likely_in(lot.tellings, names, told, clusters.names())
    return grouping


def _has_an_entry(telling: Telling) -> bool:
    return telling.mention is not None and not telling.is_a_subject


def _in_passing(
    tellings: dict[int, Telling], names: dict[int, int], told: set[int]
) -> dict[int, list[int]]:
    voices = {
        at: (names[at], each.document, each.status in DENIALS) for at, each in tellings.items()
    }
    heard = {voices[place] for place, telling in tellings.items() if telling.mention is not None}
    found: dict[int, list[int]] = {}
    for place, voice in voices.items():
        if voice not in heard and names[place] in told:
            heard.add(voice)
            found.setdefault(names[place], []).append(place)
    return found


def _likely_in(
    tellings: dict[int, Telling], names: dict[int, int], told: set[int], likely: dict[int, int]
) -> dict[int, set[int]]:
    """Of the groups in a `likely` one, that which is told most gets all its documents."""
    members: defaultdict[int, list[int]] = defaultdict(list)
    for place in tellings:
        members[likely[place]].append(place)
    found = {}
    for places in members.values():
        if tellings[places[0]].document != tellings[places[-1]].document:
            rivals = [names[place] for place in places if names[place] in told]
            if rivals:
                documents = {tellings[place].document for place in places}
                found[max(rivals, key=Counter(rivals).__getitem__)] = documents
    return found
