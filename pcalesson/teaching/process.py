"""One worker process, watched from outside, where its code cannot switch the limits off."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pcalesson.teaching.limits import Limits
from pcalesson.teaching.sandbox import Launch

_GLANCE_SECONDS = 0.1
_MAX_REPORT_BYTES = 100_000


class Cancelled(Exception):
    """The instructor has interrupted the run."""


class Worker:
    """A running `worker`. Leaving the ``with`` block ends it and all that it started."""

    def __init__(
        self,
        launch: Launch,
        home: Path,
        job: dict[str, Any],
        limits: Limits,
        cancel: threading.Event,
    ) -> None:
        self._home, self._limits, self._cancel = home, limits, cancel
        self._reports: queue.Queue[dict[str, Any]] = queue.Queue()
        self._glanced = time.monotonic()
        # Its own process group: Ctrl-C must not reach it and be recorded as the student's crash.
        with tempfile.TemporaryFile() as job_file:
            job_file.write(json.dumps(job).encode())
            job_file.seek(0)
            self._process = subprocess.Popen(
                launch.command,
                env=launch.environment,
                cwd=home,
                stdin=job_file,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        self.last_words = ""
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *error: object) -> None:
        for member in self._family():
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":  # and those whose parent has gone
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def next_report(self, deadline: float) -> dict[str, Any]:
        """Return the next report, or ``{"fatal": cause}`` when there will be none."""
        while True:
            if self._cancel.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                return {"fatal": "time"}
            if time.monotonic() - self._glanced > _GLANCE_SECONDS:
                if limit := self._limit_passed():
                    return {"fatal": limit}
                self._glanced = time.monotonic()
            with suppress(queue.Empty):
                return self._reports.get(timeout=_GLANCE_SECONDS)

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            while line := stream.readline(_MAX_REPORT_BYTES):
                try:
                    self._reports.put(dict(json.loads(line)))
                except ValueError, TypeError, RecursionError:
                    self.last_words = (self.last_words + line.decode(errors="replace"))[-2000:]
        self._reports.put({"fatal": "crash"})

    def _family(self) -> list[psutil.Process]:
        try:
            root = psutil.Process(self._process.pid)
            return [root, *root.children(recursive=True)]
        except psutil.Error:
            return []

    def _limit_passed(self) -> str:
        family = self._family()
        if len(family) > self._limits.processes:
            return "processes"
        memory = disk = 0
        for member in family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
        if memory > self._limits.memory_mb * 2**20:
            return "memory"
        # This folder fills only when unconfined: a sandbox has its own, of a fixed size.
        with suppress(OSError):
            disk = sum(path.lstat().st_size for path in self._home.rglob("*"))
        return "disk" if disk > self._limits.disk_mb * 2**20 else ""
