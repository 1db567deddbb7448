"""A channel to a server whose calls carry the token, and raise tlink's errors."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import grpc

from tlink.runtime.errors import InputError, TlinkError, UnavailableError
from tlink.runtime.logs import REQUEST_ID_HEADER, request_id
from tlink.runtime.statuses import ERROR_BY_STATUS, RETRY_HEADER, BusyError

Stub = TypeVar("Stub")

DEFAULT_ADDRESS = "localhost:50051"
_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", 512 * 2**20),  # a parsed book is tens of megabytes
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.keepalive_time_ms", 30_000),
)


class Connection:
    """Threads may share one.

    `token` defaults to TLINK_ADMIN_TOKEN, or else TLINK_TOKEN. TLS is used if `address` starts
    with `https://`, or if `tls_ca` (default: TLINK_TLS_CA) names a certificate to trust.
    `timeout` is each call's deadline in seconds.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls_ca: str | Path | None = None,
        timeout: float | None = None,
    ) -> None:
        self.address, self._timeout = address, timeout
        token = token or os.environ.get("TLINK_ADMIN_TOKEN") or os.environ.get("TLINK_TOKEN")
        if token and not (token.isascii() and token.strip().isprintable()):
            raise InputError("the token has characters in it that no token has")
        self._headers = [("authorization", f"Bearer {token.strip()}")] if token else []
        tls_ca = tls_ca or os.environ.get("TLINK_TLS_CA")
        target = address.removeprefix("https://").removeprefix("http://").rstrip("/")
        if tls_ca or address.startswith("https://"):
            trust = grpc.ssl_channel_credentials(Path(tls_ca).read_bytes() if tls_ca else None)
            self.channel = grpc.secure_channel(target, trust, _OPTIONS)
        else:
            self.channel = grpc.insecure_channel(target, _OPTIONS)

    def stub(self, stub_class: Callable[[grpc.Channel], Stub]) -> Stub:
        return stub_class(_Channel(self))  # type: ignore[arg-type]

    def close(self) -> None:
        self.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call_options(self, options: dict[str, Any]) -> dict[str, Any]:
        headers = self._headers
        if identifier := request_id.get():
            headers = [*headers, (REQUEST_ID_HEADER, identifier)]
        return {"timeout": self._timeout, "metadata": headers, **options}

    def explain(self, error: Any) -> TlinkError:
        status, details = error.code().name, error.details() or ""
        trailers = dict(error.trailing_metadata() or ())
        if RETRY_HEADER in trailers:
            return BusyError(details)
        if status == "UNIMPLEMENTED":
            return TlinkError(f"the server at {self.address} does not run this service")
        # Whatever a tlink server says carries a request id. The rest comes from the way there.
        if REQUEST_ID_HEADER not in trailers and status in ("UNAVAILABLE", "INTERNAL", "UNKNOWN"):
            cause = details.rpartition(": ")[2]
            return UnavailableError(
                f"no tlink server answers at {self.address} ({cause}): is `tlink serve` running?"
            )
        return ERROR_BY_STATUS.get(status, TlinkError)(details)


class _Channel:
    """What a generated stub sees of a connection. gRPC's own interceptors cost more a call."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._channel = connection, connection.channel

    def unary_unary(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._plain, self._channel.unary_unary(*method, **how))

    def unary_stream(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._download, self._channel.unary_stream(*method, **how))

    def stream_unary(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._upload, self._channel.stream_unary(*method, **how))

    def stream_stream(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._exchange, self._channel.stream_stream(*method, **how))

    def _plain(self, method: Any, request: Any, **options: Any) -> Any:
        try:
            return method(request, **self._connection.call_options(options))
        except grpc.RpcError as error:
            raise self._connection.explain(error) from None

    def _download(self, method: Any, request: Any, **options: Any) -> Iterator[Any]:
        call = method(request, **self._connection.call_options(options))
        try:
            yield from call
        except grpc.RpcError as error:
            raise self._connection.explain(error) from None
        finally:
            call.cancel()

    def _upload(self, method: Any, requests: Iterable[Any], **options: Any) -> Any:
        source = _Source(requests)
        call = source.start(method.future, self._connection.call_options(options))
        try:
            return call.result()
        except (grpc.RpcError, grpc.FutureCancelledError):
            raise source.error or self._connection.explain(call) from None
        finally:
            call.cancel()

    def _exchange(self, method: Any, requests: Iterable[Any], **options: Any) -> Iterator[Any]:
        source = _Source(requests)
        call = source.start(method, self._connection.call_options(options))
        try:
            yield from call
        except grpc.RpcError as error:
            raise source.error or self._connection.explain(error) from None
        finally:
            call.cancel()


class _Source:
    """A stream of requests. gRPC reads it in a thread of its own, and would hide its errors."""

    def __init__(self, requests: Iterable[Any]) -> None:
        self._requests = requests
        self._started = threading.Event()
        self.error: Exception | None = None

    def start(self, method: Any, options: dict[str, Any]) -> Any:
        self._call = method(self._read(), **options)
        self._started.set()
        return self._call

    def _read(self) -> Iterator[Any]:
        try:
            yield from self._requests
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            self.error = error
            self._started.wait()
            self._call.cancel()
