"""Past each limit of docs/limits.md, the refusal names it, within a gibibyte and a few seconds."""

import json
import os
import resource
import subprocess
import tarfile

import pytest
from small_graphs import node, save_graph, tensor

CHECK = ["check", "model_net.json"]
RUN = ["run", "model_net.json", "-tcpu", "--input-list=list.txt", "--output-dir=out"]
X, Y = tensor("APP_WRITE"), tensor("APP_READ")


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if os.environ.get("QNNLINT_TEST_SANITIZE", "none") == "none":  # they reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.fixture
def refusal(qnnlint, model):
    def refuse(*arguments, **options):
        done = qnnlint(*arguments, cwd=model, preexec_fn=cap, status=2, **options)
        assert not (model / "out").exists()
        return done.stderr

    return refuse


def save_relu(model, x=X, y=Y, more_tensors=(), **members):
    nodes = {"n": node("Relu", ["x"], ["y"]) | members}
    save_graph(model / "model_net.json", {"x": x, "y": y, **dict(more_tensors)}, nodes)
    (model / "list.txt").write_text("a.raw")


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["check", "huge.json"], "768 MiB"),
        ([*CHECK, "--config=huge.json"], "1 MiB"),
        ([*CHECK, "--baseline=huge.json"], "64 MiB"),
        ([*CHECK, "-t", "huge.json"], "1 MiB"),
    ],
)
def test_a_file_past_its_size(refusal, model, arguments, limit):
    with (model / "huge.json").open("w") as huge:
        huge.write('{"graph": ' + " " * 65536)
        huge.truncate(5 << 30)
    assert f"huge.json: the file size is past the limit of {limit}" in refusal(*arguments)


def test_an_endless_pipe(refusal):
    with subprocess.Popen(["yes", "{"], stdout=subprocess.PIPE) as source:
        assert "past the limit of 768 MiB" in refusal("check", "-", stdin=source.stdout)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": tensor("APP_WRITE", [1] * 33)}, "limit of 32"),
        ({"x": tensor("APP_WRITE", [1 << 32])}, "4294967295"),
        ({"input_names": ["x"] * 65537}, "limit of 65536"),
        ({"output_names": ["y"] * 65537}, "limit of 65536"),
        ({"params": {f"p{index}": 1 for index in range(257)}}, "limit of 256"),
        ({"input_names": ["x" * 4097]}, "limit of 4096"),
        ({"notes": json.loads("[" * 64 + "]" * 64)}, "limit of 64"),
    ],
    ids=["rank", "dimension", "inputs", "outputs", "parameters", "name", "nesting"],
)
def test_a_graph_past_a_limit(refusal, model, change, message):
    save_relu(model, **change)
    assert message in refusal(*CHECK)


def test_a_configuration_nested_too_deep(refusal, model):
    (model / "qnnlint.json").write_text("[" * 100_000)
    assert "qnnlint.json:1:2049: maximum parsing depth" in refusal(*CHECK)


def test_an_input_list_past_its_size(refusal, model, executor):
    os.truncate(model / "list.txt", (64 << 20) + 1)
    assert "64 MiB" in refusal(*RUN)


@pytest.mark.parametrize("dims", [[1 << 16] * 2, [1 << 31] * 4], ids=["large", "overflowing"])
def test_a_tensor_past_its_bytes(refusal, model, executor, dims):
    save_relu(model, tensor("APP_WRITE", dims), tensor("APP_READ", dims))
    assert "passes the limit of 4 GiB" in refusal(*RUN)


def test_weights_past_their_bytes(refusal, model, executor):
    save_relu(model, more_tensors={f"w{i}": tensor("STATIC", [1 << 29]) for i in range(33)})
    assert "pass the limit of 64 GiB" in refusal(*RUN)


def test_a_member_that_claims_a_terabyte(refusal, model, executor):
    member = tarfile.TarInfo("w.raw")
    member.size = 1 << 40
    (model / "model.bin").write_bytes(member.tobuf(tarfile.GNU_FORMAT) + bytes(4096))
    assert f"w.raw has {1 << 40} bytes, expected 16" in refusal(*RUN)


def test_a_run_within_the_limits_may_still_want_more_memory(refusal, model, executor):
    if os.environ.get("QNNLINT_TEST_SANITIZE", "none") != "none":
        pytest.skip("a sanitizer's memory cannot be capped")
    save_relu(model, tensor("APP_WRITE", [1 << 29]), tensor("APP_READ", [1 << 29]))
    os.truncate(model / "a.raw", 1 << 31)
    assert "out of memory" in refusal(*RUN)
