"""Restates a `When` as the user asked: in the calendar, given its origin's date, or in one zone."""

from collections import Counter
from dataclasses import replace

from tlink.chronology.labels import label_of
from tlink.chronology.ordering import has_zones, local_time
from tlink.document.model import Basis, Relation, Statement, When
from tlink.document.ranges import iso_day
from tlink.english.names import plain_words
from tlink.english.zones import read_zone
from tlink.protocols.chronology import ALL_ENTRIES, TimelineOptions
from tlink.runtime.errors import InputError

_MOST_NAMED = 5
_LONGEST_NAME = 200


def check_options(options: TimelineOptions) -> None:
    """Raises `InputError` unless a timeline can be built with these options."""
    if not 0 <= options.min_confidence <= 1:
        raise InputError(f"the least confidence must be from 0 to 1, not {options.min_confidence}")
    if options.top is not None and not 1 <= options.top <= ALL_ENTRIES:
        raise InputError(f"`top` must be from 1 to {ALL_ENTRIES:,}, not {options.top}")
    if options.who is not None and (
        len(options.who) > _LONGEST_NAME or not plain_words(options.who)
    ):
        raise InputError(f"`who` must be a name, of at most {_LONGEST_NAME} characters")
    if options.zone and read_zone(options.zone) is None:
        raise InputError(
            f"{options.zone[:60]!r} is not a time zone that tlink knows: "
            "write one as UTC, EST, +02:00 or Europe/Rome"
        )


class Converter:
    """Applies the options `origins` and `zone`, and remembers what they could not be applied to."""

    def __init__(self, options: TimelineOptions) -> None:
        check_options(options)
        self._options = options
        self._origins = {_name(name): date for name, date in options.origins.items()}
        self._origins_met: Counter[str] = Counter()
        self._unknown_zones: Counter[str] = Counter()

    def convert(self, statement: Statement) -> When | None:
        """The statement's `when`, restated. The statement itself is left as it is."""
        when = statement.when
        if when and when.origin and not (when.start or when.end):
            when = self._in_calendar(when, statement.relation)
        if when and when.zone and self._options.zone and (when.start or when.end):
            when = self._in_zone(when, statement.relation, self._options.zone)
        return when

    def warnings(self) -> list[str]:
        """Names the origins that no entry counts from, and the zones that were not understood."""
        met = ", ".join(repr(name) for name, _ in self._origins_met.most_common(_MOST_NAMED))
        found = [
            f"no entry counts days from {name!r}" + (f"; the origins are {met}" if met else "")
            for name in self._options.origins
            if _name(name) not in self._origins_met
        ]
        if zones := self._unknown_zones:
            names = ", ".join(repr(name) for name, _ in zones.most_common(_MOST_NAMED))
            found.append(
                f"clock times left as written, in an unknown zone ({names}): {zones.total()}"
            )
        return found

    def _in_calendar(self, when: When, relation: Relation) -> When:
        name = _name(when.origin or "")
        self._origins_met[name] += 1
        if name not in self._origins or (when.day is None and when.end_day is None):
            return when
        origin = self._origins[name].toordinal()
        days = [day for day in (when.day, when.end_day) if day is not None]
        start, end = iso_day(origin + days[0]), iso_day(origin + days[-1])
        is_open_before = when.day is None or relation in _UPPER_BOUNDS
        is_open_after = when.end_day is None and relation in _LOWER_BOUNDS
        placed = replace(
            when,
            start=None if is_open_before else start,
            end=None if is_open_after else end,
            basis=when.basis if when.basis is Basis.REVIEWED else Basis.COMPUTED,
        )
        return replace(placed, label=label_of(placed, relation))

    def _in_zone(self, when: When, relation: Relation, name: str) -> When:
        source, target = read_zone(when.zone or ""), read_zone(name)
        if source is None:
            self._unknown_zones[when.zone or ""] += 1
            return when

        def moved(day: str | None, clock: str | None) -> tuple[str | None, str | None]:
            if not day or not clock or not has_zones(day):
                return day, clock
            moment = local_time(day, clock).replace(tzinfo=source).astimezone(target)
            return moment.date().isoformat(), moment.time().isoformat()[: len(clock)]

        start, start_time = moved(when.start, when.start_time)
        end, end_time = moved(when.end, when.end_time)
        shown = replace(
            when, start=start, start_time=start_time, end=end, end_time=end_time, zone=name
        )
        return replace(shown, label=label_of(shown, relation))


_UPPER_BOUNDS = (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP)
_LOWER_BOUNDS = (Relation.AFTER, Relation.OVERLAP_OR_AFTER)


def _name(origin: str) -> str:
    """ "The Effective Date" and "effective date" are one origin."""
    return " ".join(origin.casefold().split()).removeprefix("the ")
