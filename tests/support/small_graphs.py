"""Graphs in the hand-written dialect, and the files that running one needs."""

import io
import json
import tarfile

import numpy as np


def tensor(role, dims=(1, 4), data_type="FLOAT_32", scale=None, offset=0, **members):
    if scale:
        members["quant_params"] = {"scale_offset": {"scale": scale, "offset": offset}}
    return {"type": role, "data_type": data_type, "dims": list(dims), **members}


def node(op, inputs, outputs, **members):
    return {"type": op, "input_names": inputs, "output_names": outputs, **members}


def save_graph(path, tensors, nodes):
    path.write_text(json.dumps({"graph": {"tensors": tensors, "nodes": nodes}}))
    return path


def save_floats(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.asarray(values, "f4").tofile(path)


def load_floats(path):
    return np.fromfile(path, "f4").tolist()


def save_tar(path, members, tar_format=tarfile.USTAR_FORMAT):
    """`members` are pairs of a name and its float32 values."""
    with tarfile.open(path, "w", format=tar_format) as archive:
        for name, values in members:
            contents = np.asarray(values, "f4").tobytes()
            entry = tarfile.TarInfo(name)
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
