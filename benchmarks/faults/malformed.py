"""Malformed calls to every method in the contracts, malformed jobs, page requests and files."""

import http.client
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from urllib.parse import quote, urlencode, urlsplit

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from benchmarks.faults import samples
from benchmarks.faults.damage import TEXTS, Damage
from benchmarks.faults.files import judgment_files, run_spoiled
from benchmarks.faults.load import Load
from tests.stack import Stack
from tlink.chronology.review.decisions import HEADER
from tlink.client.campaigns import CampaignClient
from tlink.client.parser import ParserClient
from tlink.document.proto import to_proto
from tlink.jobs.documents import document_item
from tlink.protocols.campaigns import Plan
from tlink.protocols.mirror import to_message
from tlink.runtime.contracts import all_services
from tlink.runtime.errors import TlinkError
from tlink.v1 import scores_pb2, tasks_pb2

# Anything else means that the server broke, or went away.
_CLEAN = {
    *("OK", "INVALID_ARGUMENT", "NOT_FOUND", "ALREADY_EXISTS", "FAILED_PRECONDITION"),
    *("RESOURCE_EXHAUSTED", "PERMISSION_DENIED", "UNAUTHENTICATED"),
}
_STORY = "Ann Lee resigned at 14:05 on Friday. Two days later, police said she had left."
_BUG = "bug in tlink"


