"""A model's files as a folder or as one zip file, read without trusting them."""

import io
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from tlink.formats.zips import open_zip, read_member
from tlink.runtime.errors import InputError, LimitError, NotFoundError
from tlink.runtime.files import is_draft, write_files

MANIFEST, ARRAYS, SOURCES = "model.json", "examples.npz", "sources.zip"
NAMES = (SOURCES, ARRAYS, MANIFEST)
MAX_BYTES = 256 * 2**20
"""For a model's files together, and for what any one archive unpacks to."""

Files = Mapping[str, bytes]


def read_files(path: Path) -> Files:
    """The files of a model's folder, or of its export."""
    if not path.exists():
        raise NotFoundError(f"{path}: there is no such model folder")
    paths = [path / name for name in NAMES if (path / name).is_file()] if path.is_dir() else [path]
    _check_size(sum(file.stat().st_size for file in paths), str(path))
    if path.is_dir():
        return {file.name: file.read_bytes() for file in paths}
    return unzipped(path.read_bytes(), str(path), NAMES)


def holds_model(folder: Path) -> bool:
    """Whether the folder has a model's files."""
    return all((folder / name).is_file() for name in (MANIFEST, ARRAYS))


def check_destination(folder: Path) -> None:
    """Refuses a folder that holds anything but a model."""
    is_free = not folder.exists() or (folder.is_dir() and all(map(is_draft, folder.iterdir())))
    if not (is_free or holds_model(folder)):
        raise InputError(f"{folder}: this holds something that is not a model; name a new folder")


def write_model(files: Files, folder: Path) -> None:
    """Writes a model's files. One with sources holds users' whole documents, so it is private."""
    check_destination(folder)
    contents = {folder / name: content for name, content in files.items()}
    write_files(contents, private=SOURCES in files)
    for name in NAMES - files.keys():
        (folder / name).unlink(missing_ok=True)


def zipped(files: Files) -> bytes:
    """Packs files into a zip. The same files always give the same bytes."""
    _check_size(sum(map(len, files.values())), "the model")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(content: bytes, source: str, names: Collection[str] | None = None) -> Files:
    """The archive's members, or only those with these names. Nothing is written to disk."""
    with open_zip(io.BytesIO(content), source, "tlink model", MAX_BYTES) as archive:
        wanted = [name for name in archive.namelist() if names is None or name in names]
        return {name: read_member(archive, name) for name in wanted}


def _check_size(size: int, source: str) -> None:
    if size > MAX_BYTES:
        raise LimitError(f"{source}: a model may take at most {MAX_BYTES // 2**20} MiB unpacked")
