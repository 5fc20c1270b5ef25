"""The generator and the importer, on chips, capabilities, statuses and log messages."""

import importlib
import shutil
import subprocess

import pytest


@pytest.mark.parametrize(
    ("topic", "file", "row", "message"),
    [
        ("socs", "socs", "sm8650,,,,,,unknown,x,", "has the name 'sm8650' too"),
        ("socs", "socs", "X1,snapdragon 888,,,,,unknown,x,", "has the name 'snapdragon 888' too"),
        ("socs", "socs", "X1,,900,no,,,unknown,x,", "one chip must own id 900, not 0"),
        ("socs", "socs", "X1,,,,75,,unknown,x,", "arch must be like v75"),
        ("socs", "socs", "X1,,,,,,maybe,x,", "fp16 must be one of"),
        ("socs", "socs", "X1,,,,,,no,,", "needs a name and its sources"),
        ("capabilities", "capabilities", "SPEED,,no,no,no,no,no,no,no,", "starts with QNN_PROP"),
        ("capabilities", "capabilities", "QNN_PROPERTY_X,107,no,no,no,no,no,no,no,", "key 107 too"),
        ("capabilities", "capabilities", "QNN_PROPERTY_X,,only,no,no,no,no,no,no,", "cpu must be"),
        ("capabilities", "capabilities", "QNN_PROPERTY_X,,only a,no,no,no,no,no,no,", "like QNX"),
        ("explanations", "statuses", "70000,QNN_X,Big.,", "16-bit code"),
        ("explanations", "log_messages", "cause,bad {thing},,Bad.,", "known hole"),
        ("explanations", "log_messages", "cause,{a} is bad,,Bad.,", "needs text before it"),
        ("explanations", "log_messages", "cause,bad|,,Bad.,", "match every line"),
        ("explanations", "log_messages", "cause,bad,,It is {a}.,", "the meaning uses {a}"),
        ("explanations", "log_messages", "cause,bad,no-such,Bad.,", "unknown rule 'no-such'"),
    ],
)
def test_a_bad_row_stops_the_generator(build, root, tmp_path, topic, file, row, message):
    data = shutil.copytree(root / "data", tmp_path / "data")
    table = data / f"{file}.csv"
    lines = [*table.read_text().splitlines(), row]
    table.write_text("\n".join(lines))
    generate = [build / "src/gen/qnnlint-gen", topic, data, tmp_path]
    done = subprocess.run(generate, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"{file}.csv:{len(lines)}: " in done.stderr
    assert message in done.stderr


PAGE = """# Capabilities
| Capability | HTP | HTP QEMU | CPU | GPU | HTA | LPAI | DSP |
| --- | --- | --- | --- | --- | --- | --- | --- |
| - QNN\\_PROPERTY\\_GROUP\\_LOG - Words
that run on | Not supported for QNX, ARM\\_SIDE | Supported for ‘ANDROID’{rest}
| - QNN\\_PROPERTY\\_NEW - Words | Platform Dependent Support | Not Supported{rest}
""".format(rest=" | Supported" * 5 + " |")


@pytest.fixture
def importer(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "scripts")
    return importlib.import_module("importer.capabilities")


def test_an_import_keeps_our_own_columns(importer, root, tmp_path):
    (tmp_path / "capabilities.md").write_text(PAGE, "utf-8-sig", newline="\r\n")
    (text,) = importer.import_capabilities(tmp_path, root / "data").values()
    assert text.splitlines()[1:] == [
        "QNN_PROPERTY_GROUP_LOG,1301,yes,yes,yes,yes,except QNX ARM_SIDE,only ANDROID,yes,"
        "The log interface",
        "QNN_PROPERTY_NEW,,yes,yes,yes,yes,depends,no,yes,",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("| DSP", "| NPU", ":2: expected a table"),
        ("Not supported for", "Slow on", ":4: cannot read the cell 'Slow on QNX"),
        ("| Not Supported", "", ":6: the row has 6 backends"),
        ("NEW", "GROUP\\_LOG", ":6: QNN_PROPERTY_GROUP_LOG has a second row"),
        ("QNN\\_PROPERTY\\_NEW", "Something", ":6: the row does not start"),
    ],
)
def test_an_import_stops_at_what_it_cannot_read(importer, root, tmp_path, old, new, message):
    (tmp_path / "capabilities.md").write_text(PAGE.replace(old, new), "utf-8")
    with pytest.raises(importer.PageError, match=message):
        importer.import_capabilities(tmp_path, root / "data")


def test_the_data_is_what_the_page_gives(importer, root, shared):
    ((path, text),) = importer.import_capabilities(shared / "vendor-docs", root / "data").items()
    assert path.read_text() == text
