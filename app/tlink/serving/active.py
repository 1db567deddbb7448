"""Serves selection."""

from functools import partial
from typing import Any

import grpc

from tlink.active.servicer import ActiveServicer
from tlink.active.tasks import selection_job
from tlink.jobs.kinds import JobKind
from tlink.serving.batch import link_items, model_id
from tlink.serving.host import Host
from tlink.v1.active_pb2_grpc import add_ActiveServiceServicer_to_server


def register(server: grpc.Server, host: Host) -> None:
    from tlink.serving.campaigns import start_campaigns

    add_ActiveServiceServicer_to_server(ActiveServicer(host.jobs, start_campaigns(host)), server)


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [selection_job(partial(model_id, host), partial(link_items, host))]
