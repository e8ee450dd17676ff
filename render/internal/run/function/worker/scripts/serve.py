"""Answers iac-advisor's requests to run KCL and Python functions: one line of JSON in, one out."""

from __future__ import annotations

import importlib
import json
import os
import sys
import time
from typing import Any

from protocol import Fault

MAX_MEMORY = 4 << 30
# KCL's runtime keeps some memory from every run, so a worker that has grown asks to be replaced.
RETIRE_AT = 1 << 30


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def has_grown() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > RETIRE_AT


def answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        runner = importlib.import_module(request["language"] + "_runner")
    except Exception:  # A package built for another version of protobuf raises no ImportError.
        return {"fault": {"kind": "runtime"}}
    try:
        return {"result": getattr(runner, request["action"])(request["arguments"])}
    except Fault as fault:
        return {"fault": {"kind": fault.kind, "message": fault.message, "places": fault.places}}
    except Exception as error:
        return {"fault": {"kind": "outside", "message": f"iac-advisor's runner failed on it with {error!r}"}}


def main() -> None:
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # What a program prints may hold a secret, and must not pass for a reply.
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    # Inline code sees nothing of the repository in a cluster either.
    os.chdir(os.path.dirname(os.path.abspath(__file__)))
    limit_memory()
    replies.write(b"started\n")
    replies.flush()
    for line in requests:
        start = time.process_time()
        reply = answer(json.loads(line))
        reply["seconds"] = time.process_time() - start
        reply["retire"] = has_grown()
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
    # A program may have left a thread running.
    os._exit(0)


if __name__ == "__main__":
    main()
