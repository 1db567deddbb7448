"""Time zones: the ways to write one after a clock time, and its short name."""

ABBREVIATIONS = frozenset(
    """utc gmt z zulu bst cet cest eet eest msk ist sgt hkt jst kst aest aedt acst awst nzst nzdt
    et est edt ct cst cdt mt mst mdt pt pst pdt akst akdt hst ast adt""".split()
)
# The letters with which each region's abbreviations begin.
REGIONS = {
    "central european": "CE",
    "eastern european": "EE",
    "australian eastern": "AE",
    "eastern": "E",
    "central": "C",
    "mountain": "M",
    "pacific": "P",
    "atlantic": "A",
    "alaska": "AK",
    "alaskan": "AK",
    "hawaii aleutian": "H",
    "hawaii": "H",
    "hawaiian": "H",
    "british": "B",
    "india": "I",
    "indian": "I",
    "japan": "J",
    "greenwich": "G",
}
_PLACES = {
    "new york city": "ET",
    "new york": "ET",
    **dict.fromkeys(["chicago", "houston", "dallas"], "CT"),
    "denver": "MT",
    **dict.fromkeys(["california", "los angeles", "san francisco"], "PT"),
    **dict.fromkeys(["london", "uk"], "London"),
    "moscow": "MSK",
    "beijing": "Beijing",
}
_UNIVERSAL = ("z", "zulu", "coordinated universal time", "universal time")

ZONE = (
    rf"(?:{'|'.join(sorted(ABBREVIATIONS))})(?: time)?|utc[+-]\d\d:\d\d|local(?: time)?"
    rf"|(?:{'|'.join(REGIONS)})(?: standard| daylight(?: savings?)?| summer| mean)? time"
    rf"|(?:{'|'.join(_PLACES)}) time"
    r"|eastern|central|pacific|(?:coordinated )?universal time"
)
"""A pattern for a zone in a canonical phrase."""


def short_name(zone: str) -> str | None:
    """ "MST" for "mountain standard time", "+02:00" for "utc+02:00", and None for local time."""
    if zone in _UNIVERSAL or zone.startswith("zulu"):
        return "UTC"
    if zone.startswith(("utc+", "utc-")):
        return zone.removeprefix("utc")
    if place := _PLACES.get(zone.removesuffix(" time")):
        return place
    for region, letters in REGIONS.items():
        if zone == region or zone.startswith(f"{region} "):
            season = zone.removeprefix(region).removesuffix("time").strip()
            return f"{letters}{season[:1].upper()}T"
    return None if zone.startswith("local") else zone.split()[0].upper()
