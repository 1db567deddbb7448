"""A trained model: JSON and arrays, and never code.

A model has *parts*, each of which learns one thing; for the rest, the bundled model's serve.
`model.json` describes them, and `examples.npz` has their arrays, each part's in a folder.
`sources.zip` has the labelled documents, from which the model can be fitted again.
"""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256
from os import PathLike
from pathlib import Path

import orjson

from tlink.classifier import files as storage
from tlink.classifier.examples import Example
from tlink.classifier.files import ARRAYS, MANIFEST, SOURCES, Files
from tlink.classifier.parts import LinkPart, Part, reporting_damage
from tlink.classifier.presets import preset_for
from tlink.document.links import LinkKind
from tlink.protocols.classifier import BUNDLED, ModelInfo, TrainingOptions
from tlink.protocols.corrections import (
    DATES,
    EVENTS,
    LEARNT,
    TIME_WORDS,
    TIMES,
    Corrections,
    DateLearner,
)
from tlink.runtime.errors import AlreadyExistsError, InputError

FORMAT = 2
BUNDLED_FOLDER = Path(__file__).parent / "bundled"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_NOT_SETTINGS = ("parts", "time_words")  # the model's parts show them


class Model:
    """A model's files, read and checked.

    Raises `InputError`, naming `source`, unless the files are a sound model.

    `parts` has them all by name, and `links` those that are SVMs, by their kind of link.
    `options.base` is "bundled" if it also learnt from the bundled model's examples, or else None.
    """

    def __init__(self, files: Files, source: str = "the model") -> None:
        self.files, self.source = files, source
        with reporting_damage(source):
            self._manifest = manifest = orjson.loads(files[MANIFEST])
            if manifest["format"] > FORMAT:
                raise InputError("it was made by a later release; upgrade tlink")
            self.options = TrainingOptions(**manifest["options"])
            self.parts = self._read_parts()
            self.links = {
                kind: LinkPart(kind, preset_for(self.options, kind).kernel, part, source)
                for kind in LinkKind
                if (part := self.parts.get(kind))
            }
            of_times = self.links.get(LinkKind.TIME)
            self.info = ModelInfo(
                id=f"{check_model_name(manifest['name'])}@{self._hash()}",
                preset=self.options.preset,
                parser=str(manifest["parser"]),
                needs_vectors=of_times.kernel.needs_vectors if of_times else True,
                labels=of_times.labels if of_times else {},
                documents=tuple(map(str, manifest["documents"])),
                sentences=tuple(map(str, manifest["sentences"])),
                created=str(manifest["created"]),
                parts={name: int(p.description["examples"]) for name, p in self.parts.items()},
            )
            self.corrections = self._read_corrections()

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Model":
        """The model in a folder or an exported file, or for None or "bundled" the bundled one."""
        path = BUNDLED_FOLDER if path is None or path == BUNDLED else Path(path)
        return cls(storage.read_files(path), str(path))

    @classmethod
    def from_export(cls, exported: bytes, source: str) -> "Model":
        return cls(storage.unzipped(exported, source, storage.NAMES), source)

    @classmethod
    def build(
        cls,
        name: str,
        options: TrainingOptions,
        parser: str,
        parts: Mapping[str, Part],
        documents: Iterable[str],
        sentences: Iterable[str],
        sources: bytes | None,
    ) -> "Model":
        """Makes a model of these parts.

        `documents` are the ids of those that it learnt from, and `sentences` fingerprints.
        """
        manifest = {
            "format": FORMAT,
            "name": name,
            "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "parser": parser,
            "options": {k: v for k, v in asdict(options).items() if k not in _NOT_SETTINGS},
            "parts": {str(name): part.description for name, part in parts.items()},
            "documents": sorted(set(documents)),
            "sentences": sorted(set(sentences)),
        }
        arrays = {
            f"{name}/{file}": content
            for name, part in parts.items()
            for file, content in part.arrays.items()
        }
        files = {MANIFEST: orjson.dumps(manifest), ARRAYS: storage.zipped(arrays)}
        return cls(files | ({SOURCES: sources} if sources else {}))

    def save(self, folder: str | Path) -> None:
        """Writes the model into a folder."""
        storage.write_model(self.files, Path(folder))

    def export(self) -> bytes:
        """The model as one zip file."""
        return storage.zipped(self.files)

    def renamed(self, name: str) -> "Model":
        manifest = orjson.dumps(self._manifest | {"name": name})
        return Model({**self.files, MANIFEST: manifest}, self.source)

    @property
    def is_current(self) -> bool:
        """Whether its examples are as this release's kernels see them."""
        return all(part.is_current for part in self.links.values())

    def needs_refitting(self, parser: str, dates: DateLearner | None = None) -> bool:
        """Whether another parser, dating network or release made it.

        The bundled model ships with its own. One without sources serves for as long as it can.
        """
        if self.source == str(BUNDLED_FOLDER):
            return False
        part = self.parts.get(DATES)
        if not self.is_current or (
            part and dates and part.description.get("network") != dates.name
        ):
            return True
        return parser != self.info.parser and (SOURCES in self.files or self._reads_vectors)

    @property
    def _reads_vectors(self) -> bool:
        is_adapted = not self.parts.keys().isdisjoint(LEARNT)
        return is_adapted or any(part.kernel.needs_vectors for part in self.links.values())

    @property
    def examples(self) -> list[Example]:
        """The labelled pairs of every kind."""
        return [example for part in self.links.values() for example in part.examples]

    def _read_parts(self) -> dict[str, Part]:
        arrays, manifest = storage.unzipped(self.files[ARRAYS], ARRAYS), self._manifest
        if manifest["format"] == 1:  # it had one part, and no folders
            labels, kernel = manifest["labels"], manifest.get("kernel")
            description = {"examples": sum(labels.values()), "kernel": kernel, "labels": labels}
            return {LinkKind.TIME.value: Part(description, arrays)}
        folders: dict[str, dict[str, bytes]] = {}
        for path, content in arrays.items():
            name, _, file = path.partition("/")
            folders.setdefault(name, {})[file] = content
        return {name: Part(own, folders.get(name, {})) for name, own in manifest["parts"].items()}

    def _read_corrections(self) -> Corrections:
        events, times, dates = (
            self.parts[name].array("weights", "u", -1).tobytes() if name in self.parts else b""
            for name in (EVENTS, TIMES, DATES)
        )
        words = self.parts[TIME_WORDS].description["text"] if TIME_WORDS in self.parts else ""
        return Corrections(self.info.id, events, times, dates, str(words))

    def _hash(self) -> str:
        content = {k: v for k, v in self._manifest.items() if k not in ("name", "created")}
        digest = sha256(orjson.dumps(content))
        digest.update(self.files[ARRAYS])
        digest.update(self.files.get(SOURCES, b""))
        return digest.hexdigest()[:12]


def check_model_name(name: str) -> str:
    """Returns the name, unless it cannot be a model's."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name[:110]!r} cannot name a model: use up to 100 letters, digits, dots, dashes and "
            "underscores, starting with a letter or digit"
        )
    return name


def check_new_model_name(name: str) -> None:
    """Refuses a name that a user's model cannot have."""
    if check_model_name(name) == BUNDLED:
        raise AlreadyExistsError(f"{BUNDLED} names the model that ships with tlink: choose another")
