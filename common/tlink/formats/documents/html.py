"""Web pages: the article, without the menus, comments and links around it."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import trafilatura
from lxml import etree, html
from trafilatura.settings import use_config

from tlink.formats.documents.extract import Extract
from tlink.formats.text import decode_markup
from tlink.runtime.errors import InputError

# trafilatura's own search for a date falls back on any date on the page, and on the date of the
# last change. A wrong date moves every "yesterday", so only these are trusted, in this order.
_DATE_NAMES = """articlepublishedtime ogarticlepublishedtime ogpublishedtime datepublished
    citationpublicationdate citationdate dctermsissued dcdateissued originalpublicationdate
    publicationdate publisheddate publishdate pubdate parselypubdate sailthrudate dctermsdate dcdate
    date""".split()
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_TIME_TAGS = (
    "//time[@pubdate or @itemprop='datePublished' or contains(@class, 'published')]"
    "[not(ancestor::aside)]/@datetime"
)
_NOT_ARTICLE = "//nav|//aside|//body/footer|//body//*[@role='navigation' or @role='contentinfo']"
_BLOCKS = "//p|//div|//li|//tr|//blockquote|//pre|//h1|//h2|//h3|//h4|//h5|//h6"

_BYLINE_CHARACTERS = 600
_LONGEST_BYLINE = 60
_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
_SETTINGS = use_config()
# Below this size trafilatura gives up, and returns all the text of the page as one line.
_SETTINGS.set("DEFAULT", "MIN_EXTRACTED_SIZE", "20")


def read_html(content: bytes, name: str) -> Extract:
    page = _parse(decode_markup(content, name))
    published = next(_publication_dates(page), None)
    for element in page.xpath(_NOT_ARTICLE):
        element.drop_tree()
    article = trafilatura.extract(page, include_comments=False, config=_SETTINGS)
    if not article:
        raise InputError(f"{name}: no article text on this page")
    text = "\n\n".join(filter(None, map(str.strip, article.splitlines())))
    return Extract(text, published=published, byline=_byline(page, text))


def visible_text(markup: str) -> str:
    """All the text of a page that is nothing but content, such as the body of an e-mail."""
    return _text(_parse(markup))


def _byline(page: Any, article: str) -> str:
    """The lines under the headline. The site's own name, with today's date under it, is not one."""
    opening = article[:_BYLINE_CHARACTERS].splitlines()
    named = [h for h in page.iter("h1", "h2") if " ".join(h.text_content().split()) in opening]
    headlines = page.xpath("//article//h1") or named or page.xpath("//h1[not(ancestor::header)]")
    if not headlines:
        return ""
    for tag in headlines[0].xpath("following::time[@datetime][1]"):
        # Within a sentence, a time tag dates what the sentence tells and not the article.
        around = "".join(tag.xpath("../text()")).strip()
        if len(around) < _LONGEST_BYLINE and not around.endswith("."):
            tag.text = f"{_MARK}{tag.get('datetime')}{_MARK}"
    headlines[0].tail = _MARK + (headlines[0].tail or "")
    return _text(page).partition(_MARK)[2][:_BYLINE_CHARACTERS].replace(_MARK, "\n")


def _text(page: Any) -> str:
    etree.strip_elements(page, "head", "script", "style", with_tail=False)
    for element in page.iter():
        element.tail = re.sub(r"\s+", " ", element.tail or "")
        element.text = re.sub(r"\s+", " ", element.text or "")
    for block in page.xpath(_BLOCKS):
        block.text, block.tail = "\n\n" + block.text, "\n\n" + block.tail
    for line_break in page.iter("br"):
        line_break.tail = "\n" + line_break.tail
    for cell in page.iter("td", "th"):
        cell.tail = " " + cell.tail
    return re.sub(r"\s*\n\s*\n\s*", "\n\n", str(page.text_content())).strip()


def _parse(markup: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return html.document_fromstring(markup.encode(errors="replace"), parser)
    except etree.ParserError:  # lxml's word for a page with nothing on it
        return html.Element("html")


def _publication_dates(page: Any) -> Iterator[str]:
    stated: dict[str, str] = {}
    for tag in page.xpath("//meta[normalize-space(@content)]"):
        for key in filter(None, map(tag.get, ("property", "name", "itemprop"))):
            stated.setdefault(re.sub(r"[\W_]", "", key.lower()), tag.get("content"))
    yield from (stated[name] for name in _DATE_NAMES if name in stated)
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        yield from _LINKED_DATA_DATE.findall(script)
    yield from map(str, page.xpath(_TIME_TAGS))
