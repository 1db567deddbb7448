"""The gRPC server, with health checks and reflection."""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from tlink.runtime.contracts import all_services
from tlink.runtime.errors import InputError, PreconditionError
from tlink.runtime.interceptor import Interceptor
from tlink.runtime.load import MAX_IDLE
from tlink.runtime.settings import Settings
from tlink.runtime.statuses import MAX_REQUEST_BYTES
from tlink.runtime.tokens import Tokens

_SPARE_THREADS = 8  # for health checks and refusals, when every call's place is taken
_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    ("grpc.keepalive_time_ms", 60_000),  # frees the places of callers that vanished
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
)


def check_exposure(settings: Settings) -> None:
    """Refuses to listen beyond this machine without the administrator's token."""
    try:
        is_loopback = ipaddress.ip_address(settings.host).is_loopback
    except ValueError:
        is_loopback = settings.host == "localhost"
    if not (is_loopback or settings.admin_token):
        raise PreconditionError(
            f"listening on {settings.host} opens the server to other machines: "
            "set TLINK_ADMIN_TOKEN first, and give clients TLINK_TOKEN or named tokens"
        )


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def claim_port(settings: Settings) -> int:
    """The port for several processes to share, once it is sure that no other server has it.

    gRPC cannot tell, since sharing would work with another server's processes too.
    """
    try:
        family, kind, *_, place = socket.getaddrinfo(
            settings.host, settings.port, type=socket.SOCK_STREAM
        )[0]
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(place)
            return int(probe.getsockname()[1])
    except OSError:
        raise _port_taken(settings) from None


@contextmanager
def serving(
    settings: Settings,
    register: Callable[[grpc.Server], None],
    tokens: Tokens | None = None,
    *,
    is_well: Callable[[], bool] = lambda: True,
    shared: bool = False,
) -> Iterator[int]:
    """Serves what `register` adds, and gives the port. On leaving, calls in progress drain.

    The server's health is what `is_well` says. A `shared` port must come from `claim_port`.
    """
    check_exposure(settings)
    every_service = [service.full_name for service in all_services()]
    names = [health.SERVICE_NAME, reflection.SERVICE_NAME]
    pool = ThreadPoolExecutor(settings.max_calls + MAX_IDLE + _SPARE_THREADS, "call")
    interceptor = Interceptor(tokens or Tokens(settings), settings.max_calls)
    server = grpc.server(
        pool, interceptors=[interceptor], options=[*_OPTIONS, ("grpc.so_reuseport", int(shared))]
    )
    port = _bind(server, settings)
    register(_Recording(server, names))  # type: ignore[arg-type]

    checks = health.HealthServicer()
    for name in names:
        checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    # Behind a gateway, one service answers reflection for all.
    reflection.enable_server_reflection(
        {*names, *every_service} if settings.gateway else names, server
    )
    server.start()
    over = threading.Event()
    threading.Thread(target=_report_health, args=[checks, is_well, over], daemon=True).start()
    try:
        yield port
    finally:
        over.set()
        checks.enter_graceful_shutdown()
        server.stop(settings.drain_seconds).wait()
        pool.shutdown(wait=False, cancel_futures=True)


def _report_health(checks: Any, is_well: Callable[[], bool], over: threading.Event) -> None:
    """In a thread, so that a check is answered at once even if the store hangs."""
    states = health_pb2.HealthCheckResponse
    while not over.is_set():
        checks.set("", states.SERVING if is_well() else states.NOT_SERVING)
        over.wait(0.5)


class _Recording:
    """Stands in for the server while services are added, since it cannot list them itself."""

    def __init__(self, server: Any, names: list[str]) -> None:
        self._server, self._names = server, names

    def add_generic_rpc_handlers(self, handlers: Iterable[Any]) -> None:
        self._server.add_generic_rpc_handlers(handlers)

    def add_registered_method_handlers(self, name: str, handlers: dict[str, Any]) -> None:
        self._names.append(name)
        self._server.add_registered_method_handlers(name, handlers)


def _bind(server: grpc.Server, settings: Settings) -> int:
    place = address(settings.host, settings.port)
    try:
        if not (settings.tls_cert and settings.tls_key):
            return server.add_insecure_port(place)
        # gRPC would report a bad pair only as a failure to bind.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key)
        pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
        return server.add_secure_port(place, grpc.ssl_server_credentials([pair]))
    except ssl.SSLError:
        raise InputError(
            f"{settings.tls_cert} and {settings.tls_key} are not a PEM certificate and its key"
        ) from None
    except RuntimeError:
        raise _port_taken(settings) from None


def _port_taken(settings: Settings) -> PreconditionError:
    return PreconditionError(
        f"cannot listen on {address(settings.host, settings.port)}: if another program has the "
        "port, choose one with `port`"
    )
