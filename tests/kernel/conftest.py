import pytest

pytest.register_assert_rewrite("tests.kernel.referee", "tests.kernel.tabletop")
