"""Serves a step's inline KCL over gRPC, at the address that is its argument.

It stands in for function-kcl, and does less: only what the scenario's program needs.
"""

from __future__ import annotations

import json
import sys
from typing import Any

from crossplane.function import resource, response, runtime
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1
from kcl_lib import api

KCL: Any = api.API()


class Function(grpcv1.FunctionRunnerServiceServicer):
    async def RunFunction(self, request: fnv1.RunFunctionRequest, _: object) -> fnv1.RunFunctionResponse:
        xr = resource.struct_to_dict(request.observed.composite.resource)
        observed = request.observed.resources
        ocds = {name: {"Resource": resource.struct_to_dict(observed[name].resource)} for name in observed}
        arguments = api.ExecProgramArgs(
            k_filename_list=["prog.k"],
            k_code_list=[resource.struct_to_dict(request.input)["spec"]["source"]],
            args=[api.Argument(name="params", value=json.dumps({"oxr": xr, "ocds": ocds}))],
        )
        reply = response.to(request)
        for item in json.loads(KCL.exec_program(arguments).json_result)["items"]:
            if item["kind"] == xr["kind"]:
                resource.update(reply.desired.composite, {"status": item["status"]})
            else:
                name = item["metadata"]["annotations"].pop("krm.kcl.dev/composition-resource-name")
                resource.update(reply.desired.resources[name], item)
        return reply


if __name__ == "__main__":
    runtime.serve(Function(), sys.argv[1], creds=None, insecure=True)  # type: ignore[arg-type]
