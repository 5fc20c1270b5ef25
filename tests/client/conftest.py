import os

import pytest
from small_graphs import node, save_floats, save_graph, save_tar, tensor


@pytest.fixture(scope="session")
def mock(build):
    return build / "tests/client/libmock.so"


@pytest.fixture(scope="session")
def vendor_library():
    if os.environ.get("QNNLINT_TEST_SANITIZE", "none") != "none":
        pytest.skip("the vendor's library is not ours to sanitize")
    return pytest.importorskip("onnxruntime_qnn").get_qnn_htp_path()


@pytest.fixture
def model(tmp_path):
    """A folder with all that is needed to run y = relu(a - b + w), once."""
    tensors = {
        "a": tensor("APP_WRITE"),
        "b_1": tensor("APP_WRITE"),
        "w": tensor("STATIC"),
        "difference": tensor("NATIVE"),
        "sum": tensor("NATIVE"),
        "y": tensor("APP_READ"),
    }
    nodes = {  # not in the order that they run
        "relu": node("Relu", ["sum"], ["y"]),
        "add": node("ElementWiseAdd", ["difference", "w"], ["sum"]),
        "subtract": node("ElementWiseSubtract", ["a", "b_1"], ["difference"]),
    }
    save_graph(tmp_path / "model_net.json", tensors, nodes)
    save_tar(tmp_path / "model.bin", [("w.raw", [10, 20, -30, 40])])
    save_floats(tmp_path / "a.raw", [5, 6, 7, 8])
    save_floats(tmp_path / "b.raw", [1, 1, 2, 2])
    (tmp_path / "list.txt").write_text("a:=a.raw b_1:=b.raw\n")
    return tmp_path


@pytest.fixture
def run(qnnlint, model, executor):
    """Runs the model in its folder. A failure must leave no output."""

    def run_model(*options, status=0, target="cpu"):
        files = ["model_net.json", "--input-list", "list.txt", "--output-dir", "out"]
        done = qnnlint("run", *files, "-t", target, *options, status=status, cwd=model)
        assert (model / "out").exists() == (status == 0)
        return done

    return run_model