def send_malformed(stack: Stack, count: int, seed: int) -> tuple[Counter[str], list[str]]:
    """How many inputs of each kind were sent, and what went wrong."""
    sent = Counter(jobs=count // 20, pages=count // 20, files=count // 4)
    sent["calls"] = count - sent.total()
    start_of_log = {process: len(process.log()) for process in stack.all_processes()}
    sender = _Sender(stack, seed)
    faults = [
        *sender.calls(sent["calls"]),
        *sender.jobs(sent["jobs"]),
        *sender.pages(sent["pages"]),
        *run_spoiled(stack.folder / f"files-{seed}", sender.damage, sender.document, sent["files"]),
    ]
    for process, start in start_of_log.items():
        lines = process.log()[start:].splitlines()
        faults += (line for line in lines if '"stack"' in line or "Traceback" in line)
    return sent, faults


def methods() -> Iterator[MethodDescriptor]:
    for service in all_services():
        yield from service.methods


class _Sender:
    """Sets up a model, a campaign and a job of its own, for the malformed calls to name."""

    def __init__(self, stack: Stack, seed: int) -> None:
        self._stack, self._connection = stack, stack.connect(timeout=120)
        self._load = load = Load(stack, items=20)
        load.train()
        (job,) = map(load.jobs.wait, load.model_by_job)
        model, campaign = load.model_by_job[job.id], f"campaign-{secrets.token_hex(4)}"
        pool = [replace(samples.labelled(number), links=[]) for number in range(30)]
        campaigns = CampaignClient(self._connection)
        campaigns.create(campaign, Plan(budget="20", model=model, strategy="random"), pool)
        self._links = [
            load.tasks.invite(campaign, ["ann"])["ann"],
            load.tasks.invite_owner(campaign),
        ]
        (self.document,) = ParserClient(self._connection).parse([samples.labelled(1)], vectors=True)
        # An annotated document goes straight into a timeline, so its statements are input too.
        annotated = load.classifier.annotate(replace(samples.article(0), text=_STORY))
        self._annotated = document_item(annotated)

        token = self._links[0].rpartition("/")[2]
        self._tables = [*judgment_files().values()]
        work = scores_pb2.CrowdWork(
            exports=[{"name": "crowd.csv", "content": self._tables[0]}],
            experts=[{"name": "experts.csv", "content": b"unit,label\nu0,BEFORE\nu1,AFTER\n"}],
        )
        self._names = {"ClassifierService": [model], "ActiveService": [campaign]}
        self._uploads = {
            "ImportModel": [load.classifier.export(model)],
            "ImportCampaign": [campaigns.export(campaign)],
            "LoadTask": [b"".join(load.tasks.dump(campaign))],
        }
        item = to_message(tasks_pb2.AddItemsRequest, items=[samples.item(0)]).items[0]
        self.damage = Damage(
            seed,
            {
                **dict.fromkeys(("id", "job_id"), (job.id, load.submit(), "e1", "t1")),
                **dict.fromkeys(("model", "against", "base"), (model,)),
                **dict.fromkeys(("answer", "labels", "subject"), ("OVERLAP", "BEFORE", "ann")),
                **dict.fromkeys(("file", "corpus"), ("results.csv", "results.json")),
                "CrowdWork": [work],
                "task": [campaign, load.name],
                "token": [token],
                "ticket": [load.tasks.turn(campaign, token).item.id],
                "budget": ["5", "$2"],
                "kind": ["annotate", "select", "train", "score", "timeline"],
                "zone": ["UTC", "Europe/London"],
                "who": ["Mill"],
                "decisions": ["", HEADER],
                "Document": list(map(to_proto, [self.document, annotated, *pool[:3]])),
                item.DESCRIPTOR.name: [item],
            },
        )

    def calls(self, count: int) -> Iterator[str]:
        options = self._connection.call_options({})
        for method in islice(cycle(methods()), count):
            path = f"/{method.containing_service.full_name}/{method.name}"
            length = self.damage.chance.choice((0, 1, 1, 1, 2, 3)) if method.client_streaming else 1
            requests = [self._request(method) for _ in range(length)]
            call = self._connection.channel.stream_stream(path)(iter(requests), **options)
            try:
                has_bug = any(_BUG.encode() in response for response in list(call))
            except grpc.RpcError:
                has_bug = False
            if has_bug or call.code().name not in _CLEAN:
                yield f"{path} {call.code().name} {call.details()}: {requests!r:.1000}"

    def _request(self, method: MethodDescriptor) -> bytes:
        names = [*self._names.get(method.containing_service.name, []) * 3, secrets.token_hex(4)]
        self.damage.known["name"] = names[-1:] if method.client_streaming else names
        self.damage.known["content"] = self._uploads.get(method.name) or self._tables
        message = self.damage.fill(GetMessageClass(method.input_type)())
        if method.name.startswith("Delete"):  # later calls need what was set up
            message.Clear()
            setattr(message, method.input_type.fields[0].name, self.damage.chance.choice(TEXTS))
        payload = message.SerializeToString()
        return self.damage.data(payload) if self.damage.chance.random() < 0.1 else payload

    def jobs(self, count: int) -> Iterator[str]:
        documents = [
            document_item(self.document),
            *(document_item(samples.labelled(n)) for n in range(6)),
        ]
        judgments = [{"unit": "u", "worker": "w", "answer": ["A"], "gold": "A"}] * 2
        shape = {"zone": "UTC", "origins": {"start": "2020-01-01"}, "top": 5, "decisions": HEADER}
        sound = [
            ("annotate", {"model": self._names["ClassifierService"][0]}, documents[:2]),
            ("select", {"budget": 2, "price": 0.04, "seed": 1, "judgments": 3}, documents[:2]),
            ("score", {"labels": ["A"], "method": "majority", "min_judgments": 1}, judgments),
            ("timeline", shape, [*documents[:2], self._annotated]),
            ("train", {"name": "", "preset": "default", "cost": 1}, documents),
        ]
        client, submitted = self._load.jobs, []
        for kind, arguments, items in islice(cycle(sound), count):
            if "name" in arguments:
                arguments = arguments | {"name": secrets.token_hex(4)}
            spoiled = self.damage.json([arguments, items])
            try:
                submitted.append(client.submit(kind, dict(spoiled[0]), list(spoiled[1])).id)
            except TlinkError as error:
                yield from [f"{kind} {spoiled!r:.1000}: {error}"] * (_BUG in str(error))
            except (TypeError, ValueError, LookupError):
                submitted.append(client.submit("annotate", {}, [spoiled]).id)
        for job in map(client.wait, submitted):
            reasons = [job.error] if job.error else [f.reason for f in client.failures(job.id)]
            yield from (f"{job.kind} {job.arguments!r:.300}: {r}" for r in reasons if _BUG in r)

    def pages(self, count: int) -> Iterator[str]:
        chance = self.damage.chance
        fields = ("ticket", "answer", "action", "subject", "undo", "reason", "missed")
        for _ in range(count):
            path = urlsplit(chance.choice(self._links)).path.encode()
            path = quote(self.damage.data(path) if chance.random() < 0.3 else path)
            form = urlencode(
                {field: chance.choice(TEXTS)[:999] for field in chance.sample(fields, 3)}
            )
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            with closing(
                http.client.HTTPConnection(self._stack.addresses["gateway"][0], 8080)
            ) as page:
                page.request(
                    "POST", f"/{path.lstrip('/')}"[:4_000], self.damage.data(form.encode()), headers
                )
                if (status := page.getresponse().status) >= 500:
                    yield f"POST {path:.200} {form:.500}: {status}"
