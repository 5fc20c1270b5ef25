"""`python -m qnnlint.onnx`: reads a model from standard input, and writes FOLDER/result.json."""

import argparse
import importlib.util
import json
import os
import sys
from pathlib import Path

from . import Json, Refusal

_NEEDED = ("onnx", "onnxruntime", "onnxruntime_qnn")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m qnnlint.onnx",
        description="A part of `qnnlint check model.onnx`, which is the command to run.",
    )
    parser.add_argument("--folder", type=Path, required=True, help="an empty folder to work in")
    parser.add_argument("--data-folder", type=Path, default=Path(), help="holds external data")
    parser.add_argument("--backend", default="htp", help="htp, hta or cpu")
    parser.add_argument("--library", help="a backend library")
    parser.add_argument("--locate", action="store_true", help="only find the bundled library")
    parser.add_argument("--foreign", action="store_true", help="the library is not qnnlint's")
    parser.add_argument("--dim", action="append", default=[], metavar="NAME=SIZE")
    parser.add_argument("--provider-option", action="append", default=[], metavar="KEY=VALUE")
    return parser.parse_args()


def _check(arguments: argparse.Namespace) -> Json:
    missing = [name for name in _NEEDED if not importlib.util.find_spec(name)]
    if missing:
        raise Refusal(
            f"this needs {', '.join(missing)}, which {sys.executable} lacks. "
            'Run: pip install "qnnlint[onnx]"'
        )

    if arguments.locate:
        import onnxruntime_qnn

        return {"library": onnxruntime_qnn.get_qnn_htp_path()}

    from .model import read_model

    sizes = {name: int(size) for name, size in (dim.rsplit("=", 1) for dim in arguments.dim)}
    model = read_model(sys.stdin.buffer, arguments.data_folder, sizes)

    # Only now, so that ONNX Runtime's own memory does not add to the peak of reading.
    from .result import check, place
    from .session import Loader

    options = dict(option.split("=", 1) for option in arguments.provider_option)
    loader = Loader(model, arguments.backend, arguments.library, options, arguments.folder)
    return place(loader) if arguments.foreign else check(loader)


def _main() -> None:
    arguments = _parse_arguments()
    try:
        result = _check(arguments)
    except Refusal as refusal:
        result = {"refusal": str(refusal)}
    except MemoryError:
        result = {"refusal": "out of memory"}
    except ImportError:
        raise  # the command answers that with the install line
    except Exception as error:
        result = {"refusal": f"the ONNX front end failed on it: {error!r}"}
    text = json.dumps({"format_version": 1, **result}, ensure_ascii=False)
    (arguments.folder / "result.json").write_text(text, encoding="utf-8", errors="replace")
    os._exit(0)  # taking ONNX Runtime down in order would only cost time


_main()
