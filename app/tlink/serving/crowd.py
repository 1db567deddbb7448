"""Serves the crowd."""

from typing import Any

import grpc

from tlink.crowd.score_job import SCORE_JOB
from tlink.jobs.kinds import JobKind
from tlink.serving.host import Host


def register(server: grpc.Server, host: Host) -> None:
    from tlink.crowd.audit.auditor import Auditor
    from tlink.crowd.servicer import CrowdServicer
    from tlink.serving.campaigns import campaigns_of
    from tlink.serving.tasks import start_tasks
    from tlink.v1.crowd_pb2_grpc import add_CrowdServiceServicer_to_server

    tasks = start_tasks(host, lambda: campaigns_of(host))
    servicer = CrowdServicer(tasks, lambda: Auditor(host.parser))
    add_CrowdServiceServicer_to_server(servicer, server)


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [SCORE_JOB]
