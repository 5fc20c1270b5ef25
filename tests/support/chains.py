"""Chains of nodes, each of which is fine or faulty in a chosen way."""

import json

FLOAT_32, FLOAT_64 = 0x0232, 0x0264
INPUT, OUTPUT, NATIVE, STATIC = 0, 1, 3, 4


def tensor(role, dims, data_type=FLOAT_32, **more):
    return {"type": role, "data_type": data_type, "dims": dims, **more}


def conv(name, kernel=1, weight_type=FLOAT_32):
    """A Conv2d that keeps its input's shape."""
    pad = kernel // 2
    weights = tensor(STATIC, [kernel, kernel, 4, 4], weight_type)
    params = {"stride": ([2], [1, 1]), "pad_amount": ([2, 2], [[pad, pad], [pad, pad]])}
    node = {
        "package": "qti.aisw",
        "type": "Conv2d",
        "input_names": [f"{name}.weight"],
        "tensor_params": {
            key: {f"{name}.{key}": tensor(STATIC, dims, 0x0132, data=data)}
            for key, (dims, data) in params.items()
        },
    }
    return name, node, {f"{name}.weight": weights}


def broken(name, kernel=1):
    """One `datatype` error on HTP."""
    return conv(name, kernel, FLOAT_64)


def custom(name, op="Mystery"):
    """One `custom-op` finding, which is unknown."""
    return name, {"package": "acme", "type": op, "input_names": []}, {}


def malformed(name):
    """One `missing-tensor` error."""
    return *conv(name)[:2], {}


def chain(*links):
    tensors = {"input": tensor(INPUT, [1, 8, 8, 4])}
    nodes = {}
    previous = "input"
    for name, node, constants in links:
        output = f"{name}.out"
        inputs = [previous, *node["input_names"]]
        nodes[name] = {**node, "input_names": inputs, "output_names": [output]}
        tensors |= constants | {output: tensor(NATIVE, [1, 8, 8, 4])}
        previous = output
    tensors[previous]["type"] = OUTPUT
    return {"graph": {"tensors": tensors, "nodes": nodes}}


def reordered(model):
    return {"graph": {key: dict(reversed(part.items())) for key, part in model["graph"].items()}}


def dump(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1))
    return path
