"""The model, tagger and exported campaign that each release saved open, and go on working."""

from pathlib import Path

import pytest

from tests.campaigns import people
from tlink import api
from tlink.client.tasks import TaskClient
from tlink.protocols.campaigns import Stage

RELEASES = ["0.1.0"]

pytestmark = pytest.mark.filterwarnings("ignore::tlink.api.TlinkWarning")


@pytest.fixture(params=RELEASES)
def saved(request):
    return Path(__file__).with_name("stored") / request.param


def test_the_model_predicts_what_it_learned_and_keeps_its_labels(saved):
    document = api.Annotator(model=saved / "mills").annotate("Mill 99 closed after 1950.")
    assert document.models["classifier"].startswith("mills@")
    assert [link.relation for link in document.links] == ["AFTER"]
    assert api.train(base=saved / "mills").info.labels == {"BEFORE": 10, "OVERLAP": 10, "AFTER": 10}


def test_the_tagger_finds_what_it_learned(saved):
    (parsed,) = api.parse(api.text("Mill 99 closed after 1950."), tagger=saved / "tagger")
    assert [each.text for each in (*parsed.document.events, *parsed.document.times)] == [
        "closed",
        "1950",
    ]


def test_the_campaign_keeps_its_judgments_and_can_be_finished(saved, serve):
    connection = serve(*api.SERVICES)
    status = api.import_campaign(saved / "news.zip", server=connection.address)
    with api.Campaign("news", server=connection.address) as campaign:
        assert [judgment.worker for judgment in campaign.judgments()] == ["ann", "ann"]
        annotator = people.Annotator(TaskClient(connection), "ann", "news")
        while status.stage is not Stage.FINISHED:
            assert annotator.work()
            status = campaign.advance()
    assert status.rounds[-1].labels


def test_a_model_with_corrections_finds_what_it_learned_and_keeps_its_labels():
    saved = Path(__file__).with_name("stored") / "ward-model.zip"
    document = api.Annotator(model=saved).annotate("A tremor appeared during shift 7, at go-live.")
    assert [time.text for time in document.times] == ["shift 7", "go-live"]
    assert api.train(base=saved).info.parts == {
        "time_words": 1,
        "events": 60,
        "times": 20,
        "dates": 1,
    }
