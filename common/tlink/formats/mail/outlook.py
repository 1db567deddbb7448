"""Reads Outlook's files: a message in .msg, and a whole mailbox in .pst.

Both hold a message as numbered MAPI properties, which `mapi` makes sense of.
"""

import io
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

from tlink.formats.mail.envelope import Envelope
from tlink.formats.mail.mapi import MapiItem, MapiValue, envelope_of
from tlink.runtime.errors import InputError

_STREAM = "__substg1.0_"
_ATTACHMENT = "__attach_version1.0_"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_FIXED_PROPERTIES = "__properties_version1.0"
# The bytes before the first fixed property ([MS-OXMSG] 2.4.1).
_FILE_HEADER, _EMBEDDED_HEADER, _ATTACHMENT_HEADER = 32, 24, 8
_FIXED_TYPES = (0x0003, 0x000B, 0x0040)  # a number, a flag, a time
_NOT_MAIL = ("IPM.Contact", "IPM.DistList", "IPM.Configuration", "IPM.Microsoft")


def read_msg(content: bytes, name: str) -> Envelope:
    """Reads the message in a .msg file."""
    import olefile

    if not content.startswith(olefile.MAGIC):
        raise InputError(f"{name}: this is not an Outlook message, though its name says so")
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        item = _stored_item(file, file.root, [], _FILE_HEADER)
    if not item.properties:
        raise InputError(f"{name}: this is not an Outlook message, though its name says so")
    return envelope_of(item, name)


def _stored_item(file: Any, storage: Any, path: list[str], header: int) -> MapiItem:
    item = MapiItem({})
    for child in sorted(storage.kids, key=lambda each: each.name):
        place = [*path, child.name]
        if child.name.startswith(_ATTACHMENT):
            item.attachments.append(_stored_item(file, child, place, _ATTACHMENT_HEADER))
        elif child.name == _EMBEDDED_MESSAGE:
            item.embedded = _stored_item(file, child, place, _EMBEDDED_HEADER)
        elif child.name == _FIXED_PROPERTIES:
            table = file.openstream(place).read()[header:]
            for kind, number, _, value in struct.iter_unpack(
                "<HHI8s", table[: len(table) // 16 * 16]
            ):
                if kind in _FIXED_TYPES:
                    item.properties[number] = MapiValue(kind, value)
        elif child.name.startswith(_STREAM) and len(tag := child.name.removeprefix(_STREAM)) == 8:
            value = MapiValue(int(tag[4:], 16), file.openstream(place).read())
            item.properties[int(tag[:4], 16)] = value
    return item


def read_pst(
    file: BinaryIO, name: str, unread: list[str]
) -> Iterator[tuple[str, Callable[[str], Envelope]]]:
    """Each message's name, such as "a.pst/Inbox#3", and a function that reads it.

    What is no message, such as a contact, is counted in `unread`.
    """
    import pypff

    store = pypff.file()
    try:
        store.open_file_object(file)
        folders = [(name, store.get_root_folder())]
    except OSError as error:
        raise InputError(f"{name}: not a readable Outlook store; it may be damaged") from error
    others: Counter[str] = Counter()
    seen: set[int] = set()
    while folders:
        path, folder = folders.pop()
        if folder is None or folder.identifier in seen:
            continue
        seen.add(folder.identifier)
        try:
            folders += [(f"{path}/{each.name}", each) for each in folder.sub_folders][::-1]
            count = folder.number_of_sub_messages
        except OSError:
            unread.append(f"{path}: the folder was not read, since it is damaged")
            continue
        for index in range(count):
            if (kind := _class_of(folder, index)).startswith(_NOT_MAIL):
                others[kind] += 1
            else:
                yield f"{path}#{index + 1}", partial(_pst_message, folder, index)
    unread += [
        f"{name}: items of the class {kind} were not read: {n:,}" for kind, n in others.items()
    ]


def _class_of(folder: Any, index: int) -> str:
    try:
        return MapiItem(_properties(folder.get_sub_message(index))).message_class
    except OSError:
        return ""  # reported when it is read


def _pst_message(folder: Any, index: int, name: str) -> Envelope:
    message = folder.get_sub_message(index)
    item = MapiItem(_properties(message))
    item.attachments = [MapiItem(_properties(each)) for each in getattr(message, "attachments", ())]
    return envelope_of(item, name)


def _properties(stored: Any) -> dict[int, MapiValue]:
    entries = (entry for each in stored.record_sets for entry in each.entries)
    return {entry.entry_type: MapiValue(entry.value_type, entry.data or b"") for entry in entries}
