"""Creates an InferenceSession on the vendor's library, with no part of qnnlint, and prints JSON.

Usage: vendor_session.py MODEL SOC_MODEL [NAME=SIZE]...
"""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

import onnxruntime as ort
import onnxruntime_qnn as provider


def register() -> None:
    ort.set_default_logger_severity(4)
    ort.register_execution_provider_library(provider.EP_NAME, provider.get_library_path())


def create(model: str, library: str, soc_model: str, dims: Mapping[str, int]) -> Any:
    options = ort.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    for name, size in dims.items():
        options.add_free_dimension_override_by_name(name, size)
    devices = [device for device in ort.get_ep_devices() if device.ep_name == provider.EP_NAME]
    options.add_provider_for_devices(devices, {"backend_path": library, "soc_model": soc_model})
    return ort.InferenceSession(model, options, enable_fallback=False)


def placement(session: Any) -> dict[str, Any]:
    groups = session.get_provider_graph_assignment_info()
    on_cpu = [group for group in groups if group.ep_name != provider.EP_NAME]
    return {
        "nodes": sum(len(group.get_nodes()) for group in groups),
        "on_cpu": [node.name for group in on_cpu for node in group.get_nodes()],
        "partitions": len(groups) - len(on_cpu),
    }


def main(model: str, soc_model: str, *sizes: str) -> None:
    dims = {name: int(size) for name, size in (each.split("=") for each in sizes)}
    register()
    try:
        session = create(model, provider.get_qnn_htp_path(), soc_model, dims)
        found = placement(session)
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        found = {"failure": str(error)}
    print("\n" + json.dumps(found), flush=True)  # the library prints too
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
