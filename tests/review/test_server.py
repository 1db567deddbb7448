"""`tlink review` as a process, and what its server refuses."""

import json
import signal
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest
import urllib3

from tests.fixtures.review import Desk, dates, lease, marked_up
from tlink import api
from tlink.chronology.review.asking import Urgency, suspicions_after, weight
from tlink.chronology.review.decisions import read_log
from tlink.runtime.errors import PreconditionError

HTTP = urllib3.PoolManager(retries=False, timeout=60)
DATING = {"action": "document-date", "when": {"start": "2020-01-01", "end": "2020-01-01"}}


def test_only_the_secret_link_on_this_machine_is_served(tmp_path):
    review = api.open_review(lease(), review=tmp_path / "r.jsonl")
    with review.serving() as link:
        own = urlsplit(link)
        assert own.hostname == "127.0.0.1"
        assert "Ann Lee" in HTTP.request("GET", link).data.decode()
        for url, headers, body, status in [
            (f"http://{own.netloc}/wrong/decide", {}, DATING, 404),
            (f"http://{own.netloc}/%C3%A9/decide", {}, DATING, 404),
            (f"{link}decide", {"Host": f"other.test:{own.port}"}, DATING, 403),
            (f"{link}decide", {"Origin": "http://other.test"}, DATING, 403),
            (f"{link}decide", {"Origin": "null"}, DATING, 403),
            (f"{link}decide", {"Content-Type": "text/plain"}, DATING, 415),
            (f"{link}decide", {}, {"action": "burn"}, 400),
            (f"{link}decide", {}, DATING | {"when": {"start": "2020-02-30"}}, 400),
            (
                f"{link}decide",
                {},
                DATING | {"when": {"start": "2021-01-01", "end": "2020-01-01"}},
                400,
            ),
            (f"{link}export", {}, {"format": "exe", "ids": []}, 400),
            (f"{link}export", {}, {"format": "csv", "ids": ["gone"]}, 404),
        ]:
            response = HTTP.request("POST", url, json=body, headers=headers)
            assert (response.status, b"Lee" in response.data) == (status, False), (
                url,
                headers,
                body,
            )
        assert not review.path.exists()
        with pytest.raises(PreconditionError, match="choose another"), review.serving(own.port):
            pass


def test_a_kill_loses_nothing_that_was_confirmed(tmp_path):
    (tmp_path / "case").mkdir()
    (tmp_path / "case" / "a.txt").write_text("The dam opened in 1994.")
    command = [sys.executable, "-m", "tlink.cli", "review", "case", "--no-cache"]
    confirmed, enough = [], threading.Semaphore(0)

    def decide(link):
        try:
            while True:
                confirmed.append(
                    HTTP.request("POST", f"{link}decide", json=DATING).json()["done"]["id"]
                )
                enough.release()
        except urllib3.exceptions.HTTPError:
            return

    for ending, status in ((signal.SIGKILL, -9), (signal.SIGTERM, 0)):
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = server.stdout.readline().strip()
                history = json.loads(HTTP.request("GET", f"{link}state").data)["history"]
                assert {each[0] for each in history} >= set(confirmed)
                if ending is signal.SIGKILL:
                    clients = [threading.Thread(target=decide, args=[link]) for _ in range(3)]
                    for client in clients:
                        client.start()
                    assert all(enough.acquire(timeout=60) for _ in range(40))
            finally:
                server.send_signal(ending)
        assert server.returncode == status
        for client in clients:
            client.join()
    kept = read_log((tmp_path / "case.review.jsonl").read_text("utf-8")).decisions
    assert {each.id for each in kept} >= set(confirmed)


def test_the_cited_page_from_the_command(tlink, tmp_path):
    (tmp_path / "a.txt").write_text("The dam opened in 1994.\n\nSecrets are best kept.")
    tlink("annotate", tmp_path / "a.txt", "--out", tmp_path / "share.cited.html")
    page = (tmp_path / "share.cited.html").read_text("utf-8")
    assert ("The dam opened in 1994." in page, "Secrets" in page) == (True, False)
    assert str(tmp_path) not in page


def test_the_doubtful_and_what_others_rest_on_are_asked_first(tmp_path):
    unsure = marked_up("b", "It *sank* in [1990|1990].", "Salvors *came*.", confidence=0.86)
    desk = Desk(
        tmp_path / "r",
        [lease(), unsure, marked_up("c", "Gold *rose* in [1980|1980].", confidence=0.85)],
    )
    urgency = Urgency(desk.documents)

    def order():
        outcome = desk.session.outcome
        suspicions, entries = suspicions_after(outcome), outcome.applied_to(desk.machines)
        entries.sort(key=lambda entry: -urgency.of(entry) * weight(entry, suspicions))
        return [entry.mentions[0].event for entry in entries]

    assert order()[:5] == ["rose", "sank", "came", "signed", "collapsed"]
    desk.do("date", "sank", when=dates("1991"), alone=True)
    assert (order()[0], order()[-1]) == ("came", "sank")
