"""The parts that JSON schemas are built from, for seats that can be held to one."""

from typing import Any

Schema = dict[str, Any]
STRING: Schema = {"type": "string"}


def cites(files: list[str], most: int) -> Schema | None:
    """Quotations of those files, if there are any. A few are named, so that a seat cannot invent a path."""
    path = one_of(files) if len(files) <= 50 else STRING
    return array_of(object_of(path=path, line={"type": "integer"}, quote=STRING), 0, most) if files else None


def object_of(**properties: Schema | None) -> Schema:
    """Every key required and no other allowed, as strict endpoints demand."""
    kept = {name: schema for name, schema in properties.items() if schema is not None}
    return {"type": "object", "properties": kept, "required": list(kept), "additionalProperties": False}


def array_of(items: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def one_of(values: list[str]) -> Schema:
    return {"type": "string", "enum": values}
