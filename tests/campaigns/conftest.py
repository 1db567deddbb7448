"""A server with campaigns, and its clients."""

from itertools import cycle

import pytest

from tlink.client.campaigns import CampaignClient
from tlink.client.tasks import TaskClient
from tlink.document import Document, Link, Relation
from tlink.document.pairs import pairs_of
from tlink.protocols.classifier import TrainingOptions
from tlink.serving.classifier import registry


@pytest.fixture
def connection(serve, host, parser):
    host._parser = parser
    return serve("crowd", "active", "classifier")


@pytest.fixture
def campaigns(connection):
    return CampaignClient(connection)


@pytest.fixture
def crowd(connection):
    return TaskClient(connection)


@pytest.fixture
def command(tlink, connection):
    """Runs `tlink campaign ...`, which must end with this exit code."""

    def run(*arguments, code=0):
        result = tlink("campaign", *arguments, "--server", connection.address)
        assert result.exit_code == code, result.stderr
        return result

    return run


@pytest.fixture
def small_model(connection, host, parser):
    """The name of a stored model, with settings of its own, that is quick to train on from."""
    text = "He left on Monday after he won. She came on Friday before he ate."
    (learned,) = parser.parse([Document("d", text)])
    relations = cycle([Relation.OVERLAP, Relation.BEFORE])
    learned.links = [Link(*each.ids, next(relations)) for each in pairs_of(learned)]
    registry(host).train("mine", [learned], TrainingOptions(tree_kernel="sst", cost=3))
    return "mine"
