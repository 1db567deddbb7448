"""The review page's server: malformed requests, and kill -9 while decisions are being made."""

import json
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import urllib3

from benchmarks.faults import samples
from benchmarks.faults.damage import Damage
from tests.processes import TLINK, Process
from tlink import api

_HTTP = urllib3.PoolManager(retries=False, timeout=120, maxsize=4)
_JSON = {"Content-Type": "application/json"}
_DAY = {"start": "2020-01-01", "end": "2020-01-01"}
_FORMATS = ("html", "cited", "docx", "pdf", "xlsx", "csv", "markdown", "ics", "timelinejs")


class Reviewed:
    """`tlink review` on a few articles, and the decisions that it has confirmed."""

    def __init__(self, folder: Path) -> None:
        (case := folder / "case").mkdir(parents=True)
        for number in range(3):
            (case / f"{number}.txt").write_text(samples.article(number).text, encoding="utf-8")
        self.entries = [entry.id for entry in api.build_timeline(case).entries]
        command = [*TLINK, "review", case, "--review", folder / "review.jsonl", "--no-cache"]
        self.process, self.confirmed = Process(command, folder / "log"), []
        self._await_link()

    def restart(self) -> None:
        self.process.kill()
        self.process.start()
        self._await_link()

    def _await_link(self) -> None:
        self._link = self.process.wait_for("http://127").strip()

    def post(self, path: str, body: bytes) -> int:
        response = _HTTP.request("POST", self._link + path, body=body, headers=_JSON)
        # The page's history lists what was undone, and not the undoing.
        if path == "decide" and response.status == 200 and b'"undo"' not in body:
            self.confirmed.append(response.json()["done"]["id"])
        return response.status

    def faults(self) -> Iterator[str]:
        """How the file differs from what was confirmed, and whether the page still opens."""
        history = Counter(
            e[0] for e in _HTTP.request("GET", f"{self._link}state").json()["history"]
        )
        yield from (f"lost decision {each}" for each in self.confirmed if each not in history)
        yield from (f"doubled decision {each}" for each, times in history.items() if times > 1)
        if (status := _HTTP.request("GET", self._link).status) != 200:
            yield f"the page gives {status}"
        if "Traceback" in (log := self.process.log()):
            yield log


def kill_while_deciding(review: Reviewed, kills: int, seed: int) -> None:
    def decide() -> None:
        for number in count():
            note = {"action": "note", "entry": review.entries[0], "text": f"note {number}"}
            try:
                review.post("decide", json.dumps(note).encode())
            except urllib3.exceptions.HTTPError:
                return

    chance = random.Random(seed)
    for _ in range(kills):
        people = [threading.Thread(target=decide) for _ in range(3)]
        for person in people:
            person.start()
        time.sleep(chance.uniform(0.05, 0.4))
        review.process.kill()
        for person in people:
            person.join()
        review.restart()


def send_malformed_decisions(review: Reviewed, requests: int, seed: int) -> Iterator[str]:
    """Most are sound but for one value. What is accepted must still be readable afterwards."""
    damage = Damage(seed, {})
    choose = damage.chance.choice
    for number in range(requests):
        entry, other = choose(review.entries), choose(review.entries)
        decisions = [
            {"action": choose(("accept", "reject", "star", "unstar")), "entry": entry},
            {"action": choose(("note", "reword")), "entry": entry, "text": "The mill shut"},
            {"action": choose(("merge", "split")), "entry": entry, "other": other},
            {"action": "date", "entry": entry, "when": _DAY, "alone": False},
            {"action": "status", "entry": entry, "status": "denied"},
            {"action": "add", "document": 1, "start": 8, "end": 14, "text": "It opened"},
            {"action": choose(("document-date", "origin")), "when": _DAY, "text": "start"},
            {"action": "undo", "other": choose(review.confirmed or [""])},
        ]
        export = {"format": choose(_FORMATS), "ids": [entry, other], "note": "Two"}
        path, sound = ("export", export) if number % 10 == 9 else ("decide", choose(decisions))
        body = json.dumps(damage.json(sound) if damage.chance.random() < 0.8 else sound).encode()
        body = damage.data(body) if damage.chance.random() < 0.15 else body
        if (status := review.post(path, body)) >= 500:
            yield f"POST {path} {body!r:.500}: {status}"
