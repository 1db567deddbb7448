"""Chooses where the work is done: in this process or, given its address, on a server."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias

from tlink.protocols.classifier import BUNDLED, DocumentClassifier
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError

if TYPE_CHECKING:
    from tlink.batching.parsing import Progress
    from tlink.classifier.model import Model
    from tlink.client.classifier import ClassifierClient
    from tlink.client.connection import Connection
    from tlink.parser.parser import Tagger
    from tlink.protocols.audit import CorpusAuditor
    from tlink.protocols.scores import CrowdScorer


class HasModel(Protocol):
    """The result of training."""

    @property
    def model(self) -> "Model": ...


ModelSource: TypeAlias = "str | os.PathLike[str] | Model | HasModel"
"""A model, or its folder or exported file. On a server, a str is the name of a stored model."""
TaggerSource: TypeAlias = "str | os.PathLike[str] | Tagger"
"""A trained tagger, or its folder."""


class Services:
    """The services that one call needs. Each is loaded, or connected to, on first use."""

    def __init__(
        self,
        server: str | None = None,
        engine: str | None = None,
        tagger: "TaggerSource | None" = None,
    ) -> None:
        if server and (engine or tagger):
            raise InputError(
                "a server uses its own engine and tagger: leave them out here, and set "
                "TLINK_ENGINE or TLINK_TAGGER where it runs"
            )
        self._engine, self._tagger = engine, tagger
        self.connection = connect(server) if server else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.connection:
            self.connection.close()

    @cached_property
    def parser(self) -> DocumentParser:
        """The parser, with the engine and the tagger that were asked for."""
        if self.connection:
            from tlink.client.parser import ParserClient

            return ParserClient(self.connection)
        from tlink.parser.loading import load_parser

        return load_parser(self._engine, self._tagger)

    @cached_property
    def registry(self) -> "ClassifierClient | None":
        """The server's models, or None in process."""
        if not self.connection:
            return None
        from tlink.client.classifier import ClassifierClient

        return ClassifierClient(self.connection)

    def classifier(self, model: "ModelSource | None") -> DocumentClassifier:
        """The classifier of a model. None is the bundled one or, on a server, the active one."""
        if self.registry:
            return self.registry.classifier(model_name(model))
        from tlink.chronology.stage import Dates
        from tlink.classifier.classifier import Classifier

        stored, dates = self.model(model or BUNDLED), Dates()
        if not stored.needs_refitting(self.parser.model, dates):
            return Classifier(stored)
        from tlink.api.refitting import refitted_once

        return Classifier(refitted_once(stored, self.parser, dates), stored)

    def model(self, model: ModelSource) -> "Model":
        """The whole model, which is downloaded if the server holds it."""
        from tlink.classifier.model import Model

        if not isinstance(model, str | os.PathLike):
            return _unwrapped(model)
        name = os.fspath(model)
        if self.registry and name != BUNDLED:
            return Model.from_export(self.registry.export(name), name)
        return Model.load(name)

    def auditor(self, progress: "Progress") -> "CorpusAuditor":
        """What audits and repairs corpora."""
        if self.connection:
            from tlink.client.audit import AuditClient

            return AuditClient(self.connection)
        from tlink.crowd.audit.auditor import Auditor

        return Auditor(self.parser, progress)

    def scorer(self) -> "CrowdScorer":
        """What scores a crowd's judgments."""
        if self.connection:
            from tlink.client.scores import ScoreClient

            return ScoreClient(self.connection)
        from tlink.crowd.scorer import Scorer

        return Scorer()


def open_parser(
    engine: str | None = None, server: str | None = None, tagger: "TaggerSource | None" = None
) -> DocumentParser:
    """The parser alone. A `tagger` finds events and times in the bundled encoder's place."""
    return Services(server, engine, tagger).parser


def connect(server: str | None, timeout: float | None = None) -> "Connection":
    """Connects to the server that is named, or else to TLINK_SERVER, or else to this machine's."""
    from tlink.client.connection import DEFAULT_ADDRESS, Connection

    return Connection(server or os.environ.get("TLINK_SERVER") or DEFAULT_ADDRESS, timeout=timeout)


def model_name(model: "ModelSource | None") -> str | None:
    """What a server knows a model by. One that is in memory is known by its id."""
    if model is None or isinstance(model, str | os.PathLike):
        return os.fspath(model) if model else None
    return _unwrapped(model).info.id


def _unwrapped(source: Any) -> "Model":
    from tlink.classifier.model import Model

    model = getattr(source, "model", source)
    if not isinstance(model, Model):
        raise TypeError(f"a model must be a path or a Model, not {type(source).__name__}")
    return model
