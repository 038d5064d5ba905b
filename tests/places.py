"""Where tests find things."""

import subprocess
import sys
from pathlib import Path

import pytest

from sim.files.config import Config

PROJECT = Path(__file__).parent.parent
# Real statistics and the independent checks are kept beside the project, as they are not ours to publish.
SHARED = PROJECT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared folder")
SAMPLE = PROJECT / "tests" / "sample_league"
COMMAND = [sys.executable, "-m", "sim"]


def hockeysim(*args, **options):
    """Runs the command as a user would."""
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", timeout=300, **options)


def slow(*cases):
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def read_variants(config=None, settings=None):
    return Config(config, {"settings": settings}, "results/compare").variants()


def column(page, table, heading):
    """The cells of a page's table, which goes by its id."""
    headings = page.locator(f"#{table} thead th").all_text_contents()
    cells = page.locator(f"#{table} tbody tr > :nth-child({headings.index(heading) + 1})")
    return [text.strip() for text in cells.all_text_contents()]
