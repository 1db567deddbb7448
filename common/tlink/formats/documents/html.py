"""Web pages: the article, without the menus, comments and links around it."""

import logging
import re
import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from urllib3.exceptions import DependencyWarning

with warnings.catch_warnings():
    # trafilatura looks for support for proxies, which urllib3 warns of. tlink fetches nothing.
    warnings.simplefilter("ignore", DependencyWarning)
    import trafilatura
    from trafilatura.settings import use_config

from tlink.document.model import BlockKind
from tlink.formats.documents.composing import compose
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.html_dates import is_other_date, publication_date, stated_dates
from tlink.formats.documents.html_passages import PagePassage, read_passages
from tlink.formats.documents.html_tree import parse_html
from tlink.formats.text import decode_markup
from tlink.formats.xml import Element
from tlink.runtime.errors import InputError

_NOT_ARTICLE = "//nav|//aside|//body/footer|//body//*[@role='navigation' or @role='contentinfo']"
_BOXES = re.compile(r"(?i)comment|related|promo|share|newsletter|advert|recommend|sidebar|menu")
_WORD = re.compile(r"[^\W_]+")
_BYLINE_CHARACTERS = 600
_LONGEST_BYLINE = 60
_WORDS_IN_PROSE = 8
MAX_ELEMENTS_TO_SIFT = 30_000
"""trafilatura's time grows with the square of this. A larger page keeps all but its links."""

for library in ("trafilatura", "htmldate"):
    logging.getLogger(library).setLevel(logging.CRITICAL)
_SETTINGS = use_config()
# Below this size trafilatura gives up, and returns all the text of the page as one line.
_SETTINGS.set("DEFAULT", "MIN_EXTRACTED_SIZE", "20")


def read_html(content: bytes, name: str) -> Extract:
    """Reads a web page's article, and the dates that the page states."""
    page = parse_html(decode_markup(content, name))
    stated = stated_dates(page)
    for element in page.xpath(_NOT_ARTICLE):
        element.drop_tree()
    passages = read_passages(page)
    article = _article(page, passages)
    if not article:
        raise InputError(f"{name}: no article text on this page")
    byline = _byline(passages, article)
    return replace(
        compose(part.passage for part in article),
        published=publication_date(page, stated, byline),
        byline=byline,
    )


def visible_text(markup: str) -> str:
    """All the text of a page that is nothing but content, such as the body of an e-mail."""
    return compose(part.passage for part in read_passages(parse_html(markup))).text


def _article(page: Element, passages: Sequence[PagePassage]) -> list[PagePassage]:
    """The passages that trafilatura takes for the article, and what it drops from among them.

    Its own text will not do: that has no structure, and lacks captions and some headings and rows.
    """
    if page.xpath("count(//*)") > MAX_ELEMENTS_TO_SIFT:
        return [part for part in passages if part.link_share < 0.8]
    chosen = _chosen(page, passages)
    prose = [i for i in chosen if len(passages[i].passage.text.split()) >= _WORDS_IN_PROSE]
    anchors = prose or sorted(chosen)
    if not anchors:
        return []
    first, last = min(anchors), max(anchors)
    container = _common_ancestor(passages[first].element, passages[last].element)
    if container.xpath("ancestor-or-self::article|ancestor-or-self::main"):
        first, last = 0, len(passages)
    while first and passages[first - 1].passage.kind is BlockKind.HEADING:
        first -= 1
    return [
        part
        for index, part in enumerate(passages)
        if index in chosen or (first <= index <= last and _is_content(part, container))
    ]


def _chosen(page: Element, passages: Sequence[PagePassage]) -> set[int]:
    """The numbers of the passages that stand in trafilatura's text."""
    page = deepcopy(page)
    for element in page.iter("time"):
        element.tag = "span"  # or it would be cut out of its sentence
    text = trafilatura.extract(page, include_comments=False, config=_SETTINGS) or ""
    lines = {"".join(_WORD.findall(line)) for line in text.splitlines()}
    phrases = _phrases(_WORD.findall(text))
    chosen = set()
    for index, part in enumerate(passages):
        words = _WORD.findall(part.passage.text)
        own = _phrases(words)
        is_line = "".join(words) in lines and (part.link_share < 0.8 or len(words) > 3)
        if words and (is_line or len(own & phrases) > len(own) / 2):
            chosen.add(index)
    return chosen


def _phrases(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))


def _common_ancestor(first: Element, last: Element) -> Element:
    above_first = set(first.iterancestors())
    return next((element for element in last.iterancestors() if element in above_first), first)


def _is_content(part: PagePassage, container: Element) -> bool:
    """Whether a passage lies in the container, and is neither links nor in a box of its own."""
    if part.link_share > 0.5 and part.passage.kind is not BlockKind.TABLE_ROW:
        return False
    for element in (part.element, *part.element.iterancestors()):
        if element is container:
            return True
        names = f"{element.get('class', '')} {element.get('id', '')}"
        if element.tag in ("footer", "form") or _BOXES.search(names):
            return False
    return False


def _byline(passages: Sequence[PagePassage], article: Sequence[PagePassage]) -> str:
    """The lines under the headline. The site's own name, with today's date under it, is not one."""
    opening = {part.passage.text for part in article[:3]}
    headings = [(i, part) for i, part in enumerate(passages) if part.element.tag in ("h1", "h2")]
    main = [(i, part.element) for i, part in headings if part.element.tag == "h1"]
    headlines = (
        [i for i, element in main if element.xpath("ancestor::article")]
        or [i for i, part in headings if part.passage.text in opening]
        or [i for i, element in main if not element.xpath("ancestor::header")]
    )
    lines: list[str] = []
    for part in passages[headlines[0] + 1 :][:12] if headlines else ():
        if is_other_date(part.element):
            continue
        # Within a sentence, a time tag dates what the sentence tells and not the article.
        around = "".join(part.element.xpath("text()")).strip()
        if len(around) < _LONGEST_BYLINE and not around.endswith("."):
            lines += part.element.xpath("(descendant::time/@datetime)[1]")
        lines.append(part.passage.text)
    return "\n".join(lines)[:_BYLINE_CHARACTERS]
