"""How many quoted headers in a folder of real mail become messages with the right date.

The headers are counted without the reader, by a much simpler rule that suits a folder of English
mail from Outlook, Notes and GroupWise: a date with a clock time, on a line near a "To:" or
"Subject:" line, or in an attribution. dateutil reads the date, month first where it can be.

    python -m benchmarks.quoted_mail FOLDER [--skip NAME ...]
"""

import argparse
import datetime
import re
from collections import Counter
from collections.abc import Iterator
from email import message_from_bytes, policy
from pathlib import Path

from dateutil import parser

from tlink.archive.inputs import Archive
from tlink.archive.source import Source

_DATE = r"\d\d?/\d\d?/\d{2,4}|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4}"
_STAMP = re.compile(
    rf"(?:{_DATE}),?(?: at)?\s+\d\d?:\d\d|[A-Z][a-z]{{2}} \d\d? \d\d:\d\d:\d\d \d{{4}}"
    r"|(?m:^ {9,}\d\d/\d\d/\d{4})"  # in Notes' boxed header, the clock time is on another line
)
_FORWARDING = re.compile(r"-- ?Forwarded by [^-]{0,160}(?:-[^-]{0,80})?--")
_FIELD = re.compile(r"(?:^|\s)(?:To|Subject):|wrote:|>>>\s*$", re.MULTILINE)
_NEAR_LINES = 5


def expected_days(path: Path) -> Iterator[datetime.date]:
    message = message_from_bytes(path.read_bytes(), policy=policy.default)
    body = _FORWARDING.sub("", message.get_body(("plain",)).get_content())
    lines = [line for line in body.splitlines() if line.strip(" \t>")]
    for number, line in enumerate(lines):
        stamp = _STAMP.search("\n".join(lines[number : number + 2]))
        near = "\n".join(lines[max(0, number - 1) : number + _NEAR_LINES])
        if stamp and stamp.start() < len(line) and (_FIELD.search(near) or "Sent:" in line):
            yield parser.parse(stamp[0]).date()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--skip", nargs="*", default=[], help="Names of files to leave out.")
    arguments = options.parse_args()
    right = headers = extra = 0
    for path in sorted(arguments.folder.glob("*.eml")):
        if path.name in arguments.skip:
            continue
        expected = Counter(expected_days(path))
        quoted = [item.document for item in Archive([path]) if isinstance(item, Source)][1:]
        found = Counter(document.date for document in quoted if document.message)
        right, headers = right + (expected & found).total(), headers + expected.total()
        extra += (found - expected).total()
        if expected != found:
            missed, more = (
                list(map(str, c.elements())) for c in (expected - found, found - expected)
            )
            print(f"{path.name}: missed {missed}, not counted {more}")
    print(f"{right} of {headers} quoted headers ({right / headers:.1%}); {extra} other messages")


if __name__ == "__main__":
    main()
