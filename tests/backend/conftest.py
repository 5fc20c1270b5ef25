import json

import pytest


@pytest.fixture(scope="session")
def library(build):
    return lambda name: str(build / "src" / "backend" / f"libqnnlint-{name}.so")


@pytest.fixture
def record(tmp_path, monkeypatch):
    file = tmp_path / "record.jsonl"
    monkeypatch.setenv("QNNLINT_RECORD", str(file))
    return lambda: [json.loads(line) for line in file.read_text().splitlines()]
