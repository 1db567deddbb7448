"""The times of day that platforms write."""

import datetime
from contextlib import suppress


def moment(text: str) -> float | None:
    """Seconds on the export's own clock, or None. Slashed dates are month first, as Appen's are."""
    if not text:
        return None
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError):
        time = parse(text[:80], default=datetime.datetime(2000, 1, 1), ignoretz=True)
        return (time - datetime.datetime.min).total_seconds()
    return None
