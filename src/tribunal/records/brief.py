"""The brief: what is asked, and about which files."""

import re
from typing import Literal

from tribunal.records.value import Value

Kind = Literal["approval", "choice", "open"]


class Option(Value, frozen=True):
    label: str
    text: str


class OwnerCheck(Value, frozen=True):
    name: str
    command: str
    may_fail: bool = False

    @property
    def path(self) -> str:
        """Where seats find its output."""
        return f"checks/{self.name}.txt"


class Brief(Value, frozen=True, omit_defaults=False):
    text: str
    """What seats are sent: the source without its comments."""
    title: str
    questions: tuple[str, ...]
    kind: Kind
    artifacts: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    hypotheses: bool = False
    checks: tuple[OwnerCheck, ...] = ()
    lenses: tuple[str, ...] = ()
    tie_break: str = ""
    max_claims: int = 6
    max_words: int = 800
    warnings: tuple[str, ...] = ()


def pick(options: tuple[Option, ...], words: str) -> str | None:
    """The label of the one option that the words name: `B`, `Option B (Redis)`, or the option's own text."""
    said = _bare(words)
    exact = [option.label for option in options if said in (option.label.casefold(), _bare(option.text))]
    if len(exact) == 1:
        return exact[0]
    # A label must be set off by punctuation, or "a queue" would pick A and "A or B" would pick either.
    if lead := re.match(r"(?:(?:option|hypothesis) )?\(?(\w+)(?:$|[).:,;]| ?[(–—]| -)", said):
        for option in options:
            if option.label.casefold() == lead[1]:
                return option.label
    partial = [option.label for option in options if said and f" {said} " in f" {_bare(option.text)} "]
    return partial[0] if len(partial) == 1 else None


def _bare(words: str) -> str:
    return " ".join(re.sub(r"[*`\"“”]", "", words).split()).rstrip(".").casefold()


class Amendment(Value, frozen=True, tag="amendment"):
    number: int
    date: str
    text: str
    names: tuple[str, ...] = ()

    @property
    def section(self) -> str:
        """As it is appended to the brief."""
        disputed = f"\nIn dispute: {', '.join(self.names)}\n" if self.names else ""
        return f"\n\n## Amendment {self.number} ({self.date})\n\nBy the owner: {self.text}\n{disputed}"
