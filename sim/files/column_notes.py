"""What the user is told about a table's columns."""

from sim.files.header_words import squeezed
from sim.files.headers import titles_of
from sim.files.notes import Notes, listed
from sim.files.table import Table
from sim.model.errors import shown


def say_columns(table: Table, notes: Notes) -> None:
    """Tells which columns are read, as what, and which are not."""
    titles, keys = titles_of(table.labels), {column: key for key, column in table.columns.items()}
    used = [
        titles[at] if squeezed(titles[at]) == squeezed(key.split()[0]) else f"{titles[at]} ({key.split()[0]})"
        for at, key in sorted(keys.items())
    ]
    unused = [title for at, title in enumerate(titles) if at not in keys and (table.labels[at] or table.sample(at))]
    notes.say(f"Columns used in {table.path.name}: {listed(used, 60)}. Not used: {listed(unused, 60) or 'none'}.")


def warn_not_read(table: Table, column: int, key: str, notes: Notes, why: str = "") -> None:
    title = titles_of(table.labels)[column]
    why = why or f"looks like {key.replace('_', ' ')}"
    notes.warn(
        f"Column {shown(title)} of {table.path.name} {why}, and is not used. "
        f"To read it as {key}, change its header to that, or give make-league --column {shown(f'{title}={key}')}."
    )
