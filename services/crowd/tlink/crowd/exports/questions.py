"""Finds the columns that hold the answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

from tlink.crowd.exports.label_studio import OWN_COLUMNS
from tlink.crowd.exports.platforms import ANSWER_NAMES, LABEL_STUDIO, PLAIN, ROLES, ExportLayout
from tlink.formats.tables.header import name_key
from tlink.formats.tables.table import InputTable, Row
from tlink.protocols.scores import Reading
from tlink.runtime.errors import InputError

_NUMBERED = re.compile(r"(.*?)[_ -]?(\d+)")
_PLATFORMS_OWN = re.compile(r"(?i)_.*|.*_gold")  # Figure Eight's
# Mechanical Turk's forms save a tick box as `Answer.x.on`, with no name for the question.
_TICKED, _LOOSE_BOXES = ".on", "boxes"


class AnswerColumn(NamedTuple):
    """One column, or `boxes`: a true-or-false column for each label.

    `item` is the question's number in a page that bundles several units.
    """

    name: str
    column: int = 0
    boxes: Sequence[tuple[str, int]] = ()
    item: str = ""


def named_questions(table: InputTable, platform: ExportLayout, name: str) -> list[AnswerColumn]:
    """The column of that name, or those that add a number, or a dot and a label, to it."""
    name = name.removeprefix(platform.answer_prefix)
    full = platform.answer_prefix + name
    if (column := table.find(full, name, f"{full}.label")) is not None:
        return [AnswerColumn(name, column)]
    stem = name_key(full)
    boxes, items = [], []
    for column, own in enumerate(table.header):
        group, _, label = own.removesuffix(_TICKED).rpartition(".")
        if name_key(group) == stem or (name == _LOOSE_BOXES and _is_loose_box(own, platform)):
            boxes.append((label, column))
        elif (match := _NUMBERED.fullmatch(own)) and name_key(match[1]) == stem:
            items.append(AnswerColumn(name + own[len(match[1]) :], column, item=match[2]))
    return (
        [AnswerColumn(name, boxes=boxes)]
        if boxes
        else items or [AnswerColumn(name, table.column(name))]
    )


def question_name(
    table: InputTable, platform: ExportLayout, head: list[Row], unit: list[int]
) -> str:
    """The name of the table's only question."""
    if platform is PLAIN:
        return table.header[plain_column(table, ANSWER_NAMES, "answer")]
    if platform.answer_prefix:
        return only_question(table, _prefixed(table, platform))
    # Nothing marks the answers off from the inputs, but only answers vary within a unit.
    own = set(map(name_key, OWN_COLUMNS if platform is LABEL_STUDIO else ()))
    columns = {
        column: name
        for column, name in enumerate(table.header)
        if name and name_key(name) not in own and not _PLATFORMS_OWN.fullmatch(name)
    }
    first: dict[tuple[str, ...], list[str]] = {}
    varying: set[int] = set()
    for _, cells in head:
        other = first.setdefault(tuple(cells[column] for column in unit), cells)
        varying.update(column for column in columns if cells[column] != other[column])
    names = list(columns.values())
    return only_question(
        table,
        [columns[column] for column in sorted(varying)]
        or [name for name in names if table.matches(f"{name}_gold")]
        or [name for name in names if name_key(name) in ANSWER_NAMES]
        or names,
    )


def _prefixed(table: InputTable, platform: ExportLayout) -> list[str]:
    """Numbered answers are one question if the inputs are numbered in the same way."""

    def without(prefix: str) -> list[str]:
        return [n[len(prefix) :] for n in table.header if n.lower().startswith(prefix.lower())]

    names = without(platform.answer_prefix)
    items = {m[2] for m in map(_NUMBERED.fullmatch, without(platform.input_prefix)) if m}
    numbered = [m for m in map(_NUMBERED.fullmatch, names) if m and m[2] in items]
    if len(numbered) == len(names) > 1:
        return list(dict.fromkeys(match[1] for match in numbered))
    if len(names) == 1:
        return names
    groups = (
        _LOOSE_BOXES if _is_loose_box(name, platform) else name.removesuffix(_TICKED)
        for name in names
    )
    return list(dict.fromkeys(group.rsplit(".", 1)[0] for group in groups))


def _is_loose_box(column: str, platform: ExportLayout) -> bool:
    name = column.removeprefix(platform.answer_prefix)
    return name.endswith(_TICKED) and name.count(".") == 1


def by_elimination(table: InputTable, reading: Reading) -> Reading:
    """Of three columns, the one that is left has the role that is left."""
    usual = PLAIN.unit, PLAIN.worker, ANSWER_NAMES
    columns = {
        role: table.find(*([chosen] if (chosen := getattr(reading, role)) else names))
        for role, names in zip(ROLES, usual, strict=True)
    }
    roles = [role for role in ROLES if columns[role] is None and not getattr(reading, role)]
    left = [name for at, name in enumerate(table.header) if name and at not in columns.values()]
    named: dict[str, Any] = {roles[0]: left[0]} if len(roles) == len(left) == 1 else {}
    return replace(reading, **named)


def only_question(table: InputTable, names: list[str]) -> str:
    """The one name, or an error that asks which column holds the answer."""
    if len(names) != 1:
        _ask(table, "answer", names)
    return names[0]


def plain_column(table: InputTable, names: Sequence[str], option: str) -> int:
    """The column with the first of the names, or else the only one with another of them."""
    found = list(dict.fromkeys(c for c in map(table.find, names) if c is not None))
    if len(found) != 1 and table.find(names[0]) is None:
        _ask(table, option, [table.header[column] for column in found])
    return found[0]


def _ask(table: InputTable, option: str, likely: list[str]) -> NoReturn:
    choices = ", ".join(filter(None, likely or table.header))
    hint = "" if likely else " (if those are not names, add a header: unit,worker,answer)"
    ask = f"name the {option} column with `{option}`, from: {choices}"
    raise InputError(f"{table.name}: {ask}{hint}")
