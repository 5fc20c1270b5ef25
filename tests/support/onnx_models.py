"""Small ONNX models, written in ONNX's text form. `y = Op(x)` is a node named after its output."""

import numpy as np
import onnx
import onnx.parser


def model(signature, body, opset=17, named=True, functions="", **weights):
    header = f'<ir_version: 10, opset_import: ["": {opset}, "local": 1]>'
    proto = onnx.parser.parse_model(f"{header} m {signature} {{ {body} }} {functions}")
    for node in proto.graph.node if named else []:
        node.name = "make_" + node.output[0]
    for name, value in weights.items():
        proto.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
    return proto


def unary(*ops, shape="1,8", **options):
    """A chain, whose nodes are make_t0, make_t1, ... and last make_y."""
    names = ["x", *(f"t{i}" for i in range(len(ops) - 1)), "y"]
    body = "\n".join(f"{names[i + 1]} = {op}({names[i]})" for i, op in enumerate(ops))
    return model(f"(float[{shape}] x) => (float[{shape}] y)", body, **options)


def convolution():
    return model(
        "(float[1,4,8,8] x) => (float[1,4,8,8] y)",
        "c = Conv(x, w) e = Erf(c) y = Relu(e)",
        w=np.ones((4, 4, 1, 1), np.float32),
    )


def gelu():
    return model(
        "(float[1,8] x) => (float[1,8] y)",
        "d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(x, a) y = Mul(m, half)",
        root=np.float32(2**0.5),
        one=np.float32(1),
        half=np.float32(0.5),
    )


def quantized_product(weight_type):
    """16-bit activations, with the names that ONNX Runtime's quantizer gives."""
    return model(
        "(float[1,8] x) => (float[1,8] y)",
        """xq = QuantizeLinear(x, s, z) xd = DequantizeLinear(xq, s, z)
           wd = DequantizeLinear(w_quantized, s, wz) p = MatMul(xd, wd)
           pq = QuantizeLinear(p, s, z) y = DequantizeLinear(pq, s, z)""",
        opset=21,
        s=np.float32(0.01),
        z=np.uint16(100),
        wz=weight_type(0),
        w_quantized=np.ones((8, 8), weight_type),
    )
