"""From the files and folders that a user names to a stream of dated documents."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tlink.archive.dating import settle_date
from tlink.archive.files import FileReader, holds_many
from tlink.archive.source import Reading, Source
from tlink.archive.tables import Manifest
from tlink.document import Failure
from tlink.document.model import DateSource
from tlink.formats.folders import entries, walk
from tlink.runtime.errors import TlinkError

if TYPE_CHECKING:
    from tlink.archive.cache import Cache

_MANIFESTS = ("manifest.csv", "manifest.tsv", "manifest.xlsx")
_CORPUS_SUFFIXES = (".tml", ".xml")


class Archive:
    """Iterates once over the sources in files and folders. What cannot be read is a `Failure`.

    `-` is standard input.
    """

    def __init__(
        self,
        paths: Iterable[str | Path],
        reading: Reading | None = None,
        cache: "Cache | None" = None,
    ) -> None:
        self._paths = list(paths)
        self._reading = reading or Reading()
        self._reader = FileReader(self._reading, cache)
        self._ignored = {path.resolve() for path in self._reading.ignored}
        self._ids: Counter[str] = Counter()
        self._manifests: list[Manifest] = []
        self._given = [self._manifest(self._reading.manifest)] if self._reading.manifest else []

    def __iter__(self) -> Iterator[Source | Failure]:
        for path in self._paths:
            if str(path) == "-":
                items = self._listed(self._reader.read(sys.stdin.buffer, "stdin"), self._given)
            else:
                items = self._visit(Path(path), self._given)
            found = False
            for item in items:
                found = True
                yield self._with_unique_id(item) if isinstance(item, Source) else item
            if not found:
                yield Failure(str(path), f"{path}: there are no documents in it")

    def expected_count(self) -> int | None:
        """About how many documents there are, for a progress bar. None if a file holds many."""
        count = 0
        try:
            for path in map(Path, self._paths):
                for file in walk(path) if path.is_dir() else [path]:
                    if holds_many(file.name) and file.name.lower() not in _MANIFESTS:
                        return None
                    count += 1
        except OSError:  # reported when the folder is read
            return None
        return count

    def warnings(self) -> list[str]:
        """To be asked once everything is read."""
        return [
            f"{manifest.path}: {len(unused):,} of its files were not met, such as {unused[0]}"
            for manifest in self._manifests
            if (unused := manifest.unused)
        ]

    def _visit(self, path: Path, manifests: list[Manifest]) -> Iterator[Source | Failure]:
        try:
            if _is_corpus(path):
                yield from self._listed(self._corpus(path), manifests)
            elif path.is_dir():
                yield from self._folder(path, manifests)
            else:
                with path.open("rb") as file:
                    yield from self._listed(self._reader.read(file, _name(path)), manifests)
        except OSError as error:
            yield Failure(_name(path), f"{_name(path)}: {error.strerror}")
        except TlinkError as error:
            yield Failure(_name(path), str(error))

    def _folder(self, folder: Path, manifests: list[Manifest]) -> Iterator[Source | Failure]:
        real, paths = folder.resolve(), entries(folder)
        names = {path.name for path in paths}
        for path in paths:
            if path.name.lower() in _MANIFESTS and real / path.name not in self._ignored:
                manifests = [*manifests, self._manifest(path)]
        for path in paths:
            # A browser saves a page's pictures and scripts in a folder beside it.
            page = path.name.removesuffix("_files")
            is_assets = page != path.name and names & {f"{page}.html", f"{page}.htm"}
            if real / path.name in self._ignored or is_assets:
                continue
            if path.is_file() or path.is_dir():
                yield from self._visit(path, manifests)
            else:
                yield Failure(_name(path), f"{_name(path)}: a broken link, or not an ordinary file")

    def _corpus(self, path: Path) -> Iterator[Source]:
        from tlink.formats.corpus import read_corpus

        for document in read_corpus([path]).documents:
            source = Source(document, _name(path))
            settle_date(source, None, self._reading)
            yield source

    def _manifest(self, path: Path) -> Manifest:
        self._ignored.add(path.resolve())
        self._manifests.append(Manifest(path, self._reading.date_order))
        return self._manifests[-1]

    def _listed(
        self, items: Iterable[Source | Failure], manifests: list[Manifest]
    ) -> Iterator[Source | Failure]:
        """A manifest's date wins over any other."""
        for item in items:
            for manifest in manifests:
                if isinstance(item, Source) and (date := manifest.date_of(item)):
                    item.document.date, item.date_source = date, DateSource.MANIFEST
                    item.date_warnings.clear()
                    break
            if isinstance(item, Source):  # the parser needs both to read the text's dates
                item.document.date_source = item.date_source and item.date_source.value
                item.document.date_order = self._reading.date_order or item.document.date_order
            yield item

    def _with_unique_id(self, source: Source) -> Source:
        identifier = source.document.id
        self._ids[identifier] += 1
        if (count := self._ids[identifier]) > 1:
            source.document.id = f"{identifier}~{count}"
            source.warnings.append(f"{source.file}: the id {identifier!r} is used again")
        return source


def _is_corpus(path: Path) -> bool:
    if not (path.suffix.lower() in _CORPUS_SUFFIXES or path.is_dir()):
        return False
    from tlink.formats.corpus import is_corpus

    return is_corpus(path)


def _name(path: Path) -> str:
    """A name that can be printed and stored, even if the file system's is not Unicode."""
    return str(path).encode(errors="replace").decode()
