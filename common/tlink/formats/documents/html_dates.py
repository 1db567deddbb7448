"""Finds the day on which a web page was published.

A wrong date moves every "yesterday". So the date of the last change never counts, and nor does a
date in a sentence, a menu or a reader's comment.
"""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import takewhile

from htmldate import find_date
from lxml import etree

from tlink.english.stamps import DATE
from tlink.formats.dates import parse_date
from tlink.formats.xml import Element
from tlink.runtime.errors import InputError

# In the order in which they are trusted.
_DATE_NAMES = """articlepublishedtime ogarticlepublishedtime ogpublishedtime datepublished
    citationpublicationdate citationdate dctermsissued dcdateissued originalpublicationdate
    publicationdate publisheddate publishdate pubdate parselypubdate sailthrudate dctermsdate dcdate
    date""".split()
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_TIME_TAGS = (
    "//time[@pubdate or @itemprop='datePublished' or contains(@class, 'published')]"
    "[not(ancestor::aside)]/@datetime"
)
_IN_UTC = re.compile(r"\d:\d\d(?:\.\d+)?\s*(?:Z|UTC|GMT|[+-]00:?00)\s*$")
_SPELLED_DATE = re.compile(DATE)
_CHANGE = re.compile(r"(?i)modif|updated|revis|last.?(?:edit|mod)|expir")
_NOT_THE_PAGES_OWN = re.compile(r"(?i)comment|related|sidebar|widget|masthead|current|today")
_DATE_LABEL = re.compile(r"(?i)date|publish|posted")
_LONGEST_LABEL = 80


def stated_dates(page: Element) -> list[str]:
    """The publication dates in the page's tags, as spelled, the most trusted first."""
    tags: dict[str, str] = {}
    for tag in page.xpath("//meta[normalize-space(@content)]"):
        for key in filter(None, map(tag.get, ("property", "name", "itemprop"))):
            tags.setdefault(re.sub(r"[\W_]", "", key.lower()), tag.get("content"))
    dates = [tags[name] for name in _DATE_NAMES if name in tags]
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        dates += _LINKED_DATA_DATE.findall(script)[:1]
    return [*dates, *map(str, page.xpath(_TIME_TAGS)[:1])]


def publication_date(page: Element, stated: list[str], byline: str) -> str | None:
    """The date on which a page was published, as it is spelled.

    None leaves the choice to the dateline and the byline. `page` has no menus left.
    """
    shown = _SPELLED_DATE.findall("\n".join(_labels(byline)))
    for spelling, day in _whole_dates(stated):
        if not _IN_UTC.search(spelling):
            return spelling
        # A stamp in UTC may already be on the next day, or still on the last.
        local = _whole_dates(s for s in (*stated, *shown[:1]) if not _IN_UTC.search(s))
        return next((s for s, other in local if abs((other - day).days) <= 1), spelling)
    # An ambiguous date is passed on, since the user may have given the order of its parts.
    ambiguous = next((s for s in stated if len(re.findall(r"\d+", s)) >= 3), None)
    if ambiguous or not (labelled := _labelled_date(page)):
        return ambiguous
    days = {day.isoformat() for _, day in _whole_dates(shown)}
    return labelled if labelled in days or not days else None


def is_other_date(element: Element) -> bool:
    """Whether its class says that a date here is that of a change, or of a reader's comment."""
    names = " ".join(element.xpath("@class|parent::div/@class"))
    is_change = _CHANGE.search(element.get("class", "")) and "publish" not in names
    return bool(is_change or re.search(r"(?i)\bcomments?(?!\S)", names))


def _labels(byline: str) -> Iterator[str]:
    """The lines before the first paragraph that are no sentences."""
    for line in takewhile(lambda line: len(line) < 2 * _LONGEST_LABEL, byline.splitlines()):
        if not line.endswith(".") or line.endswith(".m."):
            yield line


def _whole_dates(spellings: Iterable[str]) -> Iterator[tuple[str, datetime.date]]:
    for spelling in spellings:
        with suppress(InputError):
            yield spelling, parse_date(spelling)


def _labelled_date(page: Element) -> str | None:
    """What htmldate finds in the address and the labels, once all that misleads it is gone."""
    page = deepcopy(page)
    for element in list(page.iterdescendants()):
        if _misleads(element):
            element.drop_tree()
    labels = {
        tuple(_SPELLED_DATE.findall(f"{element.get('datetime')} {element.text}")[:1])
        for element in page.iterdescendants(etree.Element)
        if element.tag == "time" or _DATE_LABEL.search(element.get("class", ""))
    }
    if len(labels - {()}) > 2:  # a chronology, or a list of other articles
        return None
    # htmldate reads dates in running text too, so it is shown only the labels.
    for element in page.iterdescendants(etree.Element):
        element.tail = None
        if not any(map(_is_label, (element, element.getparent()))):
            element.text = None
    return find_date(page, extensive_search=False, original_date=True, max_date="2200-01-01")


def _is_label(element: Element) -> bool:
    names = " ".join(element.get(key, "") for key in ("class", "id", "itemprop"))
    return element.tag == "time" or bool(_DATE_LABEL.search(names))


def _misleads(element: Element) -> bool:
    if element.tag in ("body", "article", "main"):
        return False
    names = " ".join(element.get(k, "") for k in ("class", "id", "name", "property", "itemprop"))
    names += element.get("http-equiv", "")
    if element.tag in ("script", "img", "table") or _NOT_THE_PAGES_OWN.search(names):
        return True
    own_text = "".join(element.xpath("text()")).strip()
    is_sentence = len(own_text) > _LONGEST_LABEL or (own_text.endswith(".") and " " in own_text)
    tells_change = _CHANGE.search(names) or _CHANGE.search(own_text[:20])
    return is_sentence or bool(tells_change and "publish" not in names)
