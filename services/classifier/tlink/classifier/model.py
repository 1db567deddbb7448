"""A trained model: JSON and arrays, and never code.

`model.json` describes it. `examples.npz` has its examples as the kernels see them, with their
coefficients. `sources.zip` has the labelled documents, from which it can be fitted again.
"""

import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from hashlib import sha256
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.classifier import files as storage
from tlink.classifier.examples import Example
from tlink.classifier.files import ARRAYS, MANIFEST, SOURCES, Files
from tlink.classifier.kernels.base import Floats, Views
from tlink.classifier.presets import preset_for
from tlink.document import Relation
from tlink.protocols.classifier import BUNDLED, ModelInfo, TrainingOptions
from tlink.runtime.errors import AlreadyExistsError, InputError

FORMAT = 1
BUNDLED_FOLDER = Path(__file__).parent / "bundled"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_LARGEST_NUMBER = 1e9
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    *(MemoryError, RecursionError, SyntaxError, TokenError),  # from NumPy's reading of a header
)


class Model:
    """Raises `InputError`, naming `source`, unless the files are a sound model.

    `options.base` is "bundled" if it also learnt from the bundled model's examples, or else None.
    """

    def __init__(self, files: Files, source: str = "the model") -> None:
        self.files, self.source = files, source
        with self.reporting_damage():
            self._manifest = manifest = orjson.loads(files[MANIFEST])
            if manifest["format"] > FORMAT:
                raise InputError("it was made by a later release; upgrade tlink")
            self.options = TrainingOptions(**manifest["options"])
            self.preset = preset_for(self.options)
            self.relations = [Relation(name) for name in manifest["labels"]]
            self.info = ModelInfo(
                id=f"{check_name(manifest['name'])}@{self._hash()}",
                preset=self.options.preset,
                parser=str(manifest["parser"]),
                needs_vectors=self.preset.kernel.needs_vectors,
                labels={name: int(count) for name, count in manifest["labels"].items()},
                documents=tuple(map(str, manifest["documents"])),
                sentences=tuple(map(str, manifest["sentences"])),
                created=str(manifest["created"]),
            )
            self._arrays = storage.unzipped(files[ARRAYS], ARRAYS)
            self.intercept: Floats = self._array("intercept", "f", len(self.relations))
            self.coefficients: Floats = self._array(
                "coefficients", "f", self.info.examples, len(self.relations)
            )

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
        examples: Sequence[Example],
        coefficients: Floats,
        intercept: Floats,
        sentences: Iterable[str],
        sources: bytes | None,
    ) -> "Model":
        """The columns of `coefficients` are the examples' relations, in `Relation`'s order."""
        counts = Counter(example.relation for example in examples)
        manifest = {
            "format": FORMAT,
            "name": name,
            "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "parser": parser,
            "options": asdict(options),
            "kernel": preset_for(options).kernel.id,
            "labels": {
                relation.value: counts[relation] for relation in Relation if counts[relation]
            },
            "documents": sorted({example.document for example in examples}),
            "sentences": sorted(set(sentences)),
        }
        views = [view for example in examples for view in example.views]
        arrays: dict[str, NDArray[Any]] = {
            "views": np.frombuffer(b"".join(views), np.uint8),
            "sizes": np.array([len(view) for view in views], np.uint32),
            "labels": np.frombuffer(orjson.dumps([example[:-1] for example in examples]), np.uint8),
            "coefficients": coefficients.astype(np.float32),
            "intercept": intercept.astype(np.float32),
        }
        files = {
            MANIFEST: orjson.dumps(manifest),
            ARRAYS: storage.zipped({f"{name}.npy": _npy(array) for name, array in arrays.items()}),
        }
        return cls(files | ({SOURCES: sources} if sources else {}))

    def save(self, folder: str | Path) -> None:
        storage.write_model(self.files, Path(folder))

    def export(self) -> bytes:
        return storage.zipped(self.files)

    def renamed(self, name: str) -> "Model":
        manifest = orjson.dumps(self._manifest | {"name": name})
        return Model({**self.files, MANIFEST: manifest}, self.source)

    @property
    def is_current(self) -> bool:
        """Whether its examples are as this release's kernels see them."""
        return bool(self._manifest.get("kernel") == self.preset.kernel.id)

    def needs_refitting(self, parser: str) -> bool:
        """The bundled model has no sources to be refitted from: it ships with its parser."""
        return SOURCES in self.files and not (self.is_current and parser == self.info.parser)

    @cached_property
    def views(self) -> list[Views]:
        terms = len(self.preset.kernel.terms)
        with self.reporting_damage():
            ends = self._array("sizes", "u", self.info.examples * terms).cumsum().tolist()
            content = self._array("views", "u", ends[-1]).tobytes()
        views = [content[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        return list(zip(*(views[term::terms] for term in range(terms)), strict=True))

    @cached_property
    def examples(self) -> list[Example]:
        views = self.views
        with self.reporting_damage():
            rows = zip(orjson.loads(self._array("labels", "u", -1).tobytes()), views, strict=True)
            return [
                Example(
                    str(name), str(event), str(time), str(text), Relation(label), float(w), view
                )
                for (name, event, time, text, label, w), view in rows
            ]

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """Turns whatever a damaged or hostile file causes into one message."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from error
        except _DAMAGE as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
            raise InputError(f"{self.source}: this is not a sound tlink model ({cause})") from error

    def _hash(self) -> str:
        content = {k: v for k, v in self._manifest.items() if k not in ("name", "created")}
        digest = sha256(orjson.dumps(content))
        digest.update(self.files[ARRAYS])
        digest.update(self.files.get(SOURCES, b""))
        return digest.hexdigest()[:12]

    def _array(self, name: str, kind: str, *shape: int) -> NDArray[Any]:
        """Read by hand, as `np.load` would allocate whatever size the file claims."""
        stream = io.BytesIO(self._arrays[f"{name}.npy"])
        np.lib.format.read_magic(stream)
        _, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if dtype.kind != kind:
            raise ValueError(f"{name} holds {dtype}, not plain numbers")
        array = np.frombuffer(stream.getbuffer(), dtype, offset=stream.tell()).reshape(shape)
        if not array.size or (kind == "f" and not np.abs(array).max() < _LARGEST_NUMBER):
            raise ValueError(f"{name} is empty or out of range")
        return array


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name[:110]!r} cannot name a model: use up to 100 letters, digits, dots, dashes and "
            "underscores, starting with a letter or digit"
        )
    return name


def check_new_name(name: str) -> None:
    if check_name(name) == BUNDLED:
        raise AlreadyExistsError(f"{BUNDLED} names the model that ships with tlink: choose another")


def _npy(array: NDArray[Any]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
    return stream.getvalue()
