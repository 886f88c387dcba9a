"""Readers run in other processes: on every core, stoppable at once, and free to crash.

The processes are started afresh and never import the caller's main module, so any thread of any
program may use them.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import IO, cast

from somviewer.corpus import limits
from somviewer.corpus.file import File, Reader, read_with
from somviewer.corpus.findings import Finding
from somviewer.documents import Skipped
from somviewer.errors import Cancelled
from somviewer.util.parallel import runner, thread_count

_MOST_PROCESSES = 8
_TURN = threading.Lock()
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as module; module.serve()"


class Subprocesses:
    """Each thread of a pool feeds one process, which starts when it is first needed."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(thread_count(), _MOST_PROCESSES), "somviewer-read")
        self._processes: dict[int, _Process] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, reader: Reader, file: File) -> Future[list[Finding]]:
        if cluster := runner().executor:
            return cluster.submit(_read_in_turn, reader, replace(file, content=file.data()))
        return self._threads.submit(self._read, reader, file)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.close()

    def _read(self, reader: Reader, file: File) -> list[Finding]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise Cancelled
            if thread not in self._processes:
                self._processes[thread] = _Process()
        try:
            return self._processes[thread].read(reader, file)
        except (EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                self._processes.pop(thread).close()
            return [Skipped(file.name, "reading it crashed, or took too much time or memory")]


class _Process:
    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._jobs = cast(IO[bytes], self._child.stdin)
        self._results = cast(IO[bytes], self._child.stdout)

    def read(self, reader: Reader, file: File) -> list[Finding]:
        _send((reader, file), self._jobs)
        return cast(list[Finding], pickle.load(self._results))

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill()
        self._child.wait()
        self._results.close()
        with suppress(OSError):  # a job may be half sent
            self._jobs.close()


def _read_in_turn(reader: Reader, file: File) -> list[Finding]:
    """On a cluster's worker, whose threads would otherwise share PDFium."""
    with _TURN:
        return list(read_with(reader, file))


def serve() -> None:
    """Answer jobs until the parent closes the pipe."""
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the results
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_MEMORY, limits.WORKER_MEMORY))
    jobs = os.fdopen(0, "rb")
    while jobs.peek(1):
        reader, file = pickle.load(jobs)
        _allow_more_time()
        if file.form.ocr:  # which reports after each page
            file = replace(file, report=_allow_more_time)
        findings = list(read_with(reader, file))
        faulthandler.cancel_dump_traceback_later()
        _send(findings, results)


def _allow_more_time(_: float = 0) -> None:
    faulthandler.dump_traceback_later(limits.WORKER_SECONDS, exit=True, file=2)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
