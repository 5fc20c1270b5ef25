"""Run ops on NumPy arrays through tests/exec/driver.c, and compare them with an oracle."""

import json
import os
import subprocess
from dataclasses import dataclass, field

import numpy as np

NUMPY_TYPES = {
    "INT_8": "i1", "INT_16": "i2", "INT_32": "i4", "INT_64": "i8",
    "UINT_8": "u1", "UINT_16": "u2", "UINT_32": "u4", "UINT_64": "u8",
    "FLOAT_16": "f2", "FLOAT_32": "f4", "FLOAT_64": "f8", "BOOL_8": "?", "BFLOAT_16": "u2",
    "SFIXED_POINT_4": "i1", "SFIXED_POINT_8": "i1", "SFIXED_POINT_16": "i2",
    "SFIXED_POINT_32": "i4", "UFIXED_POINT_4": "u1", "UFIXED_POINT_8": "u1",
    "UFIXED_POINT_16": "u2", "UFIXED_POINT_32": "u4",
}  # fmt: skip
NATIVE, INPUT, OUTPUT, STATIC, OMITTED = 0, 1, 2, 4, 5


class ExecutionError(Exception):
    """The executor refused to plan or to run."""


def datatype_of(array):
    return next(name for name, code in NUMPY_TYPES.items() if array.dtype == code)


@dataclass(eq=False)
class Tensor:
    """`data` holds stored values. With an `axis`, `scale` and `offset` have one per channel."""

    dims: tuple
    datatype: str = "FLOAT_32"
    scale: object = None
    offset: object = 0
    axis: int | None = None
    bitwidth: int = 0
    data: np.ndarray | None = None
    static: bool = False
    sparse: bool = False

    def _along_axis(self, values):
        shape = [-1 if axis == self.axis else 1 for axis in range(len(self.dims))]
        return np.reshape(values, shape)

    def real(self, stored=None):
        """The real numbers that stored values stand for."""
        stored = np.asarray(self.data if stored is None else stored, np.float64)
        if self.scale is None:
            return stored
        return (stored + self._along_axis(self.offset)) * self._along_axis(np.float32(self.scale))

    def quantize(self, real):
        bits = self.bitwidth or int(self.datatype.rsplit("_", 1)[1])
        low = -(2 ** (bits - 1)) if self.datatype.startswith("S") else 0
        steps = np.floor(np.float64(real) / self._along_axis(np.float32(self.scale)) + 0.5)
        stored = np.clip(steps - self._along_axis(self.offset), low, low + 2**bits - 1)
        return stored.astype(NUMPY_TYPES[self.datatype])

    def describe(self, name, role):
        scales = [] if self.scale is None else np.ravel(self.scale).tolist()
        kind = 1 + (self.axis is not None) + 2 * bool(self.bitwidth) if scales else 0
        return {
            "name": name,
            "role": role,
            "format": int(self.sparse),
            "datatype": self.datatype,
            "dims": [int(dim) for dim in self.dims],
            "encoding": kind,
            "bitwidth": self.bitwidth,
            "axis": self.axis or 0,
            "scales": scales,
            "offsets": np.broadcast_to(self.offset, len(scales)).tolist(),
        }


def tensor(array, **options):
    array = np.asarray(array)
    return Tensor(array.shape, datatype_of(array), data=array, **options)


def static(array):
    return tensor(array, static=True)


def quantized(real, datatype="UFIXED_POINT_8", **options):
    """A fixed-point tensor that holds `real`. Without a `scale`, the encoding spans its range."""
    if "scale" not in options:
        bits = options.get("bitwidth") or int(datatype.rsplit("_", 1)[1])
        low, high = min(float(np.min(real)), 0), max(float(np.max(real)), 1e-3)
        options["scale"] = (high - low) / (2**bits - 1)
        lowest = -(2 ** (bits - 1)) if datatype.startswith("S") else 0
        options["offset"] = round(low / options["scale"]) - lowest
    result = Tensor(np.shape(real), datatype, **options)
    result.data = result.quantize(real)
    return result


