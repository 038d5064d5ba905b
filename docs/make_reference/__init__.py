"""Makes the pages of docs/reference from the code. `make reference` writes them, and a test fails if they are stale."""

from pathlib import Path

from docs.make_reference import commands, declarations, python, rule_files

FOLDER = Path(__file__).parents[1] / "reference"
NOTE = "<!-- Made from the code by `make reference`. Change the code, not this page. -->"


def pages() -> dict[str, str]:
    """Each page's text, by its file's name."""
    makers = {
        "commands.md": commands.page,
        "settings.md": declarations.settings_page,
        "metrics.md": declarations.metrics_page,
        "tables.md": declarations.tables_page,
        "headers.md": declarations.headers_page,
        "python.md": python.page,
        "rule-files.md": rule_files.page,
    }
    return {name: "\n\n".join(filter(None, [NOTE, *make()])) + "\n" for name, make in makers.items()}
