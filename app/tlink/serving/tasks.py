"""Serves the crowd's tasks: the store that the servicer uses, and the annotation page."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache

from tlink.crowd.tasks.controls import Controls
from tlink.crowd.tasks.metrics import task_metrics
from tlink.crowd.tasks.pages import MAX_FORM_BYTES, make_app
from tlink.crowd.tasks.service import Tasks
from tlink.protocols.campaigns import CampaignRounds
from tlink.runtime.errors import PreconditionError
from tlink.runtime.server import address
from tlink.runtime.web import serving_app
from tlink.serving.host import Host

_EVERY_ADDRESS = ("0.0.0.0", "::")

log = logging.getLogger(__name__)


@cache
def tasks_of(host: Host) -> Tasks:
    return Tasks(host.redis, host.settings.public_url or "")


def start_tasks(host: Host, campaigns: Callable[[], CampaignRounds]) -> Tasks:
    """Starts the pages, which stop with the host."""
    tasks, name = tasks_of(host), host.settings.host
    controls = Controls(campaigns, host.settings.admin_token)
    port = host.exits.enter_context(serving_pages(tasks, name, host.settings.http_port, controls))
    own_url = f"http://{address('localhost' if name in _EVERY_ADDRESS else name, port)}"
    tasks.public_url = tasks.public_url or own_url
    host.watch(lambda: task_metrics(tasks))
    log.info("annotation page", extra={"url": tasks.public_url})
    return tasks


def serving_pages(
    tasks: Tasks, name: str, port: int, controls: Controls | None = None
) -> AbstractContextManager[int]:
    """Gives the port. One thread serves, since a task takes one answer at a time."""
    app = make_app(tasks, controls)
    return serving_app(app, name, port, _refusal, threads=1, max_bytes=MAX_FORM_BYTES)


def _refusal(cause: str) -> PreconditionError:
    return PreconditionError(
        f"cannot serve the annotation page on {cause}: choose another port with `http_port`"
    )
