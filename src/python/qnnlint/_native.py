"""Where the command and the backend libraries are."""

import os
import sys

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def _locate(name: str, build_folder: str) -> str:
    """In a wheel they are inside the package. A build tree links the package in beside them."""
    bundled = os.path.join(_PACKAGE, "native")
    built = os.path.normpath(os.path.join(_PACKAGE, "..", "..", build_folder))
    return os.path.join(bundled if os.path.isdir(bundled) else built, name)


def command() -> str:
    return _locate("qnnlint", "cli")


def library(backend: str) -> str:
    return _locate(f"libqnnlint-{backend}.so", "backend")


def environment() -> dict[str, str]:
    """Has the command check ONNX models with this interpreter, unless the user chose another."""
    return {**os.environ, "QNNLINT_PYTHON": os.environ.get("QNNLINT_PYTHON") or sys.executable}
