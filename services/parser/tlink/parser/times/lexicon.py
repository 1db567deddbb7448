"""The words of time expressions."""

from dateutil.relativedelta import FR, MO, SU, TH, TU

from tlink.english import dates


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


MONTHS = {name: dates.MONTHS[name] for name in dates.MONTH_NAMES}
WEEKDAYS = {name: dates.WEEKDAYS[name] for name in dates.WEEKDAY_NAMES}
# The code, and the month in the middle (in the northern hemisphere).
SEASONS = {"winter": ("WI", 1), "spring": ("SP", 4), "summer": ("SU", 7), "fall": ("FA", 10)}
SEASONS["autumn"] = SEASONS["fall"]
DAY_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI"}
# A unit as an ISO 8601 duration: how many of which letter. "T" marks the units below a day.
UNITS = {
    "second": (1, "TS"),
    "minute": (1, "TM"),
    "hour": (1, "TH"),
    "day": (1, "D"),
    "night": (1, "D"),
    "weekend": (2, "D"),
    "week": (1, "W"),
    "fortnight": (2, "W"),
    "month": (1, "M"),
    "quarter": (3, "M"),
    "year": (1, "Y"),
    "decade": (10, "Y"),
    "century": (100, "Y"),
    "millennium": (1000, "Y"),
}
FREQUENCIES = {
    "hourly": "PT1H",
    "daily": "P1D",
    "nightly": "XXXX-XX-XXTNI",
    "weekly": "P1W",
    "fortnightly": "P2W",
    "biweekly": "P2W",
    "monthly": "P1M",
    "quarterly": "P3M",
    "semiannually": "P6M",
    "annual": "P1Y",
    "annually": "P1Y",
    "yearly": "P1Y",
}
# Month and day; then the weekday, for those that fall on the first one from that day on.
HOLIDAYS = {
    "new year": (1, 1, None),
    "new year day": (1, 1, None),
    "orthodox christmas": (1, 7, None),
    "mlk day": (1, 15, MO),
    "martin luther king day": (1, 15, MO),
    "martin luther king jr day": (1, 15, MO),
    "australia day": (1, 26, None),
    "groundhog day": (2, 2, None),
    "presidents day": (2, 15, MO),
    "april fools day": (4, 1, None),
    "earth day": (4, 22, None),
    "anzac day": (4, 25, None),
    "canada day": (7, 1, None),
    "columbus day": (10, 8, MO),
    "all saints day": (11, 1, None),
    "guy fawkes night": (11, 5, None),
    "bonfire night": (11, 5, None),
    "remembrance sunday": (11, 8, SU),
    "remembrance day": (11, 11, None),
    "black friday": (11, 23, FR),
    "cyber monday": (11, 26, MO),
    "giving tuesday": (11, 27, TU),
    "valentine day": (2, 14, None),
    "st patrick day": (3, 17, None),
    "may day": (5, 1, None),
    "memorial day": (5, 25, MO),
    "father day": (6, 15, SU),
    "juneteenth": (6, 19, None),
    "bastille day": (7, 14, None),
    "labor day": (9, 1, MO),
    "halloween": (10, 31, None),
    "armistice day": (11, 11, None),
    "veterans day": (11, 11, None),
    "thanksgiving": (11, 22, TH),
    "thanksgiving day": (11, 22, TH),
    "christmas eve": (12, 24, None),
    "christmas": (12, 25, None),
    "christmas day": (12, 25, None),
    "boxing day": (12, 26, None),
    "new year eve": (12, 31, None),
}
DAYS_FROM_EASTER = {
    "mardi gras": -47,
    "shrove tuesday": -47,
    "ash wednesday": -46,
    "palm sunday": -7,
    "maundy thursday": -3,
    "good friday": -2,
    "holy saturday": -1,
    "easter": 0,
    "easter sunday": 0,
    "easter day": 0,
    "easter monday": 1,
    "ascension day": 39,
    "pentecost": 49,
    "whit monday": 50,
}
# How many periods a word moves from the one last spoken of.
STEPS = {
    **dict.fromkeys(["previous", "preceding", "prior", "before"], -1),
    **dict.fromkeys(["that", "same"], 0),
    **dict.fromkeys(["next", "following", "after"], 1),
}
# Words before a time, with the TIMEX3 `mod` that they give it. Longer ones stand first.
PARTS_OF_PERIODS = {
    **dict.fromkeys(
        ["early hours of", "early in", "early on", "early", "beginning of", "start of"], "START"
    ),
    **dict.fromkeys(["1th half of"], "START"),
    **dict.fromkeys(["mid", "middle of"], "MID"),
    **dict.fromkeys(["late in", "late on", "late", "end of day", "end of", "close of"], "END"),
    **dict.fromkeys(["2th half of", "last half of", "latter half of"], "END"),
    **dict.fromkeys(["rest of", "earlier in", "earlier", "later in", "later on", "later"], None),
}
MODIFIERS = {
    **dict.fromkeys("about around approximately approx roughly some circa ca c".split(), "APPROX"),
    **dict.fromkeys(["just more than", "a little more than", "more than", "over"], "MORE_THAN"),
    **dict.fromkeys(["longer than", "a little longer than"], "MORE_THAN"),
    **dict.fromkeys(["just less than", "a little less than", "less than"], "LESS_THAN"),
    **dict.fromkeys(["fewer than", "under", "almost", "nearly"], "LESS_THAN"),
    **dict.fromkeys(["no more than", "no longer than", "at most", "up to"], "EQUAL_OR_LESS"),
    **dict.fromkeys(["no less than", "no fewer than", "at least"], "EQUAL_OR_MORE"),
    **dict.fromkeys(["just", "only", "exactly"], None),
}

CARDINALS = _numbered(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
) | {"thirtieth": 30}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
NUMBER_WORDS = frozenset([*CARDINALS, *ORDINALS, *MULTIPLIERS])
DECADES = _numbered("twenties thirties forties fifties sixties seventies eighties nineties", 20, 10)

# Other spellings of the words that the rules use. Full stops are gone by then.
SPELLINGS = {
    **{short: dates.MONTH_NAMES[number - 1] for short, number in dates.MONTHS.items()},
    **{short: dates.WEEKDAY_NAMES[number - 1] for short, number in dates.WEEKDAYS.items()},
    **{word: f"{number}s" for word, number in DECADES.items()},
    "commencing": "beginning",
    "xmas": "christmas",
    "sec": "second",
    "secs": "seconds",
    "min": "minute",
    "mins": "minutes",
    "hr": "hour",
    "hrs": "hours",
    "wk": "week",
    "wks": "weeks",
    "yr": "year",
    "yrs": "years",
    "centuries": "centurys",
    "millennia": "millenniums",
    "an": "a",
    "midday": "noon",
    "tmrw": "tomorrow",
    "tmr": "tomorrow",
    "tonite": "tonight",
    "nite": "night",
    "bce": "bc",
    "ce": "ad",
    "fy": "fiscal",
    "financial": "fiscal",
    "yearend": "year end",
    "midyear": "mid year",
    "midweek": "mid week",
    "eod": "end of day",
    "½": "1/2",
    "daylong": "day long",
    "weeklong": "week long",
    "monthlong": "month long",
    "yearlong": "year long",
    "post-operative": "postoperative",
    "post-op": "postoperative",
    "postop": "postoperative",
    "pod": "postoperative day",
    "tomorow": "tomorrow",
    "everyday": "every day",
}
