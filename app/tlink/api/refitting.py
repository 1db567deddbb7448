"""Refits a user's model after an upgrade, and keeps the result in the cache, not in their files."""

import logging
from contextlib import closing

from tlink.archive.cache import Cache, default_cache_path
from tlink.classifier.files import MANIFEST
from tlink.classifier.model import Model
from tlink.document import Document
from tlink.protocols.corrections import DateLearner
from tlink.protocols.parser import DocumentParser

log = logging.getLogger(__name__)


def refitted_once(stored: Model, parser: DocumentParser, dates: DateLearner) -> Model:
    """The model as this release would make it. Where there is no cache, each run makes it anew."""

    def refit() -> bytes:
        from tlink.classifier import training

        log.warning(
            "%s was made by another release of tlink, and is being refitted.", stored.source
        )
        return training.refit(stored, parser, dates=dates).export()

    if (path := default_cache_path()) is None:
        return Model.from_export(refit(), stored.source)
    (probe,) = parser.parse([Document("probe", "")])  # it names the engine and the tagger
    # The cache forgets what came from a file that is gone. It finds a .zip in this name too.
    file = f"{stored.source}/{MANIFEST}"
    with closing(Cache(path)) as cache:
        content = cache.model([stored.info.id, probe.models], file, refit)
    return Model.from_export(content, stored.source)
