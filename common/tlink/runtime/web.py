"""Serves a WSGI application from a thread."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

MAX_CONNECTIONS = 500
_MAX_HEADER_BYTES = 64 << 10


@contextmanager
def serving_app(
    app: WSGIApplication,
    host: str,
    port: int,
    refusal: Callable[[str], Exception],
    *,
    threads: int,
    max_bytes: int,
) -> Iterator[int]:
    """Gives the port. Requests that have begun are finished before it stops.

    If it cannot listen, it raises what `refusal` makes of the address and the cause.
    """
    sockets: dict[int, Any] = {}
    try:
        server: Any = create_server(
            app,
            sockets,
            host="127.0.0.1" if host == "localhost" else host,
            port=port,
            ident="tlink",
            threads=threads,
            connection_limit=MAX_CONNECTIONS,
            max_request_body_size=max_bytes,
            max_request_header_size=_MAX_HEADER_BYTES,
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        wasyncore.close_all(sockets)
        name = f"[{host}]" if ":" in host else host
        raise refusal(f"{name}:{port} ({error})") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    thread = threading.Thread(target=server.run, name="pages", daemon=True)
    thread.start()
    try:
        yield int(server.effective_port)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join(5)
