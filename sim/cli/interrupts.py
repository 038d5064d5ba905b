"""Stopping a long command at once, and saying how to go on."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sim.cli.terminal import complain
from sim.model.errors import RunError

INTERRUPTED = 130


def command_line(*arguments: str) -> str:
    """A command that can be pasted into this system's shell."""
    words = ["hockeysim", *arguments]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def resume_command() -> str:
    return command_line(*(word for word in sys.argv[1:] if word not in ("--overwrite", "--resume")), "--resume")


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except RunError as error:
        raise RunError(f"{error.text}. To go on:\n  {resume_command()}") from None
    except KeyboardInterrupt:
        complain(f"Stopped. The finished seasons are kept. To go on:\n  {resume_command()}")
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # an ordinary exit would wait for a thread that may be compiling
