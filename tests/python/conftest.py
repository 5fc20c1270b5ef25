import json
import os
import sys

import onnx
import pytest


class Desk:
    """A folder in which models are checked, and where no temporary file may stay."""

    def __init__(self, folder, qnnlint):
        self.folder, self.temporary, self.qnnlint = folder / "work", folder / "tmp", qnnlint
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = {
            **os.environ,
            "QNNLINT_PYTHON": sys.executable,
            "TMPDIR": str(self.temporary),
        }

    def save(self, model, name="model.onnx", **options):
        onnx.save(model, self.folder / name, **options)
        return name

    def check(self, model, *arguments, status, env=(), **options):
        name = model if isinstance(model, str) else self.save(model)
        options |= {"status": status, "cwd": self.folder, "env": self.environment | dict(env)}
        done = self.qnnlint("check", name, *arguments, **options)
        assert list(self.temporary.iterdir()) == []
        return done

    def results(self, model, *arguments, status, **options):
        done = self.check(model, *arguments, "--format=json", status=status, **options)
        return json.loads(done.stdout)["results"]

    def result(self, model, *arguments, status, **options):
        [result] = self.results(model, *arguments, status=status, **options)
        return result

    def refusal(self, model, *arguments, **options):
        done = self.check(model, *arguments, status=2, **options)
        assert done.stdout == "" and done.stderr.count("\n") == 1 and "Traceback" not in done.stderr
        return done.stderr

    def provokes(self, rule, bad, good, status=1):
        """Each case is a model and its arguments. Gives the bad one's result."""
        assert self.result(*good, status=0)["findings"] == []
        result = self.result(*bad, status=status)
        assert rule in {finding["rule"] for finding in result["findings"]}
        return result


@pytest.fixture
def desk(tmp_path, qnnlint):
    return Desk(tmp_path, qnnlint)
