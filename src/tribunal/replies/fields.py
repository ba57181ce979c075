"""Split a plain reply into its labelled fields, under whatever Markdown a model put around them."""

import re
from dataclasses import dataclass

from tribunal.errors import MalformedReply
from tribunal.replies.cleaning import clean

_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})\w*\s*")
_BULLET = re.compile(r"(?m)^ {0,3}(?:[-*•]|\d{1,2}[.)]) +")


@dataclass(frozen=True)
class Field:
    label: str
    lines: list[str]
    ids: tuple[str, ...] = ()
    """The numbers after its label, as in `CONCEDE C1 and C2`."""

    @property
    def value(self) -> str:
        return "\n".join(self.lines).strip()

    @property
    def paragraph(self) -> str:
        """Up to the first blank line, fence or heading."""
        return re.split(r"\n\s*(?:\n|#|```|---)", self.value)[0].strip()


class Fields(list[Field]):
    """The first has no label, and holds what came before any."""

    def values(self, label: str) -> list[str]:
        return [field.value for field in self if field.label == label]

    def one(self, label: str) -> str:
        if len(values := self.values(label)) != 1:
            raise MalformedReply(f"it has {len(values) or 'no'} {label} lines, and needs one")
        return values[0]

    def items(self, label: str) -> list[str]:
        """One for each time the label is used, or for each bullet under it."""
        return [item.strip() for value in self.values(label) for item in _BULLET.split(value)]

    def followed(self, by: str) -> list[tuple[Field, str]]:
        """Each other field, with the values labelled `by` that come straight after it."""
        groups: list[tuple[Field, list[str]]] = []
        for field in self[1:]:
            if field.label != by:
                groups.append((field, []))
            elif groups:
                groups[-1][1].append(field.value)
        return [(field, "\n".join(values)) for field, values in groups]

    def blocks(self, labels: set[str]) -> list[dict[str, Field]]:
        """A label that comes again starts the next block, so the order within one is free."""
        grouped: list[dict[str, Field]] = []
        for field in (field for field in self if field.label in labels):
            if not grouped or field.label in grouped[-1]:
                grouped.append({})
            grouped[-1][field.label] = field
        return grouped


@dataclass(frozen=True)
class Form:
    """How a protocol's labels may be written. To allow more would change how stored answers are read."""

    before: str
    after: str
    """Patterns for what may stand around a label. A group in `after` holds the ids."""
    end: str
    """The last line, which shows that nothing was cut off."""
    end_line: str

    def read(self, raw: str, labels: str, text: str = "", text_ends: tuple[str, ...] = ()) -> Fields:
        """The field named `text` is a document: only a label in capitals, or one of `text_ends`, ends it."""
        lines = clean(raw).split("\n")
        ends = [at for at, line in enumerate(lines) if re.fullmatch(self.end_line, line)]
        if not ends:
            raise MalformedReply(f'it is not in the form, or was cut off: its last line must be "{self.end}"')
        if re.search(r"[^\W_]", "".join(lines[ends[-1] + 1 :])):
            raise MalformedReply(f'it goes on after "{self.end}"')
        label = re.compile(f"(?i){self.before}((?a:{labels})){self.after}")
        found, fenced = Fields([Field("", [])]), False
        for line in lines[: ends[-1]]:
            in_text = bool(text) and found[-1].label == text
            fenced = in_text and fenced != bool(_FENCE.fullmatch(line))
            start = None if fenced else label.match(line)
            if start and (not in_text or start[1].isupper() or start[1].upper() in text_ends):
                found.append(Field(start[1].upper(), [line[start.end() :]], tuple(re.findall(r"\d+", start[2]))))
            elif in_text or not re.fullmatch(self.end_line, line):
                found[-1].lines.append(line)
        return found
