"""The facts that an event's links to the date and to other events go by. Each is a short string."""

import datetime
from typing import NamedTuple

from tlink.classifier.cues import EventCues, event_cues, rival_order, signal_of, time_cues
from tlink.classifier.pairing import EventNode, EventPair
from tlink.document.pairs import tree_path


class SettingCues(NamedTuple):
    """What stands around an event. `when` places the nearest time against the document's date."""

    when: str
    preposition: str
    reach: str
    governor: str
    governor_form: str
    main_form: str
    depth: str
    opening: str


class BetweenCues(NamedTuple):
    """The facts about the way from one event to another.

    `turn` counts the steps up and down the tree, and `order` compares the events' own times.
    """

    gap: str
    turn: str
    first_signal: str
    second_signal: str
    shape: str
    distance: str
    order: str
    same: str


NODE_CUES = (*EventCues._fields, *SettingCues._fields)
PAIR_CUES = (
    *(f"{end}.{name}" for end in "ab" for name in NODE_CUES),
    *BetweenCues._fields,
)
"""Those of the first event, of the second, and of what lies between them."""


def node_cues(node: EventNode, date: datetime.date | None) -> tuple[str, ...]:
    """The values of `NODE_CUES`."""
    clauses, sentence, above = node.clauses, node.sentence, node.above
    when = preposition = reach = governor = governor_form = ""
    if pair := node.timed:
        cues = time_cues(pair, clauses, date)
        when, preposition = f"{cues.when} {pair.level == 0}", cues.preposition
        reach = f"{min(len(pair.path), 5)} {pair.top == 0}"
    if len(above) > 1:
        governor, governor_form = sentence.lemmas[above[1]], clauses[above[1]].form
    setting = SettingCues(
        when,
        preposition,
        reach,
        governor,
        governor_form,
        clauses[above[-1]].form,
        "01234"[min(len(above), 4)],
        sentence.lemmas[0].lower(),
    )
    return event_cues(above[0], clauses) + setting


def between_cues(pair: EventPair) -> BetweenCues:
    """The cues that take both events."""
    first, second = pair
    gap = second.number - first.number
    rising, falling, distance = first.above[:-1], second.above[-2::-1], ""
    if not gap:
        path = tree_path(first.above, second.above)
        top = min(sum(word not in second.above for word in first.above), len(path) - 1)
        rising, falling = list(path[:top]), list(path[top + 1 :])
        distance = str(min(abs(path[0] - path[-1]).bit_length(), 5))
    order = ""
    if first.timed and second.timed:
        is_one = first.timed.time is second.timed.time
        order = "one" if is_one else rival_order(first.timed.time, second.timed.time)
        order += f" {first.timed.level == 0} {second.timed.level == 0}"
    up, down = first.sentence.deprels, second.sentence.deprels
    return BetweenCues(
        "012"[min(gap, 2)],
        f"{bool(gap)} {min(len(rising), 2)}{min(len(falling), 2)}",
        signal_of(rising[::-1], first.clauses),
        signal_of(falling, second.clauses),
        " ".join([*(up[word] for word in rising), "|^"[not gap], *(down[w] for w in falling)]),
        distance,
        order,
        "same" * (first.sentence.lemmas[first.above[0]] == second.sentence.lemmas[second.above[0]]),
    )
