"""Keeping users' text as text in a workbook."""

import re
from typing import Any


def put(cell: Any, value: Any) -> None:
    if isinstance(value, str):
        value = re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", value) or None  # XML cannot hold these
    cell.value = value
    if isinstance(value, str):
        # openpyxl takes "=..." for a formula and "#N/A" for an error. The prefix keeps it text when it is edited.
        cell.data_type, cell.quotePrefix = "s", value.startswith(tuple("=+-@#"))
