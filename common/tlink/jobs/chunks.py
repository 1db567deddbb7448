"""Items are stored in chunks: compressed JSON Lines of about one step's work."""

import zlib

import orjson

from tlink.jobs.model import Json, item_id
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.statuses import MAX_REQUEST_BYTES

CHUNK_BYTES = 64_000
REFUSED = "refused"
"""An item with this key stands for a document that was unfit on arrival, and says why."""
_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def dump(value: Json) -> bytes:
    try:
        return orjson.dumps(value, option=_OPTIONS)
    except orjson.JSONEncodeError as error:
        raise InputError(f"this cannot be written as JSON: {error}") from None


def dump_item(item: Json) -> bytes:
    """A document that cannot be stored fails alone, rather than with its whole job."""
    try:
        if len(line := dump(item)) > MAX_REQUEST_BYTES - 100:  # it has to fit in a request
            raise LimitError(
                f"this is larger than an item's limit of {MAX_REQUEST_BYTES >> 20} MiB"
            )
    except (InputError, LimitError) as error:
        if not (isinstance(item, str) or (isinstance(item, dict) and "text" in item)):
            raise
        return dump({"id": item_id(item).encode(errors="replace").decode(), REFUSED: str(error)})
    return b"%b" % line  # a copy: orjson's own has kilobytes to spare, and a chunk holds thousands


def pack(lines: list[bytes]) -> bytes:
    return zlib.compress(b"\n".join(lines), 1) if lines else b""


def unpack(packed: bytes | None) -> list[bytes]:
    return zlib.decompress(packed).split(b"\n") if packed else []
