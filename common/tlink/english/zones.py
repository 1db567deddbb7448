"""Time zones as people write them: "EST", "mountain standard time", "+02:00", "Europe/Rome"."""

import datetime
import re
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# Hours east of UTC. CST and BST have their American and British meanings. IST, which India,
# Ireland and Israel share, is left out.
_FIXED = {
    **dict.fromkeys(["utc", "ut", "gmt", "z", "zulu", "wet", "greenwich mean", "universal"], 0),
    **dict.fromkeys(["coordinated universal", "universal coordinated"], 0),
    **dict.fromkeys(["bst", "british summer", "cet", "central european", "west", "wat"], 1),
    **dict.fromkeys(["cest", "central european summer", "eet", "sast"], 2),
    **dict.fromkeys(["eest", "msk", "moscow", "eat"], 3),
    **dict.fromkeys(["india standard", "indian standard"], 5.5),
    **dict.fromkeys(["sgt", "hkt", "awst", "china standard", "beijing"], 8),
    **dict.fromkeys(["jst", "kst", "japan standard", "korea standard"], 9),
    "acst": 9.5,
    "aest": 10,
    "acdt": 10.5,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
    **dict.fromkeys(["adt", "atlantic daylight"], -3),
    **dict.fromkeys(["ast", "atlantic standard", "edt", "eastern daylight"], -4),
    **dict.fromkeys(["est", "eastern standard", "cdt", "central daylight"], -5),
    **dict.fromkeys(["cst", "central standard", "mdt", "mountain daylight"], -6),
    **dict.fromkeys(["mst", "mountain standard", "pdt", "pacific daylight"], -7),
    **dict.fromkeys(["pst", "pacific standard", "akdt", "alaska daylight"], -8),
    **dict.fromkeys(["akst", "alaska standard"], -9),
    **dict.fromkeys(["hst", "hawaii standard", "hawaii-aleutian standard"], -10),
}
# These follow daylight saving, so their offset depends on the date.
_REGIONS = {
    **dict.fromkeys(["et", "eastern", "new york"], "America/New_York"),
    **dict.fromkeys(["ct", "central"], "America/Chicago"),
    **dict.fromkeys(["mt", "mountain"], "America/Denver"),
    **dict.fromkeys(["pt", "pacific"], "America/Los_Angeles"),
    **dict.fromkeys(["london", "uk"], "Europe/London"),
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+−-])([01]?\d)(?::?([0-5]\d))?")
_DATABASE_NAME = re.compile(r"[A-Z][a-z]+(?:/[A-Za-z_-]{1,30}){1,2}")


@lru_cache(maxsize=256)
def read_zone(written: str) -> datetime.tzinfo | None:
    """The zone that these words name, or None if they name none for certain ("local time")."""
    name = " ".join(written.lower().replace(".", "").split()).removesuffix(" time")
    if name in _FIXED:
        return datetime.timezone(datetime.timedelta(hours=_FIXED[name]))
    if offset := _OFFSET.fullmatch(name):
        east = datetime.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return datetime.timezone(east if offset[1] == "+" else -east)
    key = _REGIONS.get(name, written)
    try:
        return ZoneInfo(key) if _DATABASE_NAME.fullmatch(key) else None
    except (ZoneInfoNotFoundError, OSError):
        return None
