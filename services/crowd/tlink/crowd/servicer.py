"""`CrowdService`, put together from its parts."""

from collections.abc import Callable

from tlink.crowd.audit.servicer import AuditRpcs
from tlink.crowd.score_servicer import ScoreRpcs
from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.servicer import TaskRpcs
from tlink.protocols.audit import CorpusAuditor
from tlink.v1 import crowd_pb2  # noqa: F401 - describes the service, which its stubs alone do not
from tlink.v1.crowd_pb2_grpc import CrowdServiceServicer


class CrowdServicer(ScoreRpcs, AuditRpcs, TaskRpcs, CrowdServiceServicer):
    """Serves scoring, audits and tasks."""

    def __init__(self, tasks: Tasks, auditor: Callable[[], CorpusAuditor]) -> None:
        self.tasks, self.auditor = tasks, auditor
