"""The ONNX front end: a child process of `qnnlint check`, and no public interface.

It has ONNX Runtime's QNN provider load a model on a backend library, and ties what happened to the
nodes of the user's file. The command makes the verdict, applies the gate and writes the reports.
"""

from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    """Why the model cannot be checked at all, in one line for the user."""
