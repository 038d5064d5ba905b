"""The process that compiles. Our compiler changes numba and LLVM for good, so it never runs in the user's own.

There is one at a time. It is started when it is needed, and ended soon after. It also ends by itself as soon as its
input is closed, which the system does however its parent dies.
"""

import atexit
import gc
import os
import pickle
import pkgutil
import queue
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.model.errors import InputError, RunError

IDLE_SECONDS = 3  # it takes a second or two to start, so it waits a little for another rule file
SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")  # it sees none of numba's others
# Ctrl-C reaches every process of a terminal, and it is for the parent to say what that means.
PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as child; child.serve()"
PACKAGE = Path(__file__).absolute().parents[2]


def numba_settings() -> dict[str, str]:
    return {name: os.environ[name] for name in SETTINGS if name in os.environ}


class Child:
    def __init__(self) -> None:
        self.interruptions = 0
        self._process: Any = None
        self._settings: dict[str, str] = {}
        self._asking = threading.Lock()
        self._idle = threading.Timer(0, bool)

    def ask(self, task: str, *given: Any, since: int) -> Any:
        """What the function that `task` names returns there. `since` is `interruptions` as the caller began to wait."""
        request = pickle.dumps((task, given))
        with self._asking:
            self._idle.cancel()
            try:
                answer = self._exchange(request, since)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                status = self._end()
                cause = error if status is None else f"its process ended with status {status}"
                raise RunError(f"the game could not be compiled: {cause}") from None
            self._idle = threading.Timer(IDLE_SECONDS, self._end_if_idle)
            self._idle.daemon = True
            self._idle.start()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def interrupt(self) -> None:
        """Ends the compile that is under way, and those that wait for it."""
        self.interruptions += 1
        if process := self._process:
            process.kill()
            process.wait()

    def disown(self) -> None:
        """In a fork, whose copy of the pipe would keep the child alive."""
        if self._process:
            self._process.stdin.raw.close()
        vars(self).update(vars(Child()))

    def _exchange(self, request: bytes, since: int) -> Any:
        if self._process and (self._process.poll() is not None or self._settings != numba_settings()):
            self._end()
        if not self._process:
            self._process, self._settings = _start(), numba_settings()
        if since != self.interruptions:
            self._process.kill()
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _end_if_idle(self) -> None:
        with self._asking:
            if self._idle is threading.current_thread():
                self._end()

    def _end(self) -> int | None:
        process, self._process = self._process, None
        if not process:
            return None
        with suppress(OSError), process:  # which closes its pipes, and waits for it
            process.kill()
        return process.returncode


def _start() -> subprocess.Popen[bytes]:
    # Not the working folder: a league that came from someone else may have Python files in it.
    folders = [path for path in map(Path.absolute, map(Path, sys.path)) if path == PACKAGE.parent or path != Path.cwd()]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join(map(str, [*folders, PACKAGE.parent]))
    environment["OPENBLAS_NUM_THREADS"] = "1"  # it has no use for them, and they spin as they start
    return subprocess.Popen(
        [sys.executable, "-P", *["-O"] * sys.flags.optimize, "-c", PROGRAM],  # or its bytecode would differ
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=PACKAGE,  # numba reads settings from a file in its working folder
        env=environment | numba_settings(),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def serve() -> None:
    """The child's side."""
    # The pipes are moved, or a print would go into one, and on Windows loading numpy would wait for the other.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(incoming))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    sys.modules["scipy.linalg"] = None  # type: ignore[assignment]  # numba would take a third of a second to load it
    gc.set_threshold(500_000, 1000)  # a compile keeps millions of objects, and searching them for garbage slows it
    with suppress(OSError):  # the parent has gone
        while True:
            pickle.dump(_answer(requests.get()), outgoing)
            outgoing.flush()
    os._exit(0)


def _answer(request: bytes) -> Any:
    try:
        task, given = pickle.loads(request)
        return pkgutil.resolve_name(task)(*given)
    except (InputError, RunError) as error:
        return type(error)(error.text)
    except Exception:
        return RuntimeError(f"the compiler failed:\n{traceback.format_exc()}")


child = Child()
atexit.register(child.interrupt)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=child.disown)
