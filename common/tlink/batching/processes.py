"""Shares a long stream of documents among processes, whose Python need not take turns.

They only save time. A batch that one of them cannot do is done in this process, so the results and
the errors are the same with them as without. They are not `multiprocessing`'s, which would either
fork a program that has threads or run the caller's script again.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

from msgspec import MsgspecError, msgpack

from tlink.batching.batches import Batch, batches, isolated
from tlink.document import Document, Failure
from tlink.runtime.cores import lanes, on_all_cores
from tlink.runtime.garbage import collection_made_rare, collection_put_off
from tlink.runtime.stopping import StoppedError

Work = Callable[[Sequence[Document]], list[Document]]

BATCHES_A_PROCESS = 6
"""Another process is started after each so many batches, which take longer than its start does."""
_LENGTH_BYTES = 8
_PROBE = Document("probe", "The mill closed on 5 May 2020.")


def each_document_in_processes(
    work: Work, command: Sequence[str], documents: Iterable[Document | Failure]
) -> Iterator[Document | Failure]:
    """As `each_document`. `command` has the arguments with which Python would `serve` the work."""
    crew = _Crew(work, command)
    try:
        shared = crew.growing_with(batches(documents))
        results = on_all_cores(partial(isolated, crew.run), shared, spare_threads=0)
        yield from chain.from_iterable(results)
    finally:
        crew.close()


@collection_made_rare()
def serve(work: Work) -> None:
    """Does the batches that come on standard input, until it is closed."""
    while request := _receive(sys.stdin.buffer):
        try:
            reply = msgpack.encode(work(msgpack.decode(request, type=list[Document])))
        except Exception:  # noqa: BLE001 - the caller does the batch itself, and so meets the error
            reply = b""
        _send(sys.stdout.buffer, reply)


class _Process:
    """One that serves. Ctrl-C does not reach it, and it ends when this one does."""

    def __init__(self, command: Sequence[str]) -> None:
        environment = {
            "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._child: Any = subprocess.Popen(
            [sys.executable, "-P", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
            start_new_session=True,
        )

    def run(self, documents: Sequence[Document]) -> list[Document] | None:
        """None if it failed or has died, or if the documents hold what cannot be sent."""
        try:
            _send(self._child.stdin, msgpack.encode(documents))
            reply = _receive(self._child.stdout)
            with collection_put_off():
                return msgpack.decode(reply, type=list[Document])
        except (MsgspecError, OSError, TypeError, ValueError):
            return None

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            with suppress(BrokenPipeError):
                pipe.close()


class _Crew:
    """The processes of one stream. This one is a member too, and takes what finds the rest busy."""

    def __init__(self, work: Work, command: Sequence[str]) -> None:
        self._work, self._command = work, command
        self._processes: list[_Process] = []
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        self._lock, self._is_closed = Lock(), False

    def growing_with(self, stream: Iterable[Batch]) -> Iterator[Batch]:
        number = 0
        for batch in stream:
            if any(isinstance(entry, Document) for entry in batch):  # failures need no work
                added, remainder = divmod(number := number + 1, BATCHES_A_PROCESS)
                if not remainder and added < lanes():
                    Thread(target=self._add, daemon=True).start()
            yield batch

    def run(self, documents: Sequence[Document]) -> list[Document]:
        try:
            process = self._idle.get_nowait()
        except Empty:
            return self._work(documents)
        results = process.run(documents)
        if self._is_closed:
            raise StoppedError("the results are no longer wanted")
        self._idle.put(process)
        return results or self._work(documents)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in self._processes:
            process.close()

    def _add(self) -> None:
        """A process joins once it has loaded its models, unless their files have changed since."""
        with suppress(OSError):  # there is no room for another process
            with self._lock:
                if self._is_closed:
                    return
                self._processes.append(process := _Process(self._command))
            if (answer := process.run([_PROBE])) and answer == self._work([_PROBE]):
                self._idle.put(process)


def _send(pipe: IO[bytes], content: bytes) -> None:
    pipe.write(len(content).to_bytes(_LENGTH_BYTES) + content)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    """Empty if the other end has gone."""
    return pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES)))
