"""Runs Python functions with Crossplane's SDK: a step's script, or the folder of a project's function."""

from __future__ import annotations

import ast
import asyncio
import base64
import importlib
import inspect
import json
import os
import random
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import python_models
from crossplane.function import response
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from protocol import Fault, Node
from python_syntax import Lowering

# The modules of each folder. Those of two functions have the same names.
MODULES: dict[str, dict[str, types.ModuleType]] = {}
PACKAGES = ("function", "models")
NETWORK_PACKAGES = ("botocore", "aiobotocore", "google.auth", "azure", "kubernetes", "httpx", "urllib3")
GENERATOR = random.Random()


def parse(arguments: dict[str, Any]) -> list[Node]:
    """Loads a function, and returns the tree of each of its files."""
    with faults("invalid"), modules_of(arguments):
        load(arguments)
    return [Lowering().module(tree_of(file["text"])) for file in arguments["files"]]


def tree_of(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:  # The function loaded, so it does not import this file.
        return ast.parse("")


def run(arguments: dict[str, Any]) -> str:
    """Returns the function's response to a request. Both are in protobuf's encoding."""
    request: Any = fnv1.RunFunctionRequest()
    request.ParseFromString(base64.b64decode(arguments["request"]))
    # Random values that differ from pass to pass would keep a simulation from settling.
    random.seed(arguments["seed"])
    GENERATOR.seed(arguments["seed"])
    vars(os)["urandom"] = vars(random)["_urandom"] = GENERATOR.randbytes
    with faults("failed"), modules_of(arguments):
        reply = load(arguments)(request)
        return base64.b64encode(reply.SerializeToString()).decode()


def load(arguments: dict[str, Any]) -> Callable[[fnv1.RunFunctionRequest], Any]:
    if arguments["module"]:
        module = importlib.import_module("function." + arguments["module"])
    else:
        module = types.ModuleType("script")
        file = arguments["files"][0]
        exec(compile(file["text"], file["path"], "exec", dont_inherit=True), vars(module))
    if arguments["module"] == "fn":
        if not hasattr(module, "FunctionRunner"):
            raise Fault("outside", "function/fn.py has no class FunctionRunner")
        return lambda request: complete(module.FunctionRunner().RunFunction(request, None))
    defined = [getattr(module, name) for name in ("compose", "operate") if hasattr(module, name)]
    if not defined:
        raise Fault("invalid", "script must define a compose or operate function")
    if len(defined) > 1:
        raise Fault("invalid", "script must define only one function: compose or operate")

    def call(request: fnv1.RunFunctionRequest) -> Any:
        reply = response.to(request)
        complete(defined[0](request, reply))
        return reply

    return call


def complete(result: Any) -> Any:
    return asyncio.run(result) if inspect.iscoroutine(result) else result


@contextmanager
def modules_of(arguments: dict[str, Any]) -> Iterator[None]:
    """Makes a folder the package "function", as its image does, and its models importable."""
    if not arguments["folders"]:
        yield
        return
    key = json.dumps([arguments["folders"][0], arguments["models"]])
    if key not in MODULES:
        package = types.ModuleType("function")
        package.__path__ = arguments["folders"]
        MODULES[key] = {"function": package, **python_models.modules(arguments["models"])}
    sys.modules.update(MODULES[key])
    path = list(sys.path)
    sys.path.extend(arguments["paths"])
    try:
        yield
    finally:
        sys.path[:] = path
        own = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
        MODULES[key] = {name: sys.modules.pop(name) for name in own}


@contextmanager
def faults(kind: str) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except (Exception, SystemExit) as error:
        raise fault(kind, error) from error


def fault(kind: str, error: BaseException) -> Fault:
    frames = list(reversed(traceback.extract_tb(error.__traceback__)))
    places: list[dict[str, Any]] = [{"path": frame.filename, "line": frame.lineno} for frame in frames]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        return Fault("import", error.name or "", places)
    if frames and frames[0].filename == python_models.__file__:
        return Fault("import", "models", places)
    if isinstance(error, SyntaxError):
        places.insert(0, {"path": error.filename or "", "line": error.lineno or 1, "column": error.offset or 0})
        message = f"{type(error).__name__}: {error.msg}"
        # Python 3.12 allows more in an f-string, and the function's image has that or a later one.
        if sys.version_info < (3, 12) and "f-string" in error.msg:
            return Fault("outside", message + ", in a Python older than the function's", places)
    if "Expected an int, got a boolean" in message:
        return Fault("outside", message + " The function's own release of protobuf may accept one.", places)
    reads_environment = bool(frames) and frames[0].filename in ("<frozen os>", os.__file__)
    if reads_environment or needs_cluster(error):
        return Fault("outside", message, places)
    return Fault("limit" if isinstance(error, MemoryError) else kind, message, places)


def needs_cluster(error: BaseException | None) -> bool:
    """Tells the errors of a missing network, file, login or package version from the program's own."""
    while error is not None:
        if isinstance(error, (OSError, ImportError)) or type(error).__module__.startswith(NETWORK_PACKAGES):
            return True
        error = error.__context__
    return False
