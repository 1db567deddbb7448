"""The models of a server or worker: stored in Redis, and loaded as they are asked for."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from weakref import WeakValueDictionary

import orjson
from redis import Redis, RedisError

from tlink.batching.parsing import Progress, no_progress
from tlink.classifier.classifier import Classifier
from tlink.classifier.files import SOURCES
from tlink.classifier.metrics import REFITS, TRAINING_SECONDS, CountedClassifier
from tlink.classifier.model import Model, check_new_model_name
from tlink.classifier.presets import preset_for
from tlink.classifier.sources import pack_sources, sources_of, successor_of
from tlink.classifier.store import ModelStore, no_such_model, same_or_taken
from tlink.document import Document
from tlink.protocols.classifier import BUNDLED, ModelInfo, TrainingOptions
from tlink.protocols.corrections import LEARNT, DateLearner
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, PreconditionError, TlinkError
from tlink.runtime.stopping import while_wanted

LEASE_SECONDS = 0.25
"""How long a replica may go on without asking which model is active."""

_OUTAGE_SECONDS = 2.0
_KEPT_LOADED = 8
_log = logging.getLogger(__name__)


class Registry:
    """The in-process `ModelRegistry`. Threads may share one. `parser` is called on first need."""

    def __init__(
        self,
        redis: Redis,
        parser: Callable[[], DocumentParser],
        cache: Redis | None = None,
        dates: DateLearner | None = None,
    ) -> None:
        self._dates = dates
        self._store, self._parser, self._cache = ModelStore(redis), parser, cache
        self._loaded = lru_cache(_KEPT_LOADED)(self._load)
        self._loading: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard, self._asking = threading.Lock(), threading.Lock()
        self._active, self._active_until = "", 0.0

    def classifier(self, name: str | None = None) -> Classifier:
        identifier = self._identify(name) if name else self._active_id()
        with self._guard:
            lock = self._loading.setdefault(identifier, threading.Lock())
        with lock:  # calls for one model wait for one load, and calls for others do not wait
            return self._loaded(identifier)

    def describe(self, name: str | None = None) -> ModelInfo:
        info = self.classifier(name).info
        return replace(info, active=info.id == self._active_id())

    def models(self) -> list[ModelInfo]:
        bundled = replace(self._bundled.info, documents=(), sentences=())
        active = self._store.active() or bundled.id
        infos = [bundled, *(entry.info for entry in self._store.entries())]
        return [replace(info, active=info.id == active) for info in infos]

    def train(
        self, name: str, documents: Iterable[Document], options: TrainingOptions
    ) -> ModelInfo:
        return self.train_and_count(name, documents, options)[0]

    def train_and_count(
        self,
        name: str,
        documents: Iterable[Document],
        options: TrainingOptions,
        progress: Progress = no_progress,
    ) -> tuple[ModelInfo, dict[str, int]]:
        """The model, and the links that it could not learn from."""
        from tlink.classifier.training import train

        options, documents = self.pinned(name, options), list(documents)
        recipe = sha256(orjson.dumps(asdict(options)) + pack_sources(documents)).hexdigest()
        if entry := self._store.entry(name):
            return same_or_taken(entry, recipe), {}
        base = self._model(options.base) if options.base else None
        with TRAINING_SECONDS.time():
            trained = train(
                documents,
                self._parser(),
                options,
                name=name,
                base=base,
                dates=self._dates,
                cache=self._cache,
                progress=progress,
            )
        progress("storing", 1.0)
        return self._store.add(trained.model.info, trained.model.export(), recipe), trained.skipped

    def pinned(self, name: str, options: TrainingOptions) -> TrainingOptions:
        """Checks a request to train, and names its base by id."""
        check_new_model_name(name)
        preset_for(options)
        return replace(options, base=options.base and self._identify(options.base))

    def activate(self, name: str) -> ModelInfo:
        info = self.classifier(_required(name)).info  # what cannot serve is never made active
        self._store.activate(None if info.id == self._bundled.info.id else info.id)
        time.sleep(LEASE_SECONDS)  # by then every replica has to ask again
        return replace(info, active=True)

    def export(self, name: str) -> bytes:
        return self._model(self._identify(name) if name else self._active_id()).export()

    def add(self, name: str, exported: bytes) -> ModelInfo:
        check_new_model_name(name)
        model = Model.from_export(exported, "the upload").renamed(name)
        # Each part is read now, which raises if it is unsound, rather than when it is first used.
        for part in (None, *model.parts.keys() & LEARNT):
            sources_of(model, part)
        if SOURCES not in model.files and self._is_outdated(model):
            successor_of(model)  # refuses what could never serve
        if model.is_current or not model.needs_refitting(self._parser().model):
            _ = Classifier(model), model.examples
            if model.corrections.concern_the_parser:
                self._parser().adapted(model.corrections).parse([Document(name, "")])
        return self._store.add(model.info, model.export(), model.info.id)

    def delete(self, name: str) -> None:
        identifier = self._identify(_required(name))
        if identifier == self._bundled.info.id:
            raise PreconditionError("the bundled model cannot be deleted")
        self._store.delete(identifier)

    @cached_property
    def _bundled(self) -> Model:
        return Model.load()

    def _identify(self, name: str) -> str:
        # A job that waited through an upgrade names the bundled model of the release before.
        if name.partition("@")[0] == BUNDLED:
            return self._bundled.info.id
        if "@" in name:
            return name
        if entry := self._store.entry(name):
            return entry.info.id
        raise no_such_model(name)

    def _active_id(self) -> str:
        """While Redis does not answer, the model that was last active serves on."""
        if time.monotonic() < self._active_until:
            return self._active
        if self._asking.acquire(timeout=_OUTAGE_SECONDS if self._active else -1):
            try:
                if (asked := time.monotonic()) >= self._active_until:
                    self._active = self._store.active() or self._bundled.info.id
                    self._active_until = asked + LEASE_SECONDS
            except RedisError:
                if not self._active:
                    raise
                self._active_until = time.monotonic() + _OUTAGE_SECONDS
            finally:
                self._asking.release()
        else:
            self._active_until = time.monotonic() + _OUTAGE_SECONDS
        return self._active

    def _model(self, identifier: str) -> Model:
        if identifier == self._bundled.info.id:
            return self._bundled
        return Model.from_export(self._store.content(identifier), identifier)

    def _load(self, identifier: str) -> Classifier:
        stored = self._model(identifier)
        if stored is self._bundled or not self._is_outdated(stored):
            return CountedClassifier(stored)
        return CountedClassifier(self._refitted(identifier, stored), stored)

    def _is_outdated(self, model: Model) -> bool:
        return model.needs_refitting(self._parser().model, self._dates)

    def _refitted(self, identifier: str, stored: Model) -> Model:
        if content := self._store.refitted(identifier):
            with suppress(TlinkError):  # a later release's cannot be read
                if not self._is_outdated(model := Model.from_export(content, identifier)):
                    return model
        from tlink.classifier.training import refit

        _log.info("refitting a model of another parser or release", extra={"model": identifier})
        with while_wanted(lambda: True):  # or callers with short deadlines would never see the end
            model = refit(stored, self._parser(), self._cache, self._dates)
        REFITS.inc()
        self._store.keep_refitted(identifier, model.export())
        return model


def _required(name: str) -> str:
    if not name:
        raise InputError("a model's name is required")
    return name
