"""Writing a file where the user says, without losing one that is already there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.model.errors import InputError


def check_free(path: Path, is_ours: Callable[[Path], bool], overwrite: bool) -> None:
    """An earlier copy of the same thing may be replaced. Anything else needs --overwrite."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to be written; choose another --out")
    if path.exists() and not overwrite and not is_ours(path):
        raise InputError(
            f"{path} is already there, and is not an earlier copy of this; choose another --out, or add --overwrite"
        )


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(
            f"cannot write in {folder} ({error.strerror}); close the file if it is open, or choose another --out"
        ) from None


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.tmp")  # pyarrow and Dask both skip such a name


def write_whole(path: Path, content: bytes) -> None:
    draft = draft_of(path)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
