"""Serves the classifier."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import grpc

from tlink.classifier.tasks import training_job
from tlink.client.classifier import ClassifierClient
from tlink.jobs.kinds import JobKind
from tlink.protocols.classifier import ModelRegistry
from tlink.runtime.errors import InputError, PreconditionError
from tlink.serving.host import Host
from tlink.v1.classifier_pb2_grpc import add_ClassifierServiceServicer_to_server

if TYPE_CHECKING:
    from tlink.classifier.registry import Registry

log = logging.getLogger(__name__)


def register(server: grpc.Server, host: Host, check_unneeded: Callable[[str], None]) -> None:
    from tlink.chronology.happenings.evaluation import score_happenings
    from tlink.chronology.stage import place_events
    from tlink.classifier import cache as _  # noqa: F401 - its metrics then start at zero
    from tlink.classifier.metrics import model_metrics
    from tlink.classifier.servicer import ClassifierServicer

    models = _own_registry(host)
    try:
        models.classifier()  # loaded, and refitted if need be, before the first call
    except (InputError, PreconditionError) as error:  # only a running server can activate another
        log.error("the active model cannot serve", extra={"cause": str(error)})
    add_ClassifierServiceServicer_to_server(
        ClassifierServicer(
            models, host.parser, place_events, host.jobs, check_unneeded, score_happenings
        ),
        server,
    )
    host.watch(lambda: model_metrics(models.models()))


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [training_job(partial(_own_registry, host))]


def registry(host: Host) -> ModelRegistry:
    """The models, as another service reaches them."""
    connection = host.remote("classifier")
    return ClassifierClient(connection) if connection else _own_registry(host)


@cache
def _own_registry(host: Host) -> "Registry":
    from tlink.chronology.stage import Dates
    from tlink.classifier.registry import Registry

    return Registry(host.redis, lambda: host.parser, host.cache, Dates())
