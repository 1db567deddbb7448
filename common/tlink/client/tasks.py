"""The client of the crowd service's tasks."""

from collections.abc import Iterable, Iterator, Sequence

from tlink.client.connection import Connection
from tlink.protocols.items import Item
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.studies import Study
from tlink.protocols.tasks import (
    Design,
    GoldStatus,
    ImportReport,
    ItemJudgment,
    ItemResult,
    OwnerAction,
    Platform,
    TaskStatus,
    Turn,
)
from tlink.runtime.parts import batched, in_parts
from tlink.v1 import tasks_pb2 as pb
from tlink.v1.crowd_pb2_grpc import CrowdServiceStub


class TaskClient:
    """A `Crowd`, with what owners and annotators can do. A campaign's task has its name."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(CrowdServiceStub)

    def create(self, task: str, design: Design) -> None:
        self._stub.CreateTask(to_message(pb.CreateTaskRequest, task=task, design=design))

    def add(self, task: str, items: Sequence[Item]) -> int:
        requests = (to_message(pb.AddItemsRequest, task=task, items=p) for p in batched(items, 500))
        return sum(self._stub.AddItems(request).added for request in requests)

    def grant(self, task: str, quota: int | None) -> None:
        self._stub.GrantQuota(
            pb.GrantQuotaRequest(task=task, quota=quota or 0, unlimited=quota is None)
        )

    def seal(self, task: str, *, final: bool) -> None:
        self._stub.SealTask(pb.SealTaskRequest(task=task, final=final))

    def status(self, task: str, *, brief: bool = False) -> TaskStatus:
        response = self._stub.GetTask(pb.GetTaskRequest(task=task, brief=brief))
        return from_message(TaskStatus, response.status)

    def results(self, task: str) -> Iterator[ItemResult]:
        for page in self._stub.ListItemResults(pb.ListItemResultsRequest(task=task)):
            yield from from_message(list[ItemResult], page, "results")

    def judgments(self, task: str) -> Iterator[ItemJudgment]:
        for page in self._stub.ListJudgments(pb.ListJudgmentsRequest(task=task)):
            yield from from_message(list[ItemJudgment], page, "judgments")

    def gold(self, task: str) -> Iterator[GoldStatus]:
        for page in self._stub.ListGold(pb.ListGoldRequest(task=task)):
            yield from from_message(list[GoldStatus], page, "questions")

    def invite(self, task: str, annotators: Iterable[str]) -> dict[str, str]:
        """A link for each, whose last part is their token. It replaces any that they had."""
        names = [name.strip() for name in annotators]
        links = self._stub.Invite(pb.InviteRequest(task=task, annotators=names)).links
        return {name: links[name] for name in names}

    def invite_owner(self, task: str) -> str:
        return self._stub.Invite(pb.InviteRequest(task=task, owner=True)).owner_link

    def set_study(self, task: str, study: Study | None) -> str:
        """Opens a study and gives its link; changes an open one's terms; or, with None, closes."""
        return self._stub.SetStudy(to_message(pb.SetStudyRequest, task=task, study=study)).link

    def enlist(self, task: str, model: str, *, decisive: bool = False) -> str:
        """Makes a language model a worker, and gives its token."""
        request = pb.EnlistModelRequest(task=task, model=model, decisive=decisive)
        return self._stub.EnlistModel(request).token

    def review(
        self, task: str, action: OwnerAction, subject: str, answer: Sequence[str] = ()
    ) -> None:
        self._stub.ReviewTask(
            to_message(
                pb.ReviewTaskRequest, task=task, action=action, subject=subject, answer=answer
            )
        )

    def turn(self, task: str, token: str) -> Turn:
        response = self._stub.NextItem(pb.NextItemRequest(task=task, token=token))
        return from_message(Turn, response.turn)

    def answer(
        self, task: str, token: str, ticket: str, labels: Sequence[str], reason: str = ""
    ) -> Turn:
        request = pb.AnswerItemRequest(
            task=task, token=token, ticket=ticket, answer=labels, reason=reason
        )
        return from_message(Turn, self._stub.AnswerItem(request).turn)

    def skip(self, task: str, token: str, ticket: str) -> Turn:
        """Leaves a model's item to others."""
        request = pb.AnswerItemRequest(task=task, token=token, ticket=ticket, skip=True)
        return from_message(Turn, self._stub.AnswerItem(request).turn)

    def undo(self, task: str, token: str, ticket: str) -> Turn:
        request = pb.UndoAnswerRequest(task=task, token=token, ticket=ticket)
        return from_message(Turn, self._stub.UndoAnswer(request).turn)

    def export_items(self, task: str, platform: Platform) -> dict[str, bytes]:
        parts: dict[str, list[bytes]] = {}
        request = to_message(pb.ExportItemsRequest, task=task, platform=platform)
        for part in self._stub.ExportItems(request):
            parts.setdefault(part.file, []).append(part.content)
        return {name: b"".join(content) for name, content in parts.items()}

    def import_results(self, task: str, name: str, content: bytes) -> ImportReport:
        parts = (
            pb.ImportResultsRequest(task=task, file=name, content=p) for p in in_parts([content])
        )
        return from_message(ImportReport, self._stub.ImportResults(parts))

    def dump(self, task: str) -> Iterator[bytes]:
        return (part.content for part in self._stub.DumpTask(pb.DumpTaskRequest(task=task)))

    def load(self, task: str, history: Iterable[bytes], *, keep_links: bool = True) -> None:
        self._stub.LoadTask(
            pb.LoadTaskRequest(task=task, content=part, drop_links=not keep_links)
            for part in in_parts(history)
        )

    def delete(self, task: str) -> None:
        self._stub.DeleteTask(pb.DeleteTaskRequest(task=task))