def as_param(value):
    """Python's numbers and lists take QNN's usual types; NumPy's keep their own."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)
    array = np.asarray(value)
    if array.dtype.kind == "i":
        return array.astype("i4" if (array < 0).any() else "u4")
    return array.astype("f4") if array.dtype.kind == "f" else array


@dataclass
class Node:
    """Operands are Tensors, or None when omitted."""

    type: str
    inputs: list
    outputs: list
    params: dict = field(default_factory=dict)


class _Request:
    def __init__(self, nodes, outputs, fed):
        self.tensors = []
        self.nodes = [self._describe(index, node) for index, node in enumerate(nodes)]
        self.outputs, self.fed = outputs, fed

    def _index(self, operand):
        if operand not in self.tensors:
            self.tensors.append(operand)
        return self.tensors.index(operand)

    def _param(self, name, value):
        array = as_param(value)
        if array.ndim:
            return {"name": name, "tensor": self._index(static(array))}
        return {"name": name, "datatype": datatype_of(array), "number": repr(float(array))}

    def _describe(self, index, node):
        return {
            "name": f"node{index}",
            "type": node.type,
            "inputs": [self._index(operand) for operand in node.inputs],
            "outputs": [self._index(operand) for operand in node.outputs],
            "params": [self._param(name, value) for name, value in node.params.items()],
        }

    def role(self, operand):
        if operand is None:
            return OMITTED
        if operand in self.outputs:
            return OUTPUT
        if operand.static:
            return STATIC
        return INPUT if operand.data is not None or operand in self.fed else NATIVE

    def having(self, role):
        return [operand for operand in self.tensors if self.role(operand) == role]

    def header(self, **options):
        tensors = [
            (operand or Tensor(())).describe(f"t{index}", self.role(operand))
            for index, operand in enumerate(self.tensors)
        ]
        return json.dumps({"tensors": tensors, "nodes": self.nodes, **options}).encode() + b"\n"


def _as_input(value):
    return value if value is None or isinstance(value, Tensor) else tensor(value)


def _as_output(value):
    if isinstance(value, tuple):
        return Tensor(value)
    if isinstance(value, np.ndarray | np.generic):
        return Tensor(value.shape, datatype_of(value))
    return value


def _assert_matches(actual, expected, rtol, atol):
    if isinstance(expected, Tensor):
        steps = 1 if expected.scale is not None else 0
        np.testing.assert_allclose(np.float64(actual), expected.data, rtol=0, atol=steps)
    elif expected.dtype.kind == "f":
        np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol)
    else:
        np.testing.assert_array_equal(actual, expected)


class Executor:
    """One driver process.

    `checked` holds the op types that have matched an oracle, and `history` the graphs that ran.
    """

    def __init__(self, driver):
        self.driver, self.process, self.checked = driver, None, set()
        self.history = []

    def close(self):
        process, self.process = self.process, None
        if process:
            process.communicate()
            assert process.returncode == 0, f"the driver ended with status {process.returncode}"

    def _send(self, header, operands, feed):
        self.process.stdin.write(header)
        for operand in operands:
            array = np.asarray(feed.get(operand, operand.data), NUMPY_TYPES[operand.datatype])
            assert array.shape == tuple(operand.dims)
            self.process.stdin.write(array.tobytes())
        self.process.stdin.flush()

    def _receive(self, request):
        line = self.process.stdout.readline()
        if not line:
            self.close()
        if line != b"\n":
            return ExecutionError(line.decode().strip())
        arrays = {}
        for operand in request.having(OUTPUT):
            arrays[operand] = np.empty(operand.dims, NUMPY_TYPES[operand.datatype])
            self.process.stdout.readinto(arrays[operand].reshape(-1).view("u1"))
        return [arrays[operand] for operand in request.outputs]

    def runs(self, nodes, outputs, feeds, fp16=False):
        """Run one plan once for each {Tensor: array} of `feeds`. Gives each run's outputs."""
        if not self.process:
            strict = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1", **os.environ}
            pipe = subprocess.PIPE
            self.process = subprocess.Popen([self.driver], stdin=pipe, stdout=pipe, env=strict)
        request = _Request(nodes, outputs, feeds[0])
        self._send(request.header(fp16=fp16, runs=len(feeds)), request.having(STATIC), {})
        results = []
        for feed in feeds:
            self._send(b"", request.having(INPUT), feed)
            results.append(self._receive(request))
        for result in results:
            if isinstance(result, ExecutionError):
                raise result
        self.history.append((nodes, outputs, feeds[0]))
        return results

    def graph(self, nodes, outputs, fp16=False):
        return self.runs(nodes, outputs, [{}], fp16)[0]

    def __call__(self, op_type, inputs, outputs, fp16=False, **params):
        """Run one op, and give its outputs' stored values.

        An input is an array or a Tensor. An output is a shape (of FLOAT_32), a Tensor, or an array
        to be like. Either may be None. A list of outputs gives a list.
        """
        several = isinstance(outputs, list)
        declared = [_as_output(output) for output in (outputs if several else [outputs])]
        node = Node(op_type, [_as_input(value) for value in inputs], declared, params)
        results = self.graph([node], [output for output in declared if output], fp16)
        return results if several else results[0]

    def compare(self, op_types, actual, expected, rtol=1e-5, atol=1e-6):
        """Compare results with an oracle's: a quantized Tensor to 1 step, an array by its type."""
        for got, wanted in zip(actual, expected, strict=True):
            _assert_matches(got, wanted, rtol, atol)
        self.checked.update(op_types)

    def check(self, op_type, inputs, expected, rtol=1e-5, atol=1e-6, **params):
        """Run one op with outputs like `expected` (one, or a list), and compare."""
        expected = expected if isinstance(expected, list) else [expected]
        actual = self(op_type, inputs, expected, **params)
        self.compare([op_type], actual, [e for e in expected if e is not None], rtol, atol)
