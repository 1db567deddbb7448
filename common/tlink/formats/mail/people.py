"""The people in a header's From, To and Cc fields, by name where it gives one."""

import re

_LONGEST_FIELD = 50_000
LONGEST_NAME_WORDS = 6
_ITEM = r"""(?:"[^"]{{0,200}}"|<[^<>]{{0,300}}>|\([^()]{{0,99}}\)|\[[^][]{{0,300}}\]|[^{0}])+"""
_BETWEEN_SEMICOLONS = re.compile(_ITEM.format(";"))
_BETWEEN_COMMAS = re.compile(_ITEM.format(","))
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]+(?:'[\w.+=-]+)?@[\w-]+(?:\.[\w-]+)+")
_AFTER_THE_NAME = re.compile(r"[<\[(]|mailto:|\bon behalf of\b", re.IGNORECASE)
_NAME_IN_BRACKETS = re.compile(r"\S+@\S+ \(([^()@]+)\)")
# Lotus Notes writes "Ann Reed/LON/ACME@ACME".
_NOTES_DOMAIN = re.compile(r"[/@].*")
_SURNAME_FIRST = re.compile(r"([^,]+), ?(?!(?:Jr|Sr|Inc|Ltd|LLC|LLP|Esq|PhD|MD|II+)\b)([^,]+)")


def read_people(field: str) -> list[str]:
    """Each person once: "Reed, Ann; bo@example.org" gives "Ann Reed" and "bo@example.org"."""
    field = " ".join(field[:_LONGEST_FIELD].split())
    items = _BETWEEN_SEMICOLONS.findall(field)
    if ";" not in field:
        items = []
        for item in _BETWEEN_COMMAS.findall(field):
            if items and _is_surname(items[-1]):
                items[-1] += f",{item}"
            else:
                items.append(item)
    return list(dict.fromkeys(filter(None, map(read_person, items))))


def read_person(field: str) -> str:
    """The display name, with the first name first; or else the address."""
    field = " ".join(field[:_LONGEST_FIELD].split())
    bracketed = _NAME_IN_BRACKETS.fullmatch(field)
    name = bracketed[1] if bracketed else _AFTER_THE_NAME.split(field, maxsplit=1)[0]
    name = _NOTES_DOMAIN.sub("", _ADDRESS.sub("", name)).strip(" \"'\\,;:*")
    if not name or name.lower() == "e-mail":
        address = _ADDRESS.search(field)
        return address[0] if address else ""
    if len(name.split()) > LONGEST_NAME_WORDS:  # a name, then titles or more names
        name = name.partition(",")[0]
    turned = _SURNAME_FIRST.fullmatch(name)
    return f"{turned[2].strip()} {turned[1]}" if turned else name


def has_address(text: str) -> bool:
    """Whether the text holds an e-mail address."""
    return "@" in text and bool(_ADDRESS.search(text))


def _is_surname(item: str) -> bool:
    return bool(re.fullmatch(r"(?:[a-z]{2,3} ){0,2}[\w'’-]+", item.strip()))
