"""The Python API. It runs the command, so both always agree."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from . import _native
from ._report import Capability, Report, Result

if TYPE_CHECKING:
    from onnx import ModelProto


class Error(Exception):
    """Nothing was checked: a bad argument, or a model that cannot be read."""


def _run(arguments: Sequence[str], model: bytes = b"") -> bytes:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [_native.command(), *arguments],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=_native.environment(),
    ) as process:
        try:
            output, complaint = process.communicate(model)
        except BaseException:
            process.terminate()  # unlike a kill, this lets it remove its temporary files
            process.wait()
            raise
    if process.returncode not in (0, 1):
        message = complaint.decode(errors="replace").strip().removeprefix("qnnlint: ")
        raise Error(message or f"the command ended with status {process.returncode}")
    return output


def check(
    model: str | os.PathLike[str] | ModelProto,
    targets: str | Iterable[str] = (),
    *,
    dims: Mapping[str, int] | None = None,
    provider_options: Mapping[str, str] | None = None,
    fail_on: Literal["error", "unknown", "warning"] | None = None,
    max_fallback: int | None = None,
    max_partitions: int | None = None,
    baseline: str | os.PathLike[str] | None = None,
    config: str | os.PathLike[str] | None = None,
) -> Report:
    """Check an ONNX model or a QNN graph, as `qnnlint check` does with the flags of these names.

    No qnnlint.json is read unless `config` names it. Raises Error if nothing could be checked.
    """
    gate = {
        "fail-on": fail_on,
        "max-fallback": max_fallback,
        "max-partitions": max_partitions,
        "baseline": baseline and os.fspath(baseline),
        "config": config and os.fspath(config),
    }
    flags = [
        "--no-config",
        *(f"--{key}={value}" for key, value in gate.items() if value is not None),
    ]
    flags += [f"--target={each}" for each in ([targets] if isinstance(targets, str) else targets)]
    flags += [f"--dim={name}={size}" for name, size in (dims or {}).items()]
    flags += [f"--provider-option={key}={value}" for key, value in (provider_options or {}).items()]
    if isinstance(model, str | os.PathLike):
        path, content = os.fspath(model), b""
    else:
        path, content = "-", model.SerializeToString()

    with tempfile.TemporaryDirectory(prefix="qnnlint-") as folder:
        saved = os.path.join(folder, "report.json")
        text = _run(["check", *flags, f"--report=json={saved}", "--", path], content)
        with open(saved, encoding="utf-8") as file:
            report = json.load(file)
    return Report(
        passed=report["gate"]["passed"],
        results=tuple(map(Result._read, report["results"])),
        text=text.decode(errors="replace"),
    )


def capabilities() -> dict[str, Capability]:
    """The capability matrix, by name: QNN_PROPERTY_..."""
    listed = json.loads(_run(["caps", "--format=json"]))["capabilities"]
    return {each["name"]: Capability._read(each) for each in listed}


def backend_path(backend: Literal["htp", "hta", "cpu"] = "htp") -> str:
    """Our library for a backend: the `backend_path` option of ONNX Runtime's QNN provider."""
    if backend not in ("htp", "hta", "cpu"):
        raise Error(f"there is no library for {backend!r}: only for htp, hta and cpu")
    return _native.library(backend)
