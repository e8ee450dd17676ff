"""Runs KCL programs on KCL's own runtime."""

from __future__ import annotations

import functools
import json
import os
import random
import re
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import kcl_private
from kcl_lib import api
from kcl_syntax import Lowering
from protocol import Fault, Node

KCL: Any = api.API()
if [int(part) for part in KCL.get_version().version.split(".")[:2]] < [0, 13]:
    raise ImportError("older releases word their errors differently")

HEADING = re.compile(r"^(?:error\[\w+\]: )?(\w+)$", re.MULTILINE)
PLACE = re.compile(r"^---> File (.+?):(\d+)(?::(\d+))?: (.*?)(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)
COLOUR = re.compile(r"\x1b\[[\d;]*m")
EXCERPT = re.compile(r"^ *--> (.+):(\d+):(\d+)\n *\|\n\d+ \|.*\n *\|[ \t]*(\^*) ?((?s:.*?))\n *\|\n", re.MULTILINE)
WARNING = re.compile(r"^warning\[.*?(?=^error\[|\Z)", re.MULTILINE | re.DOTALL)
VOLATILE = re.compile(r"""\b(?:crypto\.uuid|datetime\.(now|today|date|ticks))\((?:"([^"\\\n]*)")?\)""")
TIME_FORMATS = {"now": "%a %b %d %H:%M:%S %Y", "today": "%Y-%m-%d %H:%M:%S.000000", "date": "%Y-%m-%d %H:%M:%S"}
STAND_INS = "stand-in-models-"
OPEN_SCHEMA = re.compile(r"^schema (\w+): # open$", re.MULTILINE)
NAMED_SCHEMA = re.compile(r"(?:schema '|expect(?:ed)? |got )(?:\w+\.)*(\w+)")

printed_whole: set[tuple[str, ...]] = set()
# The folders of the programs that use private members. Inline code has "".
using_private: set[str] = set()


def parse(arguments: dict[str, Any]) -> list[Node]:
    """Compiles a program, and returns the tree of each of its files."""
    execute(arguments, compile_only=True)
    trees = []
    for file in arguments["files"]:
        parsed = KCL.parse_file(api.ParseFileArgs(path=file["path"], source=file["text"] or "\n"))
        trees.append(Lowering().module(json.loads(parsed.ast_json)))
    return trees


def run(arguments: dict[str, Any]) -> list[Any]:
    """Returns the items that a program yields."""
    selected = select_items(arguments)
    if selected:
        return selected
    documents = documents_of(arguments)
    if len(documents) != 1 or not isinstance(documents[0], dict) or documents[0].get("items") is None:
        return documents
    items = documents[0]["items"]
    if not isinstance(items, list):
        raise Fault("failed", "wrong node kind: items must be a list")
    return items


def select_items(arguments: dict[str, Any]) -> list[Any]:
    """Has the runtime print only `items`, since the other variables often repeat the whole request.

    Only two or more documents are sure to be the items of a list. It returns none otherwise, and from then on.
    """
    program = tuple(file["text"] for file in arguments["files"])
    if arguments["flags"]["path_selector"] or program in printed_whole:
        return []
    try:
        documents = documents_of({**arguments, "flags": {**arguments["flags"], "path_selector": ["items"]}})
    except Fault as error:
        if "invalid path select operand" not in error.message:
            raise
        documents = []
    if len(documents) < 2:
        printed_whole.add(program)
        return []
    return documents


def documents_of(arguments: dict[str, Any]) -> list[Any]:
    stream = execute(arguments, compile_only=False)
    try:
        return [json.loads(line) for line in stream.split("\n") if line]
    except ValueError as error:
        raise Fault("outside", "its output is no JSON") from error


def execute(arguments: dict[str, Any], compile_only: bool) -> str:
    try:
        result = KCL.exec_program(request_of(arguments, compile_only))
    except Exception as error:
        if kcl_private.REFUSAL in str(error) and arguments["folder"] not in using_private:
            using_private.add(arguments["folder"])
            return execute(arguments, compile_only)
        # Compiling alone refuses a program for a warning too.
        report = WARNING.sub("", plain(str(error), arguments["folder"]))
        if compile_only and not report.strip():
            return ""
        raise fault("invalid" if compile_only else "failed", report, arguments) from error
    if result.err_message:
        raise fault("failed", plain(result.err_message, arguments["folder"]), arguments)
    return str(result.json_result)


def request_of(arguments: dict[str, Any], compile_only: bool) -> Any:
    folder = arguments["folder"]
    entries = {file["path"]: seeded(file["text"], arguments["seed"]) for file in arguments["files"] if file["entry"]}
    packages = dict(arguments["packages"])
    for name, needed in arguments["needed"].items():
        packages[name] = part_of(packages[name], tuple(needed))
    if folder in using_private:
        packages = {name: kcl_private.public_copy(path) for name, path in packages.items()}
        copy = folder and kcl_private.public_copy(folder)
        entries = {path.replace(folder, copy, 1): kcl_private.with_public_uses(text) for path, text in entries.items()}
        folder = copy
    if arguments["models"]:
        packages["models"] = written(tuple(arguments["models"].items()))
    return api.ExecProgramArgs(
        work_dir=folder,
        k_filename_list=list(entries),
        k_code_list=[text or "\n" for text in entries.values()],
        args=[api.Argument(name=name, value=value) for name, value in arguments["options"].items()],
        external_pkgs=[api.ExternalPkg(pkg_name=name, pkg_path=path) for name, path in packages.items()],
        disable_yaml_result=True,
        compile_only=compile_only,
        **arguments["flags"],
    )


def plain(report: str, folder: str) -> str:
    """Gives a place in a file on disk, which the runtime quotes in colour, the form of one in inline code."""
    if folder and folder in using_private:
        report = report.replace(kcl_private.public_copy(folder), folder)

    def place(excerpt: re.Match[str]) -> str:
        path, line, column, caret, message = excerpt.groups()
        return f"---> File {path}:{line}{':' + column if caret else ''}: {message}\n"

    return EXCERPT.sub(place, COLOUR.sub("", report))


@functools.cache
def part_of(module: str, needed: tuple[str, ...]) -> str:
    """Returns a copy of a module with only some of its files. An imported folder needs at least an empty one."""
    copy = Path(tempfile.mkdtemp(dir=os.getcwd()))
    (copy / "kcl.mod").touch()
    for name in needed:
        is_folder = not name.endswith(".k")
        target = copy / name / "empty.k" if is_folder else copy / name
        if ".." in target.relative_to(copy).parts:
            return module
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(b"" if is_folder else Path(module, name).read_bytes())
    return str(copy)


@functools.cache
def written(files: tuple[tuple[str, str], ...]) -> str:
    """Returns a new module that has some files."""
    module = Path(tempfile.mkdtemp(prefix=STAND_INS, dir=os.getcwd()))
    (module / "kcl.mod").touch()
    for name, text in files:
        (module / name).parent.mkdir(parents=True, exist_ok=True)
        (module / name).write_text(text)
    return str(module)


@functools.lru_cache(maxsize=64)
def seeded(text: str, seed: int) -> str:
    """Fixes the random and time functions, which would keep a simulation from settling."""
    generator = random.Random(seed)
    # Neighbouring seeds differ in every part of the date. Seeds two apart stand for two reconciles in a row.
    moment = 1_700_000_000 + seed % 2 * 34_650_061 + seed % 16 * 31

    def fixed(call: re.Match[str]) -> str:
        name, layout = call.groups()
        if name is None:
            return json.dumps(str(uuid.UUID(int=generator.getrandbits(128), version=4)))
        if name == "ticks":
            return f"{moment}.0"
        return json.dumps(time.strftime(layout or TIME_FORMATS[name], time.gmtime(moment)))

    return VOLATILE.sub(fixed, text)


def fault(kind: str, report: str, arguments: dict[str, Any]) -> Fault:
    """Reads the first error of a report. Those after it mostly follow from it."""
    first = report.strip().split("\n\n\nerror[")[0]
    heading = HEADING.search(first)
    found = PLACE.findall(first)
    if not heading or not found:
        # The runtime itself gave up, which says nothing against the program.
        return Fault("outside", first)
    places = [{"path": path, "line": int(line), "column": int(column or 0)} for path, line, column, _ in found]
    detail = "; ".join(dict.fromkeys(text.strip() for *_, text in found))
    if heading[1] == "CannotFindModule":
        return Fault("import", detail, places)
    if arguments["models"] and is_about_stand_ins(kind, detail, places[0]["path"], arguments["models"]):
        return Fault("import", "pkgpath models", places)
    if "failed to access the file" in detail or "kcl_plugin" in detail:
        kind = "outside"
    elif "Check failed" in detail:
        kind = "refused"
    return Fault(kind, f"{heading[1]}: {detail}", places)


def is_about_stand_ins(kind: str, detail: str, path: str, models: dict[str, str]) -> bool:
    """Tells whether the real models, which know every package and field, might not have failed."""
    if "module 'models." in detail or kind == "invalid" and STAND_INS in path:
        return True
    return not set(OPEN_SCHEMA.findall("".join(models.values()))).isdisjoint(NAMED_SCHEMA.findall(detail))
