"""Trains a model on whatever the labels teach: events, times, links or dates."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tlink.api.corpora import Exclusions, warn_skipped
from tlink.api.inputs import FilePath, Inputs, flattened
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.api.reviewed import load_labels
from tlink.api.services import ModelSource, Services, model_name
from tlink.classifier.files import check_destination, holds_model
from tlink.classifier.model import Model, check_new_model_name
from tlink.classifier.presets import kept_by_refit
from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.formats.text import decode
from tlink.protocols.classifier import ModelInfo, TrainingOptions
from tlink.runtime.errors import (
    AlreadyExistsError,
    InputError,
    LimitError,
    NotFoundError,
    OptionError,
)

if TYPE_CHECKING:
    from tlink.client.connection import Connection

_FEW_EXAMPLES = 1000
_COUNTED = {"dates": "checked entries"}


@dataclass(frozen=True, repr=False)
class TrainedModel(Result):
    """A new model, to give wherever a `model` is taken. `skipped` counts what taught it nothing."""

    info: ModelInfo
    skipped: dict[str, int]
    seconds: float
    _fetch: Callable[[], Model]

    @cached_property
    def model(self) -> Model:
        """The model itself. One that a server trained is downloaded on first use."""
        return self._fetch()

    def save(self, folder: FilePath) -> None:
        """Writes the model into a folder."""
        self.model.save(Path(folder))

    def record(self) -> dict[str, Any]:
        return {
            "examples": self.info.examples,
            "seconds": self.seconds,
            "model": self.info.id,
            "labels": self.info.labels,
            "parts": self.info.parts,
            "skipped": self.skipped,
        }

    def parts(self) -> list[str]:
        info = self.info
        labels = ", ".join(f"{count:,} {label}" for label, count in info.labels.items())
        learnt = [f"{info.examples:,} examples: {labels}"] if labels else []
        others = (part for part in info.parts.items() if part[0] != LinkKind.TIME)
        learnt += [f"{count:,} {_COUNTED.get(n, n.replace('_', ' '))}" for n, count in others]
        return [f"Trained {info.id} in {self.seconds:.1f} s on {'; '.join(learnt)}."]


def train(
    *corpora: Inputs,
    out: FilePath | None = None,
    replace: bool = False,
    name: str | None = None,
    base: "ModelSource | None" = None,
    review: FilePath | None = None,
    parts: Sequence[str] = (),
    time_words: FilePath | None = None,
    preset: str | None = None,
    tree_kernel: str | None = None,
    cost: float | None = None,
    exclude: Exclusions = None,
    cache: str | None = None,
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> TrainedModel:
    """Trains on the corpora's labels, added to those of `base`, and saves the model in `out`.

    It learns the named `parts`, or else all that there are labels for. With a `review` file, the
    corpora are the documents that were reviewed. `time_words` is a file of the user's own.

    With only a `base`, that model is made again as it was. A `server` trains in a job, and stores
    the model by its `name`. `cache` is the URL of a Redis to keep the Gram matrix in. A model
    that is in `out` already is replaced only if it is the `base`, or with `replace`.
    """
    reporter, inputs = reporter or Reporter(), list(flattened(corpora))
    if not (inputs or base or time_words):
        raise OptionError("Name a CORPUS to learn from.")
    if server and not (name or out):
        raise OptionError("a server stores the model by its name: give `name`")
    if out:
        _check_out(Path(out), base, replace)
    name = name or (_name_for(Path(out)) if out else "model")
    check_new_model_name(name)
    started, words = time.monotonic(), _read_time_words(Path(time_words)) if time_words else None
    corpus = load_labels(
        inputs, review, exclude, reporter, model=base, engine=engine, server=server
    )
    given = given_options(preset=preset, base=base, tree_kernel=tree_kernel, cost=cost)
    given |= given_options(base=None, parts=tuple(parts) or None, time_words=words)
    with Services(server, engine) as services:
        # A server that adds labels to a base has it already.
        start = services.model(base) if base and not (server and inputs) else None
        options = TrainingOptions(**given)
        if start and not inputs:
            options = kept_by_refit(given, start.options)
        if services.connection:
            info, skipped = _train_there(
                corpus.documents, options, name, services.connection, reporter
            )
            fetch: Callable[[], Model] = partial(_download, info.id, server)
        else:
            from tlink.chronology.stage import Dates
            from tlink.classifier import training

            with reporter.stages() as progress:
                trained = training.train(
                    corpus.documents,
                    services.parser,
                    options,
                    name=name,
                    base=start,
                    dates=Dates(),
                    cache=_open_cache(cache),
                    progress=progress,
                )
            info, skipped, fetch = trained.model.info, trained.skipped, lambda: trained.model
    result = TrainedModel(
        info, dict(corpus.skipped + skipped), round(time.monotonic() - started, 3), fetch
    )
    if out:
        result.save(out)
    warn_skipped(result.skipped, reporter)
    if unlearnt := [part for part in parts if part not in info.parts]:
        reporter.warn(f"the documents have no labels for {', '.join(unlearnt)}")
    has_few = any(0 < info.parts.get(kind, 0) < _FEW_EXAMPLES for kind in LinkKind)
    if has_few and replace_fields(options, parts=(), time_words="") == TrainingOptions():
        reporter.warn("with so few examples, `base` bundled is likely to give a better model")
    return result


def _read_time_words(path: Path) -> str:
    from tlink.parser.times.own_words import MAX_BYTES, OwnWords

    if not path.is_file():
        raise NotFoundError(f"{path}: there is no such file of time words")
    if path.stat().st_size > MAX_BYTES:
        raise LimitError(f"{path}: a file of time words may have at most {MAX_BYTES:,} bytes")
    text = decode(path.read_bytes(), str(path))
    try:
        OwnWords(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return "\n".join(text.splitlines())


def _check_out(folder: Path, base: "ModelSource | None", replace: bool) -> None:
    """A model may hold the only copy of its labels. They live on only if it is the base."""
    check_destination(folder)
    is_base = isinstance(base, str | os.PathLike) and Path(base).resolve() == folder.resolve()
    if holds_model(folder) and not (replace or is_base):
        raise AlreadyExistsError(f"{folder} holds a model; name another, or give `replace`")


def given_options(*, base: "ModelSource | None", **settings: Any) -> dict[str, Any]:
    """The fields of `TrainingOptions` that the caller chose."""
    named = settings | {"base": model_name(base)}
    return {name: value for name, value in named.items() if value is not None}


def _name_for(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", folder.resolve().name).strip("._-")[:100] or "model"


def _open_cache(url: str | None) -> Any:
    if not url:
        return None
    from tlink.runtime.settings import load_settings
    from tlink.runtime.stores import open_cache

    return open_cache(str(load_settings(cache_url=url).cache_url))


def _train_there(
    documents: list[Document],
    options: TrainingOptions,
    name: str,
    connection: "Connection",
    reporter: Reporter,
) -> tuple[ModelInfo, Counter[str]]:
    from tlink.api.jobs import follow
    from tlink.client.classifier import ClassifierClient
    from tlink.client.jobs import JobClient

    client = ClassifierClient(connection)
    job = client.start_training(name, documents, options)
    reporter.note(f"Training as job {job.id}.")
    summary = follow(JobClient(connection), job.id, reporter).summary
    return client.describe(summary["model"]), Counter(summary["skipped"])


def _download(model: str, server: str | None) -> Model:
    with Services(server) as services:
        return services.model(model)
