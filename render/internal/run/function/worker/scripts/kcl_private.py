"""Lets a program use the private members of another package, such as utils._name.

The releases of KCL that functions are built on allow that, and 0.13 does not. So the program runs from a
copy, in which each such member has a public name too.
"""

from __future__ import annotations

import functools
import os
import re
import tempfile
from pathlib import Path

REFUSAL = "cannot reference private member"
IMPORT = re.compile(r"^import +[\w.]*?(\w+)(?: +as +(\w+))? *(?:#.*)?$", re.MULTILINE)
DEFINITION = re.compile(r"^_(\w+) *[=:]", re.MULTILINE)
# One letter, so that every column stays where it is.
PUBLIC = "Z"


def with_public_uses(text: str) -> str:
    for last, alias in IMPORT.findall(text):
        text = re.sub(rf"(?<![\w.])({alias or last}\.)_", rf"\g<1>{PUBLIC}", text)
    return text


@functools.cache
def public_copy(module: str) -> str:
    copy = Path(tempfile.mkdtemp(dir=os.getcwd()))
    (copy / "kcl.mod").touch()
    for folder, _, names in os.walk(module):
        target = copy / os.path.relpath(folder, module)
        target.mkdir(exist_ok=True)
        exported: set[str] = set()
        # A later file may assign the member again.
        for name in sorted((name for name in names if name.endswith(".k")), reverse=True):
            text = Path(folder, name).read_text()
            members = set() if name.endswith("_test.k") else set(DEFINITION.findall(text)) - exported
            exported |= members
            aliases = "".join(f"\n{PUBLIC}{member} = _{member}" for member in sorted(members))
            (target / name).write_text(f"{with_public_uses(text)}{aliases}\n")
    return str(copy)
