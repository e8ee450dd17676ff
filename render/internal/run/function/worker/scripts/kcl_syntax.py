"""Turns KCL's syntax tree into the one that package code describes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from protocol import Node, Position, index, literal, node, update

Wrapped = dict[str, Any]
"""A node of KCL's under the key "node", beside its position."""

CONSTANTS = {"True": True, "False": False}
# A type's nodes have the same names as an expression's.
TYPE_FIELDS = ("ty", "ty_list", "return_ty", "key_ty", "value_ty")


def position(wrapped: Wrapped) -> Position:
    return wrapped["line"], wrapped["column"] + 1, wrapped["end_line"]


def names(identifier: Wrapped) -> list[str]:
    return [name["node"] for name in identifier["node"]["names"]]


def children(value: Any) -> Iterator[Wrapped]:
    if isinstance(value, dict) and "node" in value:
        yield value
    elif isinstance(value, dict):
        yield from children([item for key, item in value.items() if key not in TYPE_FIELDS])
    elif isinstance(value, list):
        for item in value:
            yield from children(item)


class Lowering:
    """Lowers one file. The method for a type of node is on_ and its name in lower case."""

    def __init__(self) -> None:
        self.imports: dict[str, str] = {}

    def module(self, module: dict[str, Any]) -> Node:
        return self.block((1, 1, 1), module["body"])

    def block(self, at: Position, statements: list[Wrapped]) -> Node:
        return node("block", at, *map(self.lower, statements))

    def lower(self, wrapped: Wrapped) -> Node:
        inner, at = wrapped["node"], position(wrapped)
        if not isinstance(inner, dict):
            return node("other", at)
        method = getattr(self, "on_" + inner.get("type", "").lower(), self.other)
        lowered: Node = method(at, inner)
        return lowered

    def other(self, at: Position, inner: dict[str, Any]) -> Node:
        return node("other", at, *map(self.lower, children(inner)))

    def on_import(self, at: Position, inner: dict[str, Any]) -> Node:
        self.imports[inner["name"]] = inner["rawpath"].rpartition(".")[2]
        return node("other", at)

    def on_stringlit(self, at: Position, inner: dict[str, Any]) -> Node:
        return literal(at, inner["value"])

    def on_numberlit(self, at: Position, inner: dict[str, Any]) -> Node:
        return literal(at, inner["value"]["value"])

    def on_nameconstantlit(self, at: Position, inner: dict[str, Any]) -> Node:
        return literal(at, CONSTANTS.get(inner["value"]))

    def on_paren(self, _: Position, inner: dict[str, Any]) -> Node:
        return self.lower(inner["expr"])

    def on_expr(self, at: Position, inner: dict[str, Any]) -> Node:
        return self.block(at, inner["exprs"])

    def on_identifier(self, at: Position, inner: dict[str, Any]) -> Node:
        first, *rest = (name["node"] for name in inner["names"])
        if first in self.imports and rest:
            first = self.imports[first] + "." + rest.pop(0)
        return index(at, node("name", at, text=first), *rest)

    def on_selector(self, at: Position, inner: dict[str, Any]) -> Node:
        return index(at, self.lower(inner["value"]), *names(inner["attr"]))

    def on_subscript(self, at: Position, inner: dict[str, Any]) -> Node:
        if not inner["index"]:
            return self.other(at, inner)
        return node("index", at, self.lower(inner["value"]), self.lower(inner["index"]))

    def on_call(self, at: Position, inner: dict[str, Any]) -> Node:
        callee = self.lower(inner["func"])
        args = [self.lower(arg) for arg in inner["args"]]
        for keyword in inner["keywords"]:
            key = literal(at, names(keyword["node"]["arg"])[0])
            args.append(node("entry", position(keyword), key, self.lower(keyword["node"]["value"])))
        if callee.get("text") != "option" or not args:
            return node("call", at, callee, *args)
        option = args[0].get("value")
        if option == "params":
            return node("request", at)
        # The function's environment is the cluster's to decide, as its credentials are.
        if option in ("env", "PATH"):
            return index(at, node("request", at), "credentials")
        return node("other", at, node("request", at))

    def on_binary(self, at: Position, inner: dict[str, Any]) -> Node:
        if inner["op"] == "As":
            return self.lower(inner["left"])
        op = "either" if inner["op"] in ("Or", "And", "BitOr") else "other"
        return node(op, at, self.lower(inner["left"]), self.lower(inner["right"]))

    def on_unary(self, at: Position, inner: dict[str, Any]) -> Node:
        return node("equal" if inner["op"] == "Not" else "other", at, self.lower(inner["operand"]))

    def on_compare(self, at: Position, inner: dict[str, Any]) -> Node:
        operands = map(self.lower, [inner["left"], *inner["comparators"]])
        if inner["ops"] in (["In"], ["NotIn"]):
            return node("in", at, *operands)
        return node("equal" if inner["ops"][0] in ("Eq", "NotEq", "Is", "IsNot") else "order", at, *operands)

    def on_list(self, at: Position, inner: dict[str, Any]) -> Node:
        return node("list", at, *map(self.lower, inner["elts"]))

    def on_starred(self, _: Position, inner: dict[str, Any]) -> Node:
        return self.lower(inner["value"])

    def on_config(self, at: Position, inner: dict[str, Any]) -> Node:
        return node("object", at, *(self.entry(position(item), item["node"]) for item in inner["items"]))

    def entry(self, at: Position, entry: dict[str, Any]) -> Node:
        key, value = entry["key"], self.lower(entry["value"])
        if not key:
            return value
        if key["node"]["type"] != "Identifier":
            return node("entry", at, self.lower(key), value)
        first, *rest = names(key)
        for name in reversed(rest):
            value = node("object", at, node("entry", at, literal(at, name), value))
        return node("entry", at, literal(at, first), value)

    def on_schema(self, at: Position, inner: dict[str, Any]) -> Node:
        if "config" not in inner:
            return self.definition(at, inner)
        return {**self.lower(inner["config"]), "text": names(inner["name"])[-1], "line": at[0], "column": at[1]}

    def definition(self, at: Position, inner: dict[str, Any]) -> Node:
        """A schema's defaults are an object. Its lines run on any instance's values, as a function's do."""
        defaults = []
        for statement in inner["body"]:
            lowered = self.lower(statement)
            if lowered["op"] == "assign":
                lowered = node("entry", position(statement), literal(at, lowered["text"]), lowered["args"][0])
            defaults.append(lowered)
        checks = node("function", at, self.block(at, inner["checks"]))
        return node("block", at, checks, node("object", at, *defaults))

    def on_schemaattr(self, at: Position, inner: dict[str, Any]) -> Node:
        if not inner["value"]:
            return node("other", at)
        return node("assign", at, self.lower(inner["value"]), text=inner["name"]["node"])

    def on_unification(self, at: Position, inner: dict[str, Any]) -> Node:
        value = self.on_schema(position(inner["value"]), inner["value"]["node"])
        return update(at, names(inner["target"])[0], value)

    def on_assign(self, at: Position, inner: dict[str, Any]) -> Node:
        target, value = inner["targets"][0]["node"], self.lower(inner["value"])
        if not target["paths"]:
            return node("assign", at, value, text=target["name"]["node"])
        for step in reversed(target["paths"]):
            key = step["value"]
            lowered = literal(at, key["node"]) if isinstance(key["node"], str) else self.lower(key)
            value = node("object", at, node("entry", at, lowered, value))
        return update(at, target["name"]["node"], value)

    def on_augassign(self, at: Position, inner: dict[str, Any]) -> Node:
        return update(at, inner["target"]["node"]["name"]["node"], self.lower(inner["value"]))

    def on_if(self, at: Position, inner: dict[str, Any]) -> Node:
        branches = [inner["body"], inner["orelse"]]
        lowered = [self.block(at, branch) if isinstance(branch, list) else self.lower(branch) for branch in branches]
        # An expression's condition comes after its first value, which may be long.
        line, column, _ = position(inner["cond"])
        return node("if", (line, column, at[2]), self.lower(inner["cond"]), *lowered)

    def on_configifentry(self, at: Position, inner: dict[str, Any]) -> Node:
        return self.conditional(at, inner, self.on_config(at, inner))

    def on_listifitem(self, at: Position, inner: dict[str, Any]) -> Node:
        return self.conditional(at, inner, node("list", at, *map(self.lower, inner["exprs"])))

    def conditional(self, at: Position, inner: dict[str, Any], then: Node) -> Node:
        otherwise = self.lower(inner["orelse"]) if inner["orelse"] else node("block", at)
        return node("if", at, self.lower(inner["if_cond"]), then, otherwise)

    def on_listcomp(self, at: Position, inner: dict[str, Any]) -> Node:
        return self.loops(inner["generators"], node("list", at, self.lower(inner["elt"])))

    def on_dictcomp(self, at: Position, inner: dict[str, Any]) -> Node:
        entry = node("entry", at, self.lower(inner["entry"]["key"]), self.lower(inner["entry"]["value"]))
        return self.loops(inner["generators"], node("object", at, entry))

    def loops(self, generators: list[Wrapped], body: Node) -> Node:
        for generator in reversed(generators):
            at, inner = position(generator), generator["node"]
            for condition in inner["ifs"]:
                body = node("if", position(condition), self.lower(condition), body, node("block", at))
            body = node("for", at, self.lower(inner["iter"]), body, names=[names(t)[0] for t in inner["targets"]])
        return body

    def on_quant(self, at: Position, inner: dict[str, Any]) -> Node:
        variables = [names(variable)[0] for variable in inner["variables"]]
        tests = [self.lower(test) for test in (inner["test"], inner["if_cond"]) if test]
        target = self.lower(inner["target"])
        loop = node("for", at, target, node("other", at, *tests), names=variables)
        return node("either", at, target, loop) if inner["op"] == "Filter" else loop

    def on_lambda(self, at: Position, inner: dict[str, Any]) -> Node:
        signature = inner["args"]["node"] if inner["args"] else {"args": [], "defaults": []}
        parameters = [names(arg)[0] for arg in signature["args"]]
        defaults = [
            node("assign", at, self.lower(default), text=parameters[number])
            for number, default in enumerate(signature["defaults"])
            if default
        ]
        return node("function", at, self.block(at, inner["body"]), *defaults, names=parameters)

    def on_assert(self, at: Position, inner: dict[str, Any]) -> Node:
        return node("refuse", at, *map(self.lower, children(inner)))
