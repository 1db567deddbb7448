"""Compares what an example prints with what the manual shows.

Each shown line must be printed, in order; others may come between. `…` or `...` stands for any
text, and a score, which changes with every training, for any score. Shown JSON may leave out keys.
"""

import json
import re

_ANY_TEXT = re.compile(r"…|\.\.\.")
_SCORE = re.compile(r"\d+\.\d+|\d+(?=%)")
_COMMENTED_PRINT = re.compile(r"^\s*print\(.*\)(?:  # (.*)$|((?:\n# .*)+))", re.MULTILINE)


def missing(shown, printed):
    """The first part of `shown` that was not printed, or None."""
    if shown.startswith("{") and printed.lstrip().startswith("{"):
        return None if _holds(json.loads(printed), json.loads(shown)) else shown
    remaining = iter(printed.splitlines())
    for line in filter(str.strip, shown.splitlines()):
        if not any(_matches(line, candidate) for candidate in remaining):
            return line
    return None


def shown_in_comments(code):
    """What Python code says that it prints: in a comment after a `print`, or on the lines below."""
    comments = (after or below for after, below in _COMMENTED_PRINT.findall(code))
    return "\n".join(comments).replace("\n# ", "\n")


def _matches(shown, printed):
    shown, printed = (_SCORE.sub("0.0", " ".join(text.split())) for text in (shown, printed))
    return bool(re.fullmatch(".*".join(map(re.escape, _ANY_TEXT.split(shown))), printed))


def _holds(printed, shown):
    if isinstance(shown, dict):
        return all(key in printed and _holds(printed[key], shown[key]) for key in shown)
    if isinstance(shown, list):
        return len(printed) == len(shown) and all(map(_holds, printed, shown))
    return _matches(str(shown), str(printed))
