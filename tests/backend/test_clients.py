"""The backends as others' programs use them."""

import gzip
import json
import shutil
import subprocess

import numpy as np
import pytest

pytestmark = pytest.mark.loads_library

SM8650, QCS6490 = 57, 35


@pytest.fixture
def client(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "tools")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return __import__("qnn_client")


def test_a_backend_exports_one_symbol(library):
    for name in ("htp", "hta", "cpu"):
        listing = subprocess.check_output(["nm", "-Dj", "--defined-only", library(name)], text=True)
        assert listing.split() == ["QnnInterface_getProviders"]


@pytest.mark.parametrize("folder", ["conformance", "conformance/lowered"])
def test_the_hook_agrees_with_the_command(client, library, qnnlint, shared, folder):
    text = gzip.decompress((shared / folder / "cases_net.json.gz").read_bytes()).decode()
    targets = {"sm8650": ("htp", SM8650), "qcs6490": ("htp", QCS6490)}
    targets |= {"hta": ("hta", 0), "cpu": ("cpu", 0)}
    flags = [f"--target={target}" for target in targets]
    report = json.loads(qnnlint("check", "-", "--format=json", *flags, input=text).stdout)
    expected = [
        {f["node"] for f in result["findings"] if f["severity"] == "error" and "node" in f}
        for result in report["results"]
    ]
    backends = [client.Backend(library(name), chip) for name, chip in targets.values()]
    graph = json.loads(text)["graph"]
    refused = [set() for _ in backends]
    for name in graph["nodes"]:
        config = backends[0].node_config(graph, name)
        for backend, names in zip(backends, refused):
            status = backend.call(7, backend.handle, config)
            if status:
                assert status == 3110 and backend.messages
                names.add(name)
                backend.messages.clear()
        backends[0].alive.clear()
    assert all(refused) and refused == expected


@pytest.mark.parametrize("run", ["matmul_w8a8", "matmul_w8a16"])
def test_an_independent_client_runs_a_real_graph(client, library, executor, shared, run):
    folder = shared / "runs" / run
    graph = client.read_graph(folder / f"{run}_net.json")
    backend = client.Backend(library("htp"), SM8650)
    model = client.Model(backend, graph, client.read_weights(folder / f"{run}.bin"))
    model.compile()

    def stored(name, file):
        tensor = graph["tensors"][name]
        encoding = tensor["quant_params"]["scale_offset"]
        values = np.rint(np.fromfile(file, "f4") / encoding["scale"]) - encoding["offset"]
        dtype = client.NUMPY[tensor["data_type"]]
        return values.clip(0, np.iinfo(dtype).max).astype(dtype)

    (source,) = (name for name, tensor in graph["tensors"].items() if tensor["type"] == 0)
    (input_file,) = (folder / "input").iterdir()
    ((name, output),) = model.execute({source: stored(source, input_file)}).items()
    (device_file,) = (folder / "htp_v75").rglob("*.raw")
    assert np.abs(output.ravel().astype(int) - stored(name, device_file)).max() <= 1
    model.close()


def test_validation_needs_no_executor(client, library, shared, tmp_path):
    backend = client.Backend(shutil.copy(library("htp"), tmp_path))
    graph = client.read_graph(shared / "graphs" / "blur_conv_net.json")
    assert {backend.validate(graph, name) for name in graph["nodes"]} == {0}
    with pytest.raises(RuntimeError, match=r"graphFinalize failed with 1000: .*executor"):
        client.Model(backend, graph, {}).compile()
