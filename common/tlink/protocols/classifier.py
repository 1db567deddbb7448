"""What other services need of the classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tlink.document import Document, Relation
from tlink.document.links import AnyLink, LinkKind
from tlink.protocols.corrections import Corrections

BUNDLED = "bundled"
"""The name of the model that ships in the package."""

PRESETS = ("default", "paper")
TREE_KERNELS = ("pt", "sst", "st")


@dataclass(frozen=True, slots=True)
class TrainingOptions:
    """How to train. `base` names a model whose examples the new labels are added to.

    `tree_kernel` chooses the convolution kernel of the paper preset (PT if None), or adds one to
    the default preset. `cost` is the SVM's C, if not the preset's. `parts` are what to learn, if
    not all that the documents have labels for. `time_words` is the text of a file of them.
    """

    preset: str = "default"
    base: str | None = None
    tree_kernel: str | None = None
    cost: float | None = None
    parts: Sequence[str] = ()
    time_words: str = ""


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """A trained model. `id` is NAME@HASH, as in `Document.models["classifier"]`.

    `labels` counts its event-time examples by relation, and `parts` the examples of each thing
    that it learnt, such as "date_links". `documents` has the ids of those it was trained on, and
    `sentences` the fingerprints of their labelled sentences.
    """

    id: str
    preset: str
    parser: str
    needs_vectors: bool
    labels: dict[str, int]
    documents: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()
    created: str = ""
    active: bool = False
    parts: dict[str, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.id.partition("@")[0]

    @property
    def examples(self) -> int:
        return sum(self.labels.values())


@dataclass(frozen=True, slots=True)
class Influence:
    """A training example, and how far it moved a prediction's log odds against the runner-up.

    `time` is the pair's other end, whatever its kind. The bundled model keeps no `sentence`.
    """

    document: str
    event: str
    time: str
    sentence: str
    relation: Relation
    similarity: float
    contribution: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """A predicted link, and the training examples that weighed most for it."""

    link: AnyLink
    runner_up: Relation
    influences: list[Influence]


class DocumentClassifier(Protocol):
    """Links the events and times of parsed documents, in process or on a server."""

    @property
    def info(self) -> ModelInfo: ...

    @property
    def corrections(self) -> Corrections:
        """The model's parts that the parser and the chronology apply."""

    @property
    def needs_vectors(self) -> bool:
        """Whether documents must be parsed with `vectors=True`."""

    def classify(
        self, documents: Sequence[Document], kinds: Sequence[LinkKind] = (LinkKind.TIME,)
    ) -> list[Document]:
        """The parsed documents again, with a link for every pair of these kinds.

        A link has the likeliest relation, and its probability as `confidence`. `links` are in the
        order of `pairs_of`, with their Levels. The other kinds need all trees, and vectors.
        """

    def explain(
        self, documents: Sequence[Document], count: int = 3, kind: LinkKind = LinkKind.TIME
    ) -> list[list[Explanation]]:
        """For each parsed document, why the pairs that its labels name, or all, are predicted."""


class ModelRegistry(Protocol):
    """Stored models, which never change. Wherever a model is named, its id will do too."""

    def classifier(self, name: str | None = None) -> DocumentClassifier:
        """The named model, or the one that is active now. It stays that model."""

    def train(
        self, name: str, documents: Iterable[Document], options: TrainingOptions
    ) -> ModelInfo:
        """Train on the documents' labels and store the model, without activating it.

        Repeating a call gives the same model. It fails if another model has the name.
        """

    def models(self) -> list[ModelInfo]:
        """Every model, without its `documents` and `sentences`."""

    def activate(self, name: str) -> ModelInfo: ...

    def export(self, name: str) -> bytes:
        """The model as one zip file."""

    def add(self, name: str, exported: bytes) -> ModelInfo:
        """Store an exported model under this name."""

    def delete(self, name: str) -> None: ...
