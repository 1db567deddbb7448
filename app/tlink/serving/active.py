"""Serves selection."""

from functools import partial
from typing import Any

import grpc

from tlink.active.servicer import ActiveServicer
from tlink.active.tasks import selection_job
from tlink.runtime.jobs.kinds import JobKind
from tlink.serving.batch import link_items
from tlink.serving.host import Host
from tlink.v1.active_pb2_grpc import add_ActiveServiceServicer_to_server


def register(server: grpc.Server, host: Host) -> None:
    from tlink.serving.campaigns import start_campaigns

    add_ActiveServiceServicer_to_server(ActiveServicer(host.jobs, start_campaigns(host)), server)


def job_kinds(host: Host) -> list[JobKind[Any]]:
    def model_id(name: str | None) -> str:
        from tlink.serving.classifier import registry

        return registry(host).classifier(name).info.id

    return [selection_job(model_id, partial(link_items, host))]
