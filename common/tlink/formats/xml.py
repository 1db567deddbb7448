"""XML that can reach neither files nor the network, nor expand."""

from typing import Any, TypeAlias

from lxml import etree

from tlink.formats.text import decode_markup
from tlink.runtime.errors import InputError, LimitError

Element: TypeAlias = Any
"""An lxml element. The library ships no types."""

MAX_XML_BYTES = 32 * 2**20


def parse_xml(content: bytes, name: str, limit: int = MAX_XML_BYTES) -> Element:
    """The root element, without comments. libxml2 refuses nesting deeper than 256."""
    if len(content) > limit:
        raise LimitError(f"{name}: an XML file may have at most {limit >> 20} MB")
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(decode_markup(content, name).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        hint = "; in text, write & as &amp;" if "entity" in error.msg.lower() else ""
        raise InputError(f"{name}: this is not well-formed XML: {error.msg}{hint}") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (declarations.entities() or list(root.iter(etree.Entity))):
        raise InputError(f"{name}: XML entities are not allowed; write out their text")
    return root
