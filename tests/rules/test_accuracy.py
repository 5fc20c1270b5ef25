"""The ratchet: no figure may be worse than the one that docs/accuracy.md gives."""

import json
import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def measured(root, program, shared):
    pytest.importorskip("onnxruntime_qnn")
    command = [sys.executable, root / "scripts/accuracy.py", program, shared]
    return json.loads(subprocess.check_output(command))


def documented(root, row):
    line = re.search(rf"^\| {row}.*", (root / "docs/accuracy.md").read_text(), re.M | re.I)[0]
    return [float(figure) for figure in re.findall(r"([\d.]+)%", line)]


@pytest.mark.parametrize("cases", ["synthetic", "lowered"])
def test_verdicts_are_no_worse(root, measured, cases):
    for (name, rate), most in zip(measured[cases].items(), documented(root, cases), strict=True):
        assert rate <= most, name


@pytest.mark.parametrize(
    "name", ["refused datatypes with edits", "edited ops accepted", "compile failures flagged"]
)
def test_fixes_and_warnings_are_no_worse(root, measured, name):
    assert measured["advice"][name] >= documented(root, name)[0]


def test_warnings_are_no_noisier(root, measured):
    name = "compiling ops flagged"
    assert measured["advice"][name] <= documented(root, name)[0]
