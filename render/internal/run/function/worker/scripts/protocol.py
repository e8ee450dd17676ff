"""What the runners send back: faults, and the syntax trees that package code describes."""

from __future__ import annotations

from typing import Any

Node = dict[str, Any]
Position = tuple[int, int, int]
"""The first line, the column from 1, and the last line."""


class Fault(Exception):
    """Why a program gave no result. The kinds are those of worker.Fault."""

    def __init__(self, kind: str, message: str, places: list[dict[str, Any]] | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.places = places or []


def node(op: str, at: Position, *args: Node, **fields: Any) -> Node:
    return {"op": op, "line": at[0], "column": at[1], "end": at[2], "args": args, **fields}


def literal(at: Position, value: object) -> Node:
    return node("literal", at, value=value)


def index(at: Position, subject: Node, *keys: str) -> Node:
    for key in keys:
        subject = node("index", at, subject, literal(at, key))
    return subject


def update(at: Position, name: str, value: Node) -> Node:
    """An assignment to a part of a variable."""
    return node("assign", at, node("either", at, node("name", at, text=name), value), text=name)
