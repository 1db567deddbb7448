"""Plain text."""

from charset_normalizer import from_bytes

from tlink.runtime.errors import InputError

# What English text is saved in. Leaving out the rest keeps short files from being guessed wrong.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(content: bytes, name: str) -> str:
    """A file's text, without its byte-order mark and with its line ends as they are."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252")
    return text
