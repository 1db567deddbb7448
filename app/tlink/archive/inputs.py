"""From the files and folders that a user names to a stream of dated documents."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from tlink.archive.files import FileReader, Items, failing_alone
from tlink.archive.kinds import holds_many, kind_by_name
from tlink.archive.manifests import Manifest, is_manifest, with_listed_dates
from tlink.archive.source import ReadingOptions, Remarks, Source
from tlink.document import Failure
from tlink.formats.folders import entries
from tlink.formats.outputs import is_own_output
from tlink.runtime.errors import InputError

if TYPE_CHECKING:
    from tlink.archive.cache import Cache


class Archive:
    """Iterates once over the sources in files and folders. What cannot be read is a `Failure`.

    `-` is standard input. In a folder, tlink's own outputs are passed over, unless the folder
    holds nothing else and they are annotated documents.
    """

    def __init__(
        self,
        paths: Iterable[str | Path],
        reading: ReadingOptions | None = None,
        cache: "Cache | None" = None,
    ) -> None:
        self._paths = list(paths)
        self._reading = reading or ReadingOptions()
        self.remarks = Remarks()
        self._reader = FileReader(self._reading, self.remarks, cache)
        self._ignored = {path.resolve() for path in self._reading.ignored}
        self._ids: Counter[str] = Counter()
        self._manifests: list[Manifest] = []
        self._own_outputs: list[Path] = []
        if self._reading.manifest:
            given = self._manifest(self._reading.manifest, [Path(path) for path in self._paths])
            if given.faults:
                raise InputError(given.faults[0])
        self._given = list(self._manifests)

    def __iter__(self) -> Iterator[Source | Failure]:
        for path in self._paths:
            found = False
            for item in self._argument(path):
                found = True
                yield self._finished(item) if isinstance(item, Source) else item
            if not found:
                yield Failure(str(path), f"{path}: there are no documents in it")

    def expected_count(self) -> int | None:
        """About how many documents there are, for a progress bar. None if a file holds many."""
        count = 0
        for file in chain.from_iterable(_files(Path(path)) for path in self._paths):
            if holds_many(file.name) and not is_manifest(file.name):
                return None
            count += 1
        return count

    def warnings(self) -> list[str]:
        """Those that are neither of dates nor of unread parts. Ask once everything is read."""
        own = [f"{name}: not read, since tlink wrote it" for name in self.remarks.own_outputs]
        unused = [line for manifest in self._manifests for line in manifest.warnings()]
        return [*self.remarks.warnings, *own, *unused]

    def _argument(self, path: str | Path) -> Items:
        if str(path) == "-":
            yield from with_listed_dates(self._reader.read(sys.stdin.buffer, "stdin"), self._given)
            return
        self._own_outputs.clear()
        found = False
        for item in self._visit(Path(path), self._given):
            found = True
            yield item
        for output in self._own_outputs:
            if not found and kind_by_name(output.name) in ("json", "corpus"):
                yield from self._visit(output, self._given)
            else:
                self.remarks.own_outputs.append(_name(output))

    def _visit(self, path: Path, manifests: list[Manifest]) -> Items:
        return failing_alone(_name(path), partial(self._read, path, manifests))

    def _read(self, path: Path, manifests: list[Manifest]) -> Items:
        if _is_corpus(path):
            yield from with_listed_dates(self._reader.read_corpus(path, _name(path)), manifests)
        elif path.is_dir():
            yield from self._folder(path, manifests)
        else:
            with path.open("rb") as file:
                yield from with_listed_dates(self._reader.read(file, _name(path)), manifests)

    def _folder(self, folder: Path, manifests: list[Manifest]) -> Items:
        real, paths = folder.resolve(), entries(folder)
        names = {path.name for path in paths}
        manifests = list(manifests)

        def read_manifest(path: Path) -> Items:
            manifests.append(self._manifest(path, [folder]))
            return [Failure(_name(path), fault) for fault in manifests[-1].faults]

        for path in paths:
            if is_manifest(path.name) and real / path.name not in self._ignored:
                yield from failing_alone(_name(path), partial(read_manifest, path))
        for path in paths:
            page = path.name.removesuffix("_files")
            if real / path.name in self._ignored or is_manifest(path.name):
                continue
            if page != path.name and path.is_dir() and names & {f"{page}.html", f"{page}.htm"}:
                cause = "a browser keeps a saved page's pictures and scripts there"
                self.remarks.unread.append(f"{_name(path)}: the folder was not read, since {cause}")
            elif _is_own(path):
                self._own_outputs.append(path)
            elif path.is_file() or path.is_dir():
                yield from self._visit(path, manifests)
            else:
                yield Failure(_name(path), f"{_name(path)}: a broken link, or not an ordinary file")

    def _manifest(self, path: Path, roots: list[Path]) -> Manifest:
        """The manifest for these files and folders."""
        self._ignored.add(path.resolve())
        with path.open("rb") as file:
            manifest = Manifest(file, _name(path), self._reading.date_order)
        files = chain.from_iterable(map(_files, roots))
        manifest.place(map(_name, files), [*(_name(root) for root in roots if root.is_dir()), "."])
        self._manifests.append(manifest)
        return manifest

    def _finished(self, source: Source) -> Source:
        document = source.document
        # The parser needs both to read the text's dates.
        document.date_source = source.date_source and source.date_source.value
        document.date_order = self._reading.date_order or document.date_order
        self.remarks.unread += source.unread
        self.remarks.dates += source.date_warnings
        self._ids[document.id] += 1
        if (count := self._ids[document.id]) > 1:
            self.remarks.warnings.append(f"{source.file}: the id {document.id!r} is used again")
            document.id = f"{document.id}~{count}"
        return source


def _files(path: Path) -> Iterator[Path]:
    """The files at any depth. A folder that cannot be listed is reported when it is read."""
    with suppress(OSError):
        if path.is_dir():
            yield from chain.from_iterable(map(_files, entries(path)))
        else:
            yield path


def _is_own(path: Path) -> bool:
    with suppress(OSError):  # reported when it is read
        return is_own_output(path)
    return False


def _is_corpus(path: Path) -> bool:
    if not (kind_by_name(path.name) == "corpus" or path.is_dir()):
        return False
    from tlink.formats.corpus import is_corpus

    return is_corpus(path)


def _name(path: Path) -> str:
    """A name that can be printed and stored, even if the file system's is not Unicode."""
    return str(path).encode(errors="replace").decode()
