"""Runs a Pulumi program, named by the first argument, against the monitor in PULUMI_MONITOR.

With IAC_ADVISOR_PLUGIN it serves the component package of that name instead.

It also writes to a log what the protocol does not carry: the types of the outputs of each
resource and function, the files that the program reads, the commands that it starts, and the
environment variables that it misses.
"""

from __future__ import annotations

import asyncio
import enum
import gc
import importlib
import inspect
import json
import logging
import os
import pathlib
import re
import runpy
import sys
import traceback
import typing
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# The monitor gives no placeholder deeper than this, so no deeper type is described.
MAX_DEPTH = 5
SCALARS: dict[Any, str] = {str: "string", int: "number", float: "number", bool: "boolean", Any: "any"}
# Each pattern matches an error's message and its line, in syntax that came with that version.
NEWER_SYNTAX = {
    (3, 10): r"\n\s*match .*:",
    (3, 11): r"\n\s*except\s*\*",
    (3, 12): r"^f-string|\n\s*(type \w+.*=|(async def|def|class) \w+\[)",
    (3, 14): r"^multiple exception types must be parenthesized",
}
ROOT = os.environ["IAC_ADVISOR_ROOT"]
LOG = os.open(os.environ["IAC_ADVISOR_LOG"], os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def note(**entry: object) -> None:
    os.write(LOG, json.dumps(entry).encode() + b"\n")


class Describer:
    """Writes the SDK's type hints to the log, in TypeScript's notation."""

    def __init__(self) -> None:
        self.hints = importlib.import_module("pulumi._types")
        self.described: dict[str, int] = {}

    def describe(self, name: str, cls: type, fields: Callable[[type], dict[str, Any]], depth: int = MAX_DEPTH) -> None:
        if self.described.get(name, 0) >= depth:
            return
        self.described[name] = depth
        try:
            hints = fields(cls)
        except (NameError, AttributeError, TypeError, AssertionError, ImportError):
            return  # Its outputs stay unknown.
        note(name=name, members={key: self.notation(hint, depth - 1) for key, hint in hints.items()})

    def notation(self, hint: Any, depth: int) -> str:
        origin, args = typing.get_origin(hint), typing.get_args(hint)
        if origin in (list, Sequence) and args:
            return self.notation(args[0], depth) + "[]"
        if origin in (dict, Mapping) and args:
            return "{[key: string]: " + self.notation(args[-1], depth) + "}"
        if origin is typing.Literal:
            return json.dumps(args[0])
        if origin is not None:
            return self.notation(args[0], depth) if args else ""
        if hint in SCALARS:
            return SCALARS[hint]
        if inspect.isclass(hint) and issubclass(hint, enum.Enum):
            return json.dumps(next(iter(hint)).value)
        if inspect.isclass(hint) and self.hints.is_output_type(hint):
            name = f"{hint.__module__}.{hint.__qualname__}"
            self.describe(name, hint, self.hints.output_type_types, depth)
            return name
        return ""


def describe_outputs(pulumi: Any) -> None:
    """Describes each resource class and each function's result when it is first used."""
    describer = Describer()
    construct = pulumi.Resource.__init__

    # The SDK finds the user's frame by counting those that are called __init__.
    def construct_described(self: Any, t: str, *args: Any, **kwargs: Any) -> None:
        if ":dynamic" not in t:
            describer.describe(t, type(self), describer.hints.resource_types)
        construct(self, t, *args, **kwargs)

    def described(invoke: Callable[..., Any]) -> Callable[..., Any]:
        def invoke_described(tok: str, *args: Any, **kwargs: Any) -> Any:
            if kwargs.get("typ") is not None:
                describer.describe(tok, kwargs["typ"], describer.hints.output_type_types)
            return invoke(tok, *args, **kwargs)

        return invoke_described

    pulumi.Resource.__init__ = construct_described
    for name in ("invoke", "invoke_output", "invoke_async"):
        if hasattr(pulumi.runtime, name):
            setattr(pulumi.runtime, name, described(getattr(pulumi.runtime, name)))


def report_own_frames() -> None:
    """Older SDKs send one position, at a fixed depth, which is seldom the user's own."""
    runtime: Any = importlib.import_module("pulumi.runtime.resource")
    if hasattr(runtime, "_get_stack_trace") or not hasattr(runtime, "_get_source_position"):
        return

    def own_position(_skip: int) -> Any:
        # Resource, then CustomResource or ComponentResource, then the resource's own class.
        constructors = 0
        for frame, line in traceback.walk_stack(inspect.currentframe()):
            file = frame.f_code.co_filename
            if constructors < 3:
                constructors += frame.f_code.co_name == "__init__"
            elif file.startswith(ROOT + os.sep) and "site-packages" not in file:
                return runtime.source_pb2.SourcePosition(uri=pathlib.Path(file).as_uri(), line=line)
        return None

    runtime._get_source_position = own_position


def note_read(event: str, args: tuple[Any, ...]) -> None:
    if event in ("open", "os.scandir") and isinstance(args[0], (str, os.PathLike)):
        path = os.fsdecode(args[0])
        if "site-packages" not in path:
            note(read=os.path.abspath(path))


def note_command(event: str, args: tuple[Any, ...]) -> None:
    if event == "subprocess.Popen":
        words = [os.fsdecode(word) for word in args[1]]
        note(command=words[2] if words[1:2] == ["-c"] and len(words) > 2 else os.path.basename(words[0]))


def note_unset_variables() -> None:
    environment: Any = type(os.environ)
    look_up = environment.__getitem__

    def look_up_noted(self: Any, name: Any) -> Any:
        try:
            return look_up(self, name)
        except KeyError:
            files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
            reader = next(file for file in files if not re.search(r"\b(os|_collections_abc)(\.py|>)$", file))
            if isinstance(name, str) and reader.startswith(ROOT + os.sep) and "site-packages" not in reader:
                note(unset=name)
            raise

    environment.__getitem__ = look_up_noted


def name_newer_python(error: SyntaxError) -> None:
    for version, pattern in NEWER_SYNTAX.items():
        if sys.version_info < version and re.search(pattern, f"{error.msg}\n{error.text}"):
            message = "this line is wrong, or needs Python {}.{} and not {}.{}".format(*version, *sys.version_info)
            print(message, file=sys.stderr)


def note_imports() -> None:
    """A module that is loaded from its cached bytecode opens no source file."""
    for module in list(sys.modules.values()):
        path = inspect.getattr_static(module, "__file__", None)  # Plain access would load lazy modules.
        if isinstance(path, str) and "site-packages" not in path:
            note(read=os.path.abspath(path))


def import_from_this_revision() -> None:
    """Editable installs point into the working tree, but a base must import its own code."""
    installed = os.environ["IAC_ADVISOR_INSTALLED"] + os.sep

    def own(entry: str) -> str:
        moved = os.path.join(ROOT, entry[len(installed) :])
        exists = os.path.isdir(moved) or os.path.isfile(moved + ".py")
        return moved if (entry + os.sep).startswith(installed) and exists else entry

    sys.path[:] = map(own, sys.path)
    # Setuptools finds an editable package by a table of its own.
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(module, "MAPPING"):
            module.MAPPING.update({package: own(entry) for package, entry in module.MAPPING.items()})


def configure(pulumi: Any) -> None:
    settings = {
        "monitor": os.environ["PULUMI_MONITOR"],
        "engine": os.environ["PULUMI_ENGINE"],
        "organization": os.environ["PULUMI_ORGANIZATION"],
        "project": os.environ["PULUMI_PROJECT"],
        "stack": os.environ["PULUMI_STACK"],
        "root_directory": os.environ["PULUMI_ROOT_DIRECTORY"],
        "parallel": int(os.environ["PULUMI_PARALLEL"]),
        "dry_run": True,
    }
    accepted = inspect.signature(pulumi.runtime.Settings.__init__).parameters
    pulumi.runtime.configure(pulumi.runtime.Settings(**{key: settings[key] for key in settings if key in accepted}))
    secret_keys = json.loads(os.environ["PULUMI_CONFIG_SECRET_KEYS"])
    pulumi.runtime.set_all_config(json.loads(os.environ["PULUMI_CONFIG"]), secret_keys)


def run(entry: str) -> None:
    pulumi = importlib.import_module("pulumi")
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    loop.set_default_executor(ThreadPoolExecutor(int(os.environ["PULUMI_PARALLEL"])))
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    configure(pulumi)
    describe_outputs(pulumi)
    report_own_frames()
    for name, value in json.loads(os.environ.get("IAC_ADVISOR_VARIABLES", "{}")).items():
        os.environ.setdefault(name, value)
    note_unset_variables()
    sys.addaudithook(note_read)
    if os.name == "posix":  # Windows gives the hook one line instead of its words.
        sys.addaudithook(note_command)

    def program() -> None:
        runpy.run_path(entry, run_name="__main__")

    loop.run_until_complete(pulumi.runtime.run_in_stack(program))


def serve(package: str) -> None:
    describe_outputs(importlib.import_module("pulumi"))
    report_own_frames()
    sys.addaudithook(note_read)
    if os.path.exists("__main__.py"):
        runpy.run_path(os.getcwd(), run_name="__main__")
    else:
        sys.path.insert(1, os.path.abspath("src"))
        sys.argv.insert(1, package)
        runpy.run_module("pulumi.run.plugin", run_name="__main__")


def main() -> None:
    # Importing an SDK makes a great many objects and almost no garbage.
    gc.set_threshold(200_000)
    sys.argv, sys.path[0] = sys.argv[1:], os.getcwd()
    import_from_this_revision()
    status = 0
    try:
        if "IAC_ADVISOR_PLUGIN" in os.environ:
            serve(os.environ["IAC_ADVISOR_PLUGIN"])
        else:
            run(os.path.abspath(sys.argv[0]))
    except Exception as error:
        traceback.print_exc()
        if isinstance(error, SyntaxError):
            name_newer_python(error)
        status = 1
    note_imports()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # Tearing the SDK's modules down takes long and serves nothing.


if __name__ == "__main__":
    main()
