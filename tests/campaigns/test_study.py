"""A study's one link, from a participant's arrival to the file of who to pay."""

import json
import re
from urllib.parse import urljoin

import pytest

from tests.campaigns.people import articles, careful, careless, rows_of, start
from tlink.crowd.tasks.pages import make_app
from tlink.protocols.campaigns import Plan
from tlink.protocols.studies import Study
from tlink.protocols.tasks import OwnerAction
from tlink.runtime.errors import InputError


@pytest.fixture
def web(tasks):
    return make_app(tasks).test_client()


def take_part(tasks, web, address, choose=careful):
    """Gives the last page."""
    own = urljoin(address, web.post(address).headers["Location"])
    place = own.split("/")[-2:]
    while item := tasks.desk.turn(*place).item:
        web.post(own, data={"ticket": item.id, "answer": list(choose(item.text))})
    return web.get(own).text


def test_from_the_link_to_the_payments(campaigns, command, tasks, web, tmp_path):
    campaigns.create("news", Plan(budget="9usd", rounds=1), articles(14))
    opened = command("study", "news", "--people=2", "--items=15", "--code=C0DE", "--format=json")
    link = json.loads(opened.stdout)["link"]
    ann, bo, cy = (link.replace("{{%PROLIFIC_PID%}}", name) for name in ("ann", "bo", "cy"))
    assert "C0DE" not in web.get(cy).text  # and looking takes no place
    assert "submissions/complete?cc=C0DE" in take_part(tasks, web, ann)
    assert "C0DE" in take_part(tasks, web, ann)
    assert re.search("(?s)set aside.*C0DE", take_part(tasks, web, bo, careless))
    assert (web.post(cy).status_code, "study is full" in web.post(cy).text) == (409, True)

    command("payments", "news", "--out", tmp_path / "pay.csv")
    first, second = rows_of((tmp_path / "pay.csv").read_bytes().removeprefix(b"\xef\xbb\xbf"))
    assert (first["participant"], first["amount"], first["answers"]) == ("ann", "0.60", "15")
    assert (second["participant"], second["standing"]) == ("bo", "stopped")
    raised = command("study", "news", "--people=99", "--items=15")
    assert ("as before" in raised.stdout, "too few for everyone" in raised.stderr) == (True, True)
    assert "C0DE" in take_part(tasks, web, cy)
    command("study", "news", "--close")
    assert web.post(ann).status_code == 404


@pytest.mark.parametrize("query", ["", "?id=", "?id={{%25PID%25}}", "?id==1+1", "?other=a"])
def test_nobody_joins_without_an_id(tasks, web, query):
    start(tasks, 1)
    link = tasks.set_study("t", Study(5, 5, "C", "id"))
    assert [web.get(link + query).status_code, web.post(link + query).status_code] == [400, 400]
    assert tasks.status("t").workers == ()


def test_nobody_joins_where_there_is_no_work_or_once_revoked(tasks, web):
    start(tasks, 1, judgments=1)
    link = tasks.set_study("t", Study(5, 5, "C", "id"))
    take_part(tasks, web, link + "?id=a")
    assert "no items left" in web.post(link + "?id=b").text
    tasks.review("t", OwnerAction.REVOKE, "study:a")
    assert "withdrawn" in web.post(link + "?id=a").text
    assert link.rpartition("/")[2].encode() not in b"".join(tasks.dump("t"))


def test_a_return_address_is_a_web_address():
    with pytest.raises(InputError, match="https"):
        Study(1, 1, "C", return_url="javascript:alert(1)")
