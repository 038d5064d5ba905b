"""Where tests find things."""

from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
# Real statistics and the independent checks are kept beside the project, as they are not ours to publish.
SHARED = PROJECT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared folder")
