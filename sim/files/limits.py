"""How large a file may be. Each limit is checked before the work that it bounds."""

from pathlib import Path

from sim.model.errors import InputError

MAX_FILE_BYTES, MAX_TOML_BYTES = 100_000_000, 1_000_000
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # as in a spreadsheet
MAX_AREA = 20_000_000  # rows times columns
MAX_CELLS = 1_000_000  # in a workbook, a web page or JSON, which are far slower to read than CSV
MAX_TABLES = 2000
MAX_KEY_PARTS = 50


def too_big(path: Path | str, most: int = MAX_FILE_BYTES) -> InputError:
    return InputError(f"{path} is over the limit of {most // 1_000_000} MB for such a file")


def too_deep(path: Path | str) -> InputError:
    return InputError(f"{path} is nested too deeply to be read; save the table in it as CSV or xlsx")


def check_count(path: Path | str, count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(f"{path} is over the limit of {most:,} {things}; save only the part that is needed")


def check_size(path: Path | str, rows: int, columns: int, area: int) -> None:
    check_count(path, rows, MAX_ROWS, "rows")
    check_count(path, columns, MAX_COLUMNS, "columns")
    check_count(path, area, MAX_AREA, "cells, blank ones included")
