"""Web pages: the article, without the menus, comments and links around it."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import trafilatura
from lxml import etree, html

from tlink.formats.extract import Extract
from tlink.formats.text import decode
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
# Within a sentence, a time tag dates what the sentence tells and not the article.
_BYLINE_TIME_TAGS = (
    "(//article[.//h1]|//main[.//h1])[last()]//time[string-length(normalize-space(..)) < 120]"
    "[@datetime and not(ancestor::aside or ancestor::li)]"
)
_NOT_ARTICLE = "//nav|//aside|//body/footer|//*[@role='navigation' or @role='contentinfo']"
_BLOCKS = "//p|//div|//li|//tr|//blockquote|//pre|//h1|//h2|//h3|//h4|//h5|//h6"

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


def read_html(content: bytes, name: str) -> Extract:
    page = _parse(decode(content, name))
    article = trafilatura.extract(page, include_comments=False, prune_xpath=_NOT_ARTICLE)
    if not article:
        raise InputError(f"{name}: no article text on this page")
    paragraphs = [line.strip() for line in article.splitlines() if line.strip()]
    return Extract("\n\n".join(paragraphs), published=next(_publication_dates(page), None))


def visible_text(markup: str) -> str:
    """All the text of a page that is nothing but content, such as the body of an e-mail."""
    page = _parse(markup)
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
    return re.sub(r"\n\s*\n\s*", "\n\n", page.text_content()).strip()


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
    for tag in page.xpath(_BYLINE_TIME_TAGS):
        if not tag.getparent().text_content().rstrip().endswith("."):
            yield str(tag.get("datetime"))
