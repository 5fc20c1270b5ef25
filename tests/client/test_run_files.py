"""Input lists and weights, as people really have them."""

import tarfile

import pytest
from small_graphs import load_floats, node, save_floats, save_graph, save_tar, tensor

Y = [14, 25, 0, 46]
W = [10, 20, -30, 40]


@pytest.mark.parametrize(
    "text",
    [
        "a.raw b.raw",
        "b_1:=b.raw a:=a.raw\n",
        "\ufeff\r\n  a:=a.raw \t b_1:=b.raw  \r\n\r\n",
        "#y\r%y\ra.raw\tb.raw\r",
        "a := a.raw b_1 := b.raw",
        "a:=a.raw b.1:=b.raw",
        'a:=my data/a.raw b_1:="my data/b.raw"',
        "\"my data/a.raw\" 'my data/b.raw'",
        "a:={folder}/a.raw b_1:=./b.raw",
        'a:=.\\a.raw b_1:="my data\\b.raw"\r\n',
    ],
)
def test_an_input_list_has_many_forms(run, model, text):
    for name in ("a.raw", "b.raw"):
        save_floats(model / "my data" / name, load_floats(model / name))
    (model / "list.txt").write_bytes(text.format(folder=model).encode())
    run()
    assert load_floats(model / "out/Result_0/y.raw") == Y


def test_paths_are_also_tried_from_the_lists_folder(qnnlint, model, executor):
    files = ["--input-list", model / "list.txt", "--output-dir", model / "deep/out"]
    qnnlint("run", model / "model_net.json", "-t", "cpu", *files, status=0, cwd="/")
    assert load_floats(model / "deep/out/Result_0/y.raw") == Y


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"\n\n", "list.txt names no file"),
        (b"a.raw", "list.txt:1: found 1 path, expected 2; the graph's inputs are a, b_1"),
        (b"a.raw b.raw a.raw", "found 3 paths"),
        (b"a:=a.raw", "no file for input 'b_1'"),
        (b"a:=a.raw b_1:=", "no file for input 'b_1'"),
        (b"a:=a.raw c:=b.raw", "no input 'c'; its inputs are a, b_1"),
        (b"a:=a.raw a:=b.raw", "input 'a' is given twice"),
        (b"a:=a.raw,b_1:=b.raw", "put a blank between"),
        (
            b"a.raw b.raw\r\n\r\na.raw gone.raw",
            "list.txt:3: gone.raw: No such file or directory; expected 16 bytes for 'b_1'",
        ),
        (b"a.raw model.bin", "has 10240 bytes; expected 16 bytes for 'b_1', float32 [1,4]"),
        (b"a.raw .", ". is not a file"),
        ("a.raw b.raw".encode("utf-16"), "UTF-16"),
        (b"\x9a\x99\x99\x3f\x00\x00\x80\x3f", "is not text"),
    ],
)
def test_a_bad_list_is_named_before_anything_is_written(run, model, contents, message):
    (model / "list.txt").write_bytes(contents)
    assert message in run(status=2).stderr


@pytest.mark.parametrize("tar_format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("name", ["layer/w", "w" * 150, "wé"])
def test_weights_may_have_been_packed_again(run, model, tar_format, name):
    tensors = {"a": tensor("APP_WRITE"), name: tensor("STATIC"), "y": tensor("APP_READ")}
    save_graph(model / "model_net.json", tensors, {"n": node("ElementWiseAdd", ["a", name], ["y"])})
    members = [("notes.txt", [1]), ("./other.raw", [1]), (f"./model/{name}.raw", W)]
    save_tar(model / "elsewhere.bin", members, tar_format)
    (model / "list.txt").write_text("a.raw")
    run("--weights", "elsewhere.bin")
    assert load_floats(model / "out/Result_0/y.raw") == [15, 26, -23, 48]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([("v.raw", W)], "model.bin lacks w.raw, expected with 16 bytes"),
        ([("w.raw", W[:3])], "w.raw has 12 bytes, expected 16 for FLOAT_32 [1,4]"),
        ([("w.raw", W), ("./w.raw", W)], "has w.raw twice"),
    ],
)
def test_weights_of_another_graph_are_named(run, model, members, message):
    save_tar(model / "model.bin", members)
    assert message in run(status=2).stderr


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda tar: tar[:520], "cut short"),
        (lambda tar: b"", "not the converter's weights"),
        (lambda tar: bytes(range(256)) * 8, "a context binary is also named .bin"),
        (lambda tar: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_file_that_is_not_weights_is_named(run, model, spoil, message):
    path = model / "model.bin"
    path.write_bytes(spoil(path.read_bytes()))
    assert message in run(status=2).stderr


def test_missing_weights_are_named(run, model):
    (model / "model.bin").unlink()
    assert "there is no model.bin beside it" in run(status=2).stderr
    assert "gone.bin: No such file" in run("--weights", "gone.bin", status=2).stderr
