"""Serves the crowd's tasks: the store that the servicer uses, and the annotation page."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from tlink.crowd.tasks.controls import Controls
from tlink.crowd.tasks.metrics import task_metrics
from tlink.crowd.tasks.pages import MAX_FORM_BYTES, make_app
from tlink.crowd.tasks.service import Tasks
from tlink.protocols.campaigns import CampaignRounds
from tlink.runtime.errors import PreconditionError
from tlink.runtime.server import address
from tlink.serving.host import Host

MAX_PAGE_CONNECTIONS = 500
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


@contextmanager
def serving_pages(
    tasks: Tasks, name: str, port: int, controls: Controls | None = None
) -> Iterator[int]:
    """Gives the port. Requests that have begun are finished before it stops."""
    sockets: dict[int, Any] = {}
    try:
        server: Any = create_server(
            make_app(tasks, controls),
            sockets,
            host="127.0.0.1" if name == "localhost" else name,
            port=port,
            ident="tlink",
            threads=1,  # a task takes one answer at a time, so more would only contend
            connection_limit=MAX_PAGE_CONNECTIONS,
            max_request_body_size=MAX_FORM_BYTES,
            max_request_header_size=MAX_FORM_BYTES,
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        wasyncore.close_all(sockets)
        raise PreconditionError(
            f"cannot serve the annotation page on {address(name, port)} ({error}): "
            "choose another port with `http_port`"
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    thread = threading.Thread(target=server.run, name="pages", daemon=True)
    thread.start()
    try:
        yield int(server.effective_port)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join(5)
