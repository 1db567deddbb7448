"""The facts that an event's links to the date and to other events go by. Each is a short string."""

import datetime
from typing import NamedTuple

from tlink.classifier.cues import EventCues, event_cues, rival_order, signal_of, when_of
from tlink.classifier.pairing import EventNode, EventPair


class SettingCues(NamedTuple):
    """What stands around an event. `when` and `preposition` are those of the nearest time."""

    when: str
    preposition: str
    governor: str
    main_form: str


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
    clauses, above, pair = node.clauses, node.above, node.timed
    setting = SettingCues(
        f"{when_of(pair, clauses, date)} {pair.level == 0}" if pair else "",
        clauses[pair.time_word].marker if pair else "",
        node.sentence.lemmas[above[1]] if len(above) > 1 else "",
        clauses[above[-1]].form,
    )
    return event_cues(above[0], clauses) + setting


def between_cues(pair: EventPair) -> BetweenCues:
    """The cues that take both events."""
    first, second = pair
    gap = second.number - first.number
    if gap:
        rising, falling, distance = first.above[:-1], second.above[-2::-1], ""
    else:
        rising = [word for word in first.above if word not in second.above]
        falling = [word for word in reversed(second.above) if word not in first.above]
        distance = "012345"[min(abs(first.above[0] - second.above[0]).bit_length(), 5)]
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
        " ".join([up[word] for word in rising] + ["|^"[not gap]] + [down[w] for w in falling]),
        distance,
        order,
        "same" * (first.sentence.lemmas[first.above[0]] == second.sentence.lemmas[second.above[0]]),
    )
