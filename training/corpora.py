"""Where the public corpora lie, and which documents are kept out of training."""

import os
from pathlib import Path
from zlib import crc32

DATA = Path(os.environ.get("TLINK_CORPORA", Path(__file__).parents[2] / "shared" / "data"))


def tempeval2_test_names() -> set[str]:
    """TempEval-2's 20 test documents, which also sit inside TimeBank and other corpora."""
    return set((DATA / "tempeval2" / "test-documents.txt").read_text().split())


def is_development(name: str) -> bool:
    """Whether this document is among the one in eight that are held out, to make choices on."""
    return crc32(name.encode()) % 8 == 0


def development_timeml() -> list[Path]:
    """The files of TimeBank and AQUAINT on which the parser's choices are made."""
    test = tempeval2_test_names()
    return [
        path
        for corpus in ("timebank", "aquaint")
        for path in sorted((DATA / "tempeval3" / corpus).glob("*.tml"))
        if path.stem not in test and is_development(path.stem)
    ]
