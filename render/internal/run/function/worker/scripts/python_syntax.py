"""Turns Python's syntax tree into the one that package code describes."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable
from typing import Any

from protocol import Node, Position, index, literal, node, update

ENTRY_POINTS = ("compose", "RunFunction")
# These return what they are given, in another form.
CONVERSIONS = ("struct_to_dict", "MessageToDict", "dict", "list", "deepcopy", "model_validate")
ITERATORS = ("items", "values", "copy", "model_dump")


def position(tree: Any) -> Position:
    return tree.lineno, tree.col_offset + 1, tree.end_lineno


class Lowering:
    """Lowers one file. The method for a type of node is on_ and its name in lower case."""

    def __init__(self) -> None:
        self.imports = {"self": "self"}

    def module(self, module: ast.Module) -> Node:
        at = (1, 1, 1)
        body = [self.lower(statement) for statement in module.body]
        for tree in ast.walk(module):
            if isinstance(tree, (ast.FunctionDef, ast.AsyncFunctionDef)) and tree.name in ENTRY_POINTS:
                body.append(node("call", at, node("name", at, text=tree.name), node("request", at)))
        return node("block", at, *body)

    def block(self, at: Position, statements: Iterable[ast.AST]) -> Node:
        return node("block", at, *map(self.lower, statements))

    def lower(self, tree: ast.AST) -> Node:
        method = getattr(self, "on_" + type(tree).__name__.lower(), self.other)
        lowered: Node = method(position(tree) if hasattr(tree, "lineno") else (0, 0, 0), tree)
        return lowered

    def other(self, at: Position, tree: ast.AST) -> Node:
        return node("other", at, *map(self.lower, ast.iter_child_nodes(tree)))

    def on_import(self, at: Position, tree: ast.Import | ast.ImportFrom) -> Node:
        for alias in tree.names:
            self.imports[alias.asname or alias.name] = alias.name
        return node("other", at)

    on_importfrom = on_import

    def on_constant(self, at: Position, tree: ast.Constant) -> Node:
        value = tree.value
        plain = isinstance(value, (str, int)) or isinstance(value, float) and math.isfinite(value)
        return literal(at, value if plain else None)

    def on_name(self, at: Position, tree: ast.Name) -> Node:
        return node("name", at, text=tree.id)

    def on_expr(self, _: Position, tree: ast.Expr | ast.Await | ast.Starred) -> Node:
        return self.lower(tree.value)

    on_await = on_starred = on_expr

    def on_attribute(self, at: Position, tree: ast.Attribute) -> Node:
        if isinstance(tree.value, ast.Name) and tree.value.id in self.imports:
            return node("name", at, text=f"{self.imports[tree.value.id]}.{tree.attr}")
        # A generated model has a field such as "from" under the name from_.
        return index(at, self.lower(tree.value), tree.attr.removesuffix("_"))

    def on_subscript(self, at: Position, tree: ast.Subscript) -> Node:
        return node("index", at, self.lower(tree.value), self.lower(tree.slice))

    def on_keyword(self, at: Position, tree: ast.keyword) -> Node:
        value = self.lower(tree.value)
        return node("entry", at, literal(at, tree.arg), value) if tree.arg else value

    def on_call(self, at: Position, tree: ast.Call) -> Node:
        name: str = getattr(tree.func, "attr", getattr(tree.func, "id", ""))
        args = [self.lower(arg) for arg in [*tree.args, *tree.keywords]]
        callee = self.lower(tree.func)
        # A model that is built from a dict is that dict.
        unpacks = len(args) == 1 and bool(tree.keywords) and tree.keywords[0].arg is None
        if name in CONVERSIONS and tree.args or name[:1].isupper() and unpacks:
            return args[0]
        if (name[:1].isupper() or name == "dict") and not tree.args:
            return node("object", at, *args, text=name)
        if name == "fatal":
            return node("refuse", at, *args)
        if callee["op"] == "index" and name in ITERATORS:
            subject: Node = callee["args"][0]
            return subject
        if callee["op"] == "index" and name == "get" and args:
            return node("either", at, node("index", at, callee["args"][0], args[0]), *args[1:])
        return node("call", at, callee, *args)

    def on_boolop(self, at: Position, tree: ast.BoolOp) -> Node:
        return node("either", at, *map(self.lower, tree.values))

    def on_unaryop(self, at: Position, tree: ast.UnaryOp) -> Node:
        return node("equal" if isinstance(tree.op, ast.Not) else "other", at, self.lower(tree.operand))

    def on_compare(self, at: Position, tree: ast.Compare) -> Node:
        operands = map(self.lower, [tree.left, *tree.comparators])
        if len(tree.ops) == 1 and isinstance(tree.ops[0], (ast.In, ast.NotIn)):
            return node("in", at, *operands)
        equal = isinstance(tree.ops[0], (ast.Eq, ast.NotEq, ast.Is, ast.IsNot))
        return node("equal" if equal else "order", at, *operands)

    def on_list(self, at: Position, tree: ast.List | ast.Tuple | ast.Set) -> Node:
        return node("list", at, *map(self.lower, tree.elts))

    on_tuple = on_set = on_list

    def on_dict(self, at: Position, tree: ast.Dict) -> Node:
        entries = []
        for number, key in enumerate(tree.keys):
            value = self.lower(tree.values[number])
            entries.append(node("entry", position(key), self.lower(key), value) if key else value)
        return node("object", at, *entries)

    def on_assign(self, at: Position, tree: ast.Assign) -> Node:
        return self.assignment(at, self.lower(tree.targets[0]), self.lower(tree.value))

    def on_annassign(self, at: Position, tree: ast.AnnAssign | ast.NamedExpr) -> Node:
        return self.assignment(at, self.lower(tree.target), self.lower(tree.value or tree.target))

    on_namedexpr = on_annassign

    def assignment(self, at: Position, target: Node, value: Node) -> Node:
        if target["op"] == "name":
            return node("assign", at, value, text=target["text"])
        while target["op"] == "index":
            target, key = target["args"]
            value = node("object", at, node("entry", at, key, value))
        return update(at, target["text"], value) if target["op"] == "name" else node("other", at, value)

    def on_if(self, at: Position, tree: ast.If) -> Node:
        return node("if", at, self.lower(tree.test), self.block(at, tree.body), self.block(at, tree.orelse))

    def on_ifexp(self, at: Position, tree: ast.IfExp) -> Node:
        return node("if", at, *map(self.lower, (tree.test, tree.body, tree.orelse)))

    def on_for(self, at: Position, tree: ast.For) -> Node:
        return self.loop(at, tree, self.block(at, tree.body))

    def loop(self, at: Position, tree: ast.For | ast.comprehension, body: Node) -> Node:
        names = [name.id for name in ast.walk(tree.target) if isinstance(name, ast.Name)]
        return node("for", at, self.lower(tree.iter), body, names=names)

    def on_listcomp(self, at: Position, tree: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Node:
        return self.loops(at, tree.generators, node("list", at, self.lower(tree.elt)))

    on_generatorexp = on_setcomp = on_listcomp

    def on_dictcomp(self, at: Position, tree: ast.DictComp) -> Node:
        entry = node("entry", at, self.lower(tree.key), self.lower(tree.value))
        return self.loops(at, tree.generators, node("object", at, entry))

    def loops(self, at: Position, generators: list[ast.comprehension], body: Node) -> Node:
        for generator in reversed(generators):
            for condition in generator.ifs:
                body = node("if", position(condition), self.lower(condition), body, node("block", at))
            body = self.loop(at, generator, body)
        return body

    def on_functiondef(self, at: Position, tree: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
        parameters = [arg.arg for arg in tree.args.args + tree.args.kwonlyargs if arg.arg != "self"]
        return node("assign", at, node("function", at, self.block(at, tree.body), names=parameters), text=tree.name)

    on_asyncfunctiondef = on_functiondef

    def on_classdef(self, at: Position, tree: ast.ClassDef) -> Node:
        return self.block(at, tree.body)

    def on_return(self, at: Position, tree: ast.Return) -> Node:
        return node("return", at, self.lower(tree.value) if tree.value else literal(at, None))

    def on_raise(self, at: Position, tree: ast.Raise | ast.Assert) -> Node:
        return node("refuse", at, *map(self.lower, ast.iter_child_nodes(tree)))

    on_assert = on_raise
