"""Joins campaigns to the crowd, the parser and the classifier, wherever those run."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from tlink.batching.batches import batches, isolated
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.tasks import TaskClient
from tlink.document import Document, Failure
from tlink.pipeline import Pipeline
from tlink.protocols.crowd import Crowd
from tlink.runtime.errors import PreconditionError
from tlink.serving.classifier import registry
from tlink.serving.host import Host

if TYPE_CHECKING:
    from tlink.active.campaigns.service import Campaigns
    from tlink.active.campaigns.stored_pool import Annotate


def start_campaigns(host: Host) -> "Campaigns":
    from tlink.active.campaigns.metrics import campaign_metrics

    campaigns = _own_campaigns(host)
    host.watch(lambda: campaign_metrics(campaigns))
    return campaigns


def campaigns_of(host: Host) -> "Campaigns | CampaignClient":
    """The campaigns, as another service reaches them."""
    connection = host.remote("active")
    return CampaignClient(connection) if connection else _own_campaigns(host)


def check_unneeded(host: Host, model: str) -> None:
    """Refuses a model that a campaign could not go on without."""
    name = model.partition("@")[0]
    if names := campaigns_of(host).needing(name) if name else []:
        raise PreconditionError(
            f"the campaign {names[0]} needs {model} for its next round: finish or delete it first"
        )


def annotator(host: Host) -> "Annotate":
    """The whole pipeline, with the stored model that each call names."""
    if connection := host.remote("classifier"):
        return ClassifierClient(connection).annotate_all

    def annotate(
        documents: Iterable[Document | Failure], model: str
    ) -> Iterator[Document | Failure]:
        from tlink.chronology.stage import place_events

        pipeline = Pipeline(host.parser, registry(host).classifier(model), place_events)
        for batch in batches(documents):
            yield from isolated(pipeline.annotate, batch)

    return annotate


@cache
def _own_campaigns(host: Host) -> "Campaigns":
    from tlink.active.campaigns.pools import Pools
    from tlink.active.campaigns.service import Campaigns

    return Campaigns(host.redis, _crowd(host), Pools(host.parser, registry(host), annotator(host)))


def _crowd(host: Host) -> Crowd:
    if connection := host.remote("crowd"):
        return TaskClient(connection)
    from tlink.serving.tasks import tasks_of

    return tasks_of(host)
