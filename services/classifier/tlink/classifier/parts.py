"""The parts of a model. Each learns one thing, and is stored as a description and arrays."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from tokenize import TokenError
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.classifier.examples import Example
from tlink.classifier.kernels.base import Floats, KernelSum, Views
from tlink.document import Relation
from tlink.document.links import LinkKind
from tlink.runtime.errors import InputError

_LARGEST_NUMBER = 1e9
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    *(MemoryError, RecursionError, SyntaxError, TokenError),  # from NumPy's reading of a header
)


@dataclass(frozen=True)
class Part:
    """What a model has learnt of one thing.

    `description` is JSON, and counts the part's `examples`. `arrays` are .npy files by name.
    """

    description: Mapping[str, Any]
    arrays: Mapping[str, bytes]

    @classmethod
    def of(cls, description: Mapping[str, Any], **arrays: NDArray[Any]) -> "Part":
        """The part that holds these arrays."""
        return cls(description, {f"{name}.npy": _npy(array) for name, array in arrays.items()})

    def array(self, name: str, kind: str, *shape: int) -> NDArray[Any]:
        """Reads an array of this shape and NumPy `kind`. Call it within `reporting_damage`."""
        # Not `np.load`, which would allocate whatever size the file claims.
        stream = io.BytesIO(self.arrays[f"{name}.npy"])
        np.lib.format.read_magic(stream)
        _, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if dtype.kind != kind:
            raise ValueError(f"{name} holds {dtype}, not plain numbers")
        array = np.frombuffer(stream.getbuffer(), dtype, offset=stream.tell()).reshape(shape)
        if not array.size or (kind == "f" and not np.abs(array).max() < _LARGEST_NUMBER):
            raise ValueError(f"{name} is empty or out of range")
        return array


class LinkPart:
    """The SVM of one kind of link. `source` names its model in errors."""

    def __init__(self, kind: LinkKind, kernel: KernelSum, part: Part, source: str) -> None:
        self.kind, self.kernel, self.source, self._part = kind, kernel, source, part
        self.labels = {name: int(count) for name, count in part.description["labels"].items()}
        self.relations = list(map(Relation, self.labels))
        self._count = sum(self.labels.values())
        self.intercept: Floats = part.array("intercept", "f", len(self.labels))
        self.coefficients: Floats = part.array("coefficients", "f", self._count, len(self.labels))

    @property
    def is_current(self) -> bool:
        """Whether its examples are as this release's kernels see them."""
        return bool(self._part.description.get("kernel") == self.kernel.id)

    @cached_property
    def views(self) -> list[Views]:
        """One for each example."""
        terms = len(self.kernel.terms)
        with reporting_damage(self.source):
            ends = self._part.array("sizes", "u", self._count * terms).cumsum().tolist()
            content = self._part.array("views", "u", ends[-1]).tobytes()
        views = [content[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        return list(zip(*(views[term::terms] for term in range(terms)), strict=True))

    @cached_property
    def examples(self) -> list[Example]:
        """What it learnt from, in the order of `coefficients`."""
        views = self.views
        with reporting_damage(self.source):
            rows = self._rows()
            return [
                Example(
                    *(str(name), str(event), str(time), str(text)),
                    *(Relation(label), float(weight), view, self.kind),
                )
                for (name, event, time, text, label, weight), view in zip(rows, views, strict=True)
            ]

    @property
    def quotes_sentences(self) -> bool:
        """Whether any example has its sentence. A user's have, and the bundled model's have not."""
        with reporting_damage(self.source):
            return any(sentence for _, _, _, sentence, _, _ in self._rows())

    def _rows(self) -> Any:
        return orjson.loads(self._part.array("labels", "u", -1).tobytes())


def link_part(
    kernel: KernelSum, examples: Sequence[Example], coefficients: Floats, intercept: Floats
) -> Part:
    """What `LinkPart` reads. The columns are the examples' relations, in `Relation`'s order."""
    counts = Counter(example.relation for example in examples)
    labels = {relation.value: counts[relation] for relation in Relation if counts[relation]}
    views = [view for example in examples for view in example.views]
    return Part.of(
        {"examples": len(examples), "kernel": kernel.id, "labels": labels},
        views=np.frombuffer(b"".join(views), np.uint8),
        sizes=np.array([len(view) for view in views], np.uint32),
        labels=np.frombuffer(orjson.dumps([example[:6] for example in examples]), np.uint8),
        coefficients=coefficients.astype(np.float32),
        intercept=intercept.astype(np.float32),
    )


@contextmanager
def reporting_damage(source: str) -> Iterator[None]:
    """Turns whatever a damaged or hostile file causes into one message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(f"{source}: this is not a sound tlink model ({cause})") from error


def _npy(array: NDArray[Any]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
    return stream.getvalue()
