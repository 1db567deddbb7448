"""What happens around every call: tokens, load shedding, errors, metrics and the log."""

import logging
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
import redis
from google.protobuf.message import DecodeError, Message

from tlink.runtime.access import caller
from tlink.runtime.contracts import permission_for
from tlink.runtime.errors import InputError, LimitError, TlinkError
from tlink.runtime.load import Load, waiting
from tlink.runtime.logs import REQUEST_ID_HEADER, request_id
from tlink.runtime.metrics import MethodMetrics
from tlink.runtime.statuses import (
    RETRY_HEADER,
    BusyError,
    DeadlineError,
)
from tlink.runtime.stopping import StoppedError, while_wanted
from tlink.runtime.stores import store_error
from tlink.runtime.tokens import Tokens

MAX_LISTED = 100_000
"""Of the messages in one list. An empty one takes two bytes to send, and hundreds to hold."""

_HEALTH = "/grpc.health.v1.Health/"
_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_MAX_DETAIL_BYTES = 1_500  # a longer status could pass a client's limit on headers

log = logging.getLogger(__name__)


class Interceptor(grpc.ServerInterceptor):
    def __init__(self, tokens: Tokens, max_calls: int) -> None:
        self._tokens, self._load = tokens, Load(max_calls)
        self._handlers: dict[str, Any] = {}

    def intercept_service(
        self, continuation: Callable[[Any], Any], handler_call_details: grpc.HandlerCallDetails
    ) -> Any:
        path = handler_call_details.method
        if path not in self._handlers:
            handler = continuation(handler_call_details)
            if handler is None or path.startswith(_HEALTH):
                return handler
            self._handlers[path] = _Method(path, handler, self._tokens, self._load).handler()
        return self._handlers[path]


class _Method:
    """Wraps one method.

    To gRPC it takes a stream of bytes, whatever its contract says. That way a refused call's
    request is never read, and a garbled one is the caller's error rather than an INTERNAL one.
    """

    def __init__(self, path: str, inner: Any, tokens: Tokens, load: Load) -> None:
        self._path, self._inner, self._tokens, self._load = path, inner, tokens, load
        self._behaviour = (
            inner.unary_unary or inner.unary_stream or inner.stream_unary or inner.stream_stream
        )
        self._metrics = MethodMetrics(path, inner.request_streaming, inner.response_streaming)
        self._permission = permission_for(path)

    def handler(self) -> Any:
        serialize = self._inner.response_serializer
        if self._inner.response_streaming:
            return grpc.stream_stream_rpc_method_handler(self._many, None, serialize)
        return grpc.stream_unary_rpc_method_handler(self._one, None, serialize)

    def _one(self, payloads: Iterator[bytes], context: grpc.ServicerContext) -> Any:
        with self._call(context):
            response = self._behaviour(self._argument(payloads, context), context)
            self._metrics.sent.inc()
            return response

    def _many(self, payloads: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Any]:
        with self._call(context):
            for response in self._behaviour(self._argument(payloads, context), context):
                self._check_token(context)
                self._metrics.sent.inc()
                with self._load.waiting(context):
                    yield response

    def _argument(self, payloads: Iterator[bytes], context: grpc.ServicerContext) -> Any:
        if self._inner.request_streaming:
            return self._requests(payloads, context)
        if (payload := self._next(payloads, context)) is None:
            raise InputError("the call has no request")
        return self._request(payload, context)

    def _requests(self, payloads: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Any]:
        while (payload := self._next(payloads, context)) is not None:
            self._check_token(context)
            yield self._request(payload, context)
        # A broken stream ends just as a whole one does, and the cancellation arrives a moment
        # later. Reading once more waits for it, so that half an upload is never taken for all.
        next(payloads, None)
        if not context.is_active():
            raise StoppedError("the caller has gone")

    def _next(self, payloads: Iterator[bytes], context: grpc.ServicerContext) -> bytes | None:
        with self._load.waiting(context):
            return next(payloads, None)

    def _request(self, payload: bytes, context: grpc.ServicerContext) -> Any:
        self._metrics.received.inc()
        self._load.hold(context, len(payload))
        try:
            request = self._inner.request_deserializer(payload)
        except DecodeError:
            raise InputError(f"the request is not a valid message for {self._path}") from None
        if len(payload) > 2 * MAX_LISTED:
            _check_lists(request)
        return request

    @contextmanager
    def _call(self, context: grpc.ServicerContext) -> Iterator[None]:
        start, status = time.perf_counter(), "CANCELLED"
        headers = _headers(context)
        identifier = str(headers.get(REQUEST_ID_HEADER, ""))
        if not _REQUEST_ID.fullmatch(identifier):
            identifier = f"{random.getrandbits(64):016x}"
        request_id.set(identifier)  # gRPC runs each call in a context of its own
        context.set_trailing_metadata(((REQUEST_ID_HEADER, identifier),))
        self._metrics.started.inc()
        try:
            caller.set(known := self._tokens.identify(str(headers.get("authorization", ""))))
            known.require(self._permission)
            self._load.admit(context)
            waiting.set(partial(self._load.waiting, context))
            with while_wanted(context.is_active):
                yield
            status = "OK" if context.is_active() else _gone(context).status
        except Exception as exception:  # noqa: BLE001 - `_explain` logs the unexpected
            error = _explain(exception, context)
            status = error.status
            if isinstance(error, BusyError):
                context.set_trailing_metadata(
                    ((REQUEST_ID_HEADER, identifier), (RETRY_HEADER, "100"))
                )
            details = str(error).encode(errors="replace")[:_MAX_DETAIL_BYTES]
            context.abort(grpc.StatusCode[status], details.decode(errors="ignore"))
        finally:
            self._load.release(context)
            seconds = time.perf_counter() - start
            self._metrics.ended(status, seconds)
            log.info(
                "call", extra={"method": self._path, "code": status, "seconds": round(seconds, 5)}
            )

    def _check_token(self, context: grpc.ServicerContext) -> None:
        """A stream must not outlast its token."""
        self._tokens.identify(str(_headers(context).get("authorization", "")))


def _headers(context: grpc.ServicerContext) -> dict[str, str | bytes]:
    return {key: value for key, value in context.invocation_metadata()}  # noqa: C416


def _check_lists(request: Message) -> None:
    for field, value in request.ListFields():
        if field.is_repeated and field.message_type and len(value) > MAX_LISTED:
            raise LimitError(f"one request may have at most {MAX_LISTED:,} {field.name}")


class _InternalError(TlinkError):
    status = "INTERNAL"


def _gone(context: grpc.ServicerContext) -> TlinkError:
    if context.time_remaining() < 0.05:  # the caller's clock may have run out first
        return DeadlineError("the deadline passed")
    return StoppedError("the call was cancelled")


def _explain(error: Exception, context: grpc.ServicerContext) -> TlinkError:
    if isinstance(error, StoppedError | grpc.RpcError) and not context.is_active():
        return _gone(context)
    if isinstance(error, TlinkError):
        return error
    if isinstance(error, redis.RedisError) and (known := store_error(error)):
        return known
    if isinstance(error, MemoryError):
        return BusyError("the server is out of memory: try again, or send less at a time")
    log.error("a call met a bug", exc_info=error)
    return _InternalError(f"this is a bug in tlink: see the server's log for {request_id.get()}")
