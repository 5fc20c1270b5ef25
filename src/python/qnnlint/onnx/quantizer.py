"""Says a finding's fix in the words of onnxruntime.quantization."""

import json
import re

from . import Json
from .graph import Graph

_QUANT_TYPES = {
    0x0304: "QInt4",
    0x0308: "QInt8",
    0x0316: "QInt16",
    0x0404: "QUInt4",
    0x0408: "QUInt8",
    0x0416: "QUInt16",
}
_ADDED_BY_QUANTIZER = re.compile(r"(_quantized|_QuantizeLinear_(Output|Input)).*")
_ADDED_BY_PROVIDER = re.compile(r"(_transpose|_reshape)+$")
_BY_RULE = {
    "fp16": "quantize it: quantize(model, output, get_qnn_qdq_config(model, calibration_data)); "
    "or pick a chip with FP16 (see qnnlint socs)",
    "quantization-axis": "quantize with per_channel=False",
    "weight-sign": "quantize with weight_type=QuantType.QInt8, or with per_channel=False",
}


def _original_name(graph: Graph, tensor: str) -> str:
    """Overrides go by the names of the float model."""
    writer = graph.writers.get(tensor)
    quantized_from = writer.inputs[0] if writer and writer.op == "QuantizeLinear" else tensor
    return _ADDED_BY_QUANTIZER.sub("", quantized_from)


def _is_weight(graph: Graph, tensor: str) -> bool:
    """The provider adds a suffix to a constant that it transposes or reshapes."""
    stem, suffix, _ = tensor.partition("_quantized")
    return any(map(graph.is_constant, (tensor, stem + suffix, _ADDED_BY_PROVIDER.sub("", tensor))))


def _override(edit: Json, symmetric: bool) -> str:
    settings = []
    if "data_type" in edit:
        settings.append(f'"quant_type": QuantType.{_QUANT_TYPES[edit["data_type"]]}')
    elif "scale" in edit:
        settings.append(f'"scale": np.array({edit["scale"]}, np.float32)')
        settings.append(f'"zero_point": np.array({-edit.get("offset", 0)})')
    if symmetric:
        settings.append('"symmetric": True')
    return f"[{{{', '.join(settings)}}}]"


def _settings(graph: Graph, edits: list[Json]) -> str | None:
    """None if an edit is beyond the quantizer."""
    arguments, overrides = [], []
    for edit in edits:
        if "data_type" in edit and edit["data_type"] not in _QUANT_TYPES:
            return None
        symmetric = "data_type" not in edit and "scale" not in edit
        if _is_weight(graph, edit["tensor"]) and "data_type" in edit:
            arguments.append(f"weight_type=QuantType.{_QUANT_TYPES[edit['data_type']]}")
        else:
            name = json.dumps(_original_name(graph, edit["tensor"]), ensure_ascii=False)
            overrides.append(f"{name}: {_override(edit, symmetric)}")
    if overrides:
        arguments.append(f"TensorQuantOverrides {{{', '.join(overrides)}}}")
    return " and ".join(dict.fromkeys(arguments))


def reword_fix(graph: Graph, finding: Json) -> Json | None:
    fix: Json = finding.get("fix", {})
    if finding["rule"] in _BY_RULE:
        return {**fix, "text": _BY_RULE[finding["rule"]]}
    settings = _settings(graph, fix.get("edits", []))
    if not settings:
        return fix or None
    _, separator, otherwise = fix["text"].partition("; or ")
    return {**fix, "text": f"quantize with {settings}{separator}{otherwise}"}
