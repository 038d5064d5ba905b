"""What the user is told about how files were read."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Notes:
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def say(self, sentence: str) -> None:
        if sentence not in self.summary:
            self.summary.append(sentence)

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)


def listed(names: Iterable[str], most: int = 6) -> str:
    """Such as "A, B and C", or "A, B and 12 more"."""
    every = list(dict.fromkeys(names))
    if len(every) > most:
        every = [*every[: most - 1], f"{len(every) - most + 1} more"]
    return f"{', '.join(every[:-1])} and {every[-1]}" if len(every) > 1 else "".join(every)
