"""Makes the four kinds of gRPC call, and makes one again that a busy server turned away."""

import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import grpc

from tlink.runtime.errors import TlinkError
from tlink.runtime.statuses import BusyError
from tlink.runtime.stopping import checkpoint

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_KEPT_BYTES = 8 * 2**20  # a call that has sent more than this was not turned away at the door


class Calls:
    """What a generated stub sees of a connection. gRPC's own interceptors cost more a call."""

    def __init__(
        self,
        channel: grpc.Channel,
        options: Callable[[dict[str, Any]], dict[str, Any]],
        explain: Callable[[Any], TlinkError],
        patience: float,
    ) -> None:
        self._channel, self._options, self._explain = channel, options, explain
        self._patience = patience

    def unary_unary(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._plain, self._channel.unary_unary(*method, **how))

    def unary_stream(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._download, self._channel.unary_stream(*method, **how))

    def stream_unary(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._upload, self._channel.stream_unary(*method, **how))

    def stream_stream(self, *method: Any, **how: Any) -> Callable[..., Any]:
        return partial(self._exchange, self._channel.stream_stream(*method, **how))

    def _plain(self, method: Any, request: Any, **given: Any) -> Any:
        tries = _Tries(self._options(given), self._patience)
        while True:
            try:
                return method(request, **tries.options)
            except grpc.RpcError as error:
                tries.pause_or_raise(self._explain(error))

    def _download(self, method: Any, request: Any, **given: Any) -> Iterator[Any]:
        tries, is_answered = _Tries(self._options(given), self._patience), False
        while True:
            call = method(request, **tries.options)
            try:
                for response in call:
                    is_answered = True
                    yield response
                return
            except grpc.RpcError as error:
                tries.pause_or_raise(self._explain(error), not is_answered)
            finally:
                call.cancel()

    def _upload(self, method: Any, requests: Iterable[Any], **given: Any) -> Any:
        tries, source = _Tries(self._options(given), self._patience), _Source(requests)
        while True:
            call = source.start(method.future, tries.options)
            try:
                return call.result()
            except (grpc.RpcError, grpc.FutureCancelledError):
                tries.pause_or_raise(source.error or self._explain(call), source.rewind())
            finally:
                call.cancel()

    def _exchange(self, method: Any, requests: Iterable[Any], **given: Any) -> Iterator[Any]:
        tries, source = _Tries(self._options(given), self._patience), _Source(requests)
        is_answered = False
        while True:
            call = source.start(method, tries.options)
            try:
                for response in call:
                    is_answered = True
                    yield response
                return
            except grpc.RpcError as error:
                failure = source.error or self._explain(error)
                tries.pause_or_raise(failure, not is_answered and source.rewind())
            finally:
                call.cancel()


class _Tries:
    """The tries of one call, which share its deadline."""

    def __init__(self, options: dict[str, Any], patience: float) -> None:
        self.options, self._timeout = options, options["timeout"]
        self._patience = min(patience, self._timeout or patience)
        self._start, self._pause = time.monotonic(), _FIRST_PAUSE

    def pause_or_raise(self, error: Exception, can_repeat: bool = True) -> None:
        pause = self._pause * random.uniform(1, 1.5)  # lest all come back at once
        spent = time.monotonic() - self._start + pause
        if not (isinstance(error, BusyError) and can_repeat and spent < self._patience):
            raise error from None
        time.sleep(pause)
        checkpoint()
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        if self._timeout:
            self.options["timeout"] = self._timeout - spent


class _Source:
    """A stream of requests, whose start can be sent again.

    gRPC reads it in a thread of each call's own, and would hide its errors.
    """

    def __init__(self, requests: Iterable[Any]) -> None:
        self._requests = iter(requests)
        self._kept: list[Any] | None = []
        self._size = self._attempt = 0
        self._reading, self._state = threading.Lock(), threading.Lock()
        self.error: Exception | None = None

    def start(self, method: Any, options: dict[str, Any]) -> Any:
        started = threading.Event()

        def read(attempt: int) -> Iterator[Any]:
            place = 0
            while (request := self._request(attempt, place)) is not None:
                yield request
                place += 1
            if self.error:  # or the server would take a part for the whole
                started.wait()
                call.cancel()

        call = method(read(self._attempt), **options)
        started.set()
        return call

    def rewind(self) -> bool:
        """Ends the last call's reading, and says whether another call can have every request."""
        with self._state:
            self._attempt += 1
            return self._kept is not None and not self.error

    def _request(self, attempt: int, place: int) -> Any:
        with self._reading:  # an earlier call's thread may still be waiting for its request
            with self._state:
                if attempt != self._attempt or self.error:
                    return None
                if self._kept and place < len(self._kept):
                    return self._kept[place]
                kept = self._kept = None if self._size > _KEPT_BYTES else self._kept
            try:
                request = next(self._requests, None)
                if kept is not None and request is not None:
                    self._size += request.ByteSize()
                    kept.append(request)
            except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
                self.error = error
                return None
            return request
