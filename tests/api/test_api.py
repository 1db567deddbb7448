"""`tlink.api` on objects in memory, beside the commands, and in a notebook."""

import copy
import json
import re
import subprocess
import sys
from pathlib import Path

import lxml.html
import pandas
import pytest

from tests.campaigns import people
from tests.fixtures.classifier import reports
from tlink import api
from tlink.cli.main import cli
from tlink.runtime.errors import InputError, NotFoundError, OptionError

ROOT = Path(__file__).parents[2]
ARTICLE = ROOT / "examples" / "article.txt"
JUDGMENTS = ROOT / "examples" / "crowd" / "judgments.csv"

pytestmark = pytest.mark.filterwarnings("ignore::tlink.api.TlinkWarning")


def shown(result):
    """The text that a notebook shows, which has the words that `print` does."""
    page = lxml.html.fromstring(result._repr_html_())
    assert {each.tag for each in page.iter()} <= {
        "div",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    text = " ".join(page.itertext())
    assert text.split() == repr(result).split()
    return text


def test_the_manual_names_a_function_for_every_command():
    table = (ROOT / "docs/python.md").read_text().partition("## Commands and")[2].partition("##")[0]
    rows = re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", table)
    commands, names = (
        set(re.findall(r"`(\w+)`", " ".join(each))) for each in zip(*rows, strict=True)
    )
    assert commands == set(cli.list_commands(None))
    assert names <= set(api.__all__)


def test_every_name_loads_and_says_what_it_is():
    values = [getattr(api, name) for name in api.__all__]
    assert [each for each in values if callable(each) and not each.__doc__] == []


def test_a_timeline_loads_no_library_that_it_does_not_need():
    code = (
        "import sys; from tlink import api;"
        "api.build_timeline(api.text('It shut in 1994.')).entries;"
        "print(*{'docx', 'typst', 'icalendar', 'openpyxl', 'grpc', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_paths_and_documents_make_the_command_s_timeline(tlink, tmp_path):
    timeline = api.build_timeline(ARTICLE)
    timeline.save(tmp_path / "saved.csv")
    tlink("annotate", ARTICLE, "--out", tmp_path / "written.csv")
    assert (tmp_path / "saved.csv").read_text() == (tmp_path / "written.csv").read_text()

    document = api.text(ARTICLE.read_text(), id=str(ARTICLE))
    before = copy.deepcopy(document)
    assert api.build_timeline([document]).entries == timeline.entries
    assert document == before
    assert api.build_timeline(timeline.documents).entries == timeline.entries
    assert list(timeline.to_frame().id) == [entry.id for entry in timeline.entries]


def test_a_notebook_shows_users_text_as_text():
    memo = api.text("The <b>dam</b> opened in 1994.", id="<img src=x>")
    assert "<img src=x>" in shown(api.build_timeline(memo))
    assert "dam" in shown(api.parse(memo))
    assert "opened" in shown(api.explain(memo))


def test_mistakes_say_what_to_do(tmp_path):
    with pytest.raises(InputError, match=r"api\.text"):
        api.build_timeline("The dam opened in 1994.")
    with pytest.raises(TypeError, match="min_confidnce"):
        api.build_timeline(ARTICLE, min_confidnce=0.5)
    with pytest.raises(TypeError, match="not int"):
        api.build_timeline(7)
    with pytest.warns(api.TlinkWarning, match="missing.txt"):
        timeline = api.build_timeline(ARTICLE, tmp_path / "missing.txt")
    assert len(timeline.failures) == 1
    with pytest.raises(OptionError, match="must end in"):
        timeline.save(tmp_path / "timeline.ppt")


def test_a_model_in_memory_is_trained_scored_and_used(tlink, labelled_file, tmp_path):
    trained = api.train(reports(40), name="mine")
    assert "80 examples" in shown(trained)
    scores = api.evaluate(reports(10, 1), model=trained)
    assert scores.relations.accuracy > 0.8
    assert "coarse accuracy" in shown(scores)

    trained.save(tmp_path / "mine")
    corpus = labelled_file(reports(10, 1))
    printed = tlink("evaluate", corpus, "--model", tmp_path / "mine", "--format", "json").stdout
    assert json.loads(printed) == scores.to_json()
    (document,) = api.build_timeline(api.text("It shut in 1994."), model=trained).documents
    assert document.models["classifier"] == trained.info.id


def test_a_selection_is_not_picked_again():
    first = api.select(people.articles(6), budget=3, strategy="random")
    second = api.select(people.articles(6), budget=3, strategy="random", exclude=first)
    assert len({pick.question.key for each in (first, second) for pick in each.items}) == 6
    assert "Picked: 3." in shown(first)


def test_a_crowd_is_scored_alike_from_a_file_a_frame_and_the_command(tlink):
    scores = api.score_crowd(JUDGMENTS)
    assert (
        json.loads(tlink("crowd", "score", JUDGMENTS, "--format", "json").stdout)
        == scores.to_json()
    )
    assert api.score_crowd(pandas.read_csv(JUDGMENTS)).workers == scores.workers
    assert any(worker.id in shown(scores) for worker in scores.workers)


def test_documents_in_memory_are_audited_and_teach_a_tagger():
    audited = api.audit(reports(5))
    assert audited.to_json()["events"] == 10
    assert "Documents" in shown(audited)
    tagger = api.train_tagger(reports(20))
    assert "Events: 40." in shown(tagger)
    (parsed,) = api.parse(api.text("Bo said she voted in 1950"), tagger=tagger.tagger)
    assert [event.text for event in parsed.document.events] == ["said", "voted"]


def test_jobs_and_stored_models(serve, work, small_model, tmp_path):
    server = serve("classifier").address
    assert api.import_model(small_model, server=server).info.id == small_model.info.id
    assert "40 documents" in shown(api.describe_model("small", server=server))
    assert "small" in shown(api.list_models(server=server))

    memo, out = api.text("It shut in 1994."), tmp_path / "timeline.md"
    batch = api.run_batch(memo, out=out, model="small", wait=False, server=server)
    work()
    assert batch.job.id in shown(api.wait_for_job(batch.job.id, server=server))
    (result,) = api.job_results(batch.job.id, server=server)
    assert result["models"]["classifier"] == small_model.info.id
    assert api.run_batch(memo, out=out, model="small", server=server).job.id == batch.job.id
    assert "| 1994 | It shut |" in out.read_text()

    api.delete_job(batch.job.id, server=server)
    with pytest.raises(NotFoundError):
        api.get_job(batch.job.id, server=server)


def test_a_campaign_on_documents_in_memory(serve):
    server = serve(*api.SERVICES).address
    new = api.create_campaign(
        "news", people.articles(6), budget=10, strategy="random", invite="ann,bo", server=server
    )
    assert new.links["ann"] in shown(new)
    assert "news" in shown(api.list_campaigns(server=server))
    with api.Campaign("news", server=server) as campaign:
        assert campaign.status().to_json()["name"] == "news"
        campaign.delete()
    assert api.list_campaigns(server=server) == []
