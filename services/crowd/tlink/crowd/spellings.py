"""Labels and ids that people spell in several ways."""

import unicodedata
from collections.abc import Mapping, Sequence

from tlink.formats.tables.cells import unguarded


def label_key(label: str) -> str:
    """What spellings of one label share: "Not sure", "not  sure" and "NOT SURE."."""
    plain = unicodedata.normalize("NFKC", label).replace("\u200b", "").casefold()
    return " ".join(plain.split()).removesuffix(".")


def read_id(cell: str) -> str:
    """A unit's or a worker's id. A Mac writes "é" as two characters, which is no other id."""
    cell = unguarded(cell.strip())
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell)


def standard_spellings(uses: Mapping[str, int], declared: Sequence[str]) -> dict[str, str]:
    """Each spelling's label: the declared one or, in an open task, its commonest spelling.

    A spelling of no declared label is left out.
    """
    keys = {name: label_key(name) for name in (*uses, *declared)}
    ranked = declared or sorted(sorted(uses), key=uses.__getitem__)
    usual = {keys[name]: name for name in ranked}
    merged = {name: usual[key] for name, key in keys.items() if key in usual}
    return merged | {name: name for name in declared}
