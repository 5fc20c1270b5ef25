"""Recurrent ops and attention."""

import numpy as np
import pytest
from execution import ExecutionError, Node, Tensor, static, tensor
from onnx_oracle import onnx_runtime

STEPS, BATCH, INPUTS, UNITS = 4, 2, 3, 5
# For ONNX's gates i, o, f and c, the operands that take W, R, B and P.
LSTM_OPERANDS = [(16, 17, 21, 18), (3, 6, 9, 20), (1, 4, 7, 19), (2, 5, 8, None)]


def onnx_operands(normal, gates):
    """X, W, R, B, no lengths, and the initial state."""
    weights = [normal(1, gates * UNITS, size) for size in (INPUTS, UNITS)]
    bias, state = normal(1, 2 * gates * UNITS), normal(1, BATCH, UNITS)
    return [normal(STEPS, BATCH, INPUTS), *weights, bias, None, state]


@pytest.fixture
def lstm(normal):
    """The same operands for ONNX and for QNN."""
    theirs = [*onnx_operands(normal, 4), normal(1, BATCH, UNITS), normal(1, 3 * UNITS)]
    x, w, r, b, _, h, c, p = theirs
    ours = {0: x, 10: h[0], 11: c[0]}
    parts = [w[0], r[0], b.reshape(2, -1).sum(0), np.pad(p[0], (0, UNITS))]
    for gate, operands in enumerate(LSTM_OPERANDS):
        for operand, part in zip(operands, parts, strict=True):
            ours[operand] = np.split(part, 4)[gate]
    return theirs, [ours.get(index) for index in range(25)]


def onnx_lstm(operands, **attributes):
    y, h, c = onnx_runtime("LSTM", operands, outputs=3, hidden_size=UNITS, **attributes)
    return [y[:, 0], c[0], h[0]]


@pytest.mark.parametrize("time_major", [True, False])
@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_lstm(execute, lstm, direction, time_major):
    theirs, ours = lstm
    expected = onnx_lstm(theirs, direction=direction)
    if not time_major:
        ours[0], expected[0] = ours[0].swapaxes(0, 1), expected[0].swapaxes(0, 1)
    params = {"direction": int(direction == "reverse"), "time_major": time_major}
    execute.check("Lstm", ours, expected, atol=1e-5, **params)


def test_an_lstm_without_an_input_gate_couples_it_to_the_forget_gate(execute, lstm):
    theirs, ours = lstm
    for operand in LSTM_OPERANDS[0]:
        ours[operand] = None
    for array in (theirs[1][0], theirs[2][0], *theirs[3].reshape(2, -1), theirs[7][0]):
        array[:UNITS] = -array[2 * UNITS : 3 * UNITS]  # 1 - sigmoid(a) is sigmoid(-a)
    execute.check("Lstm", ours, onnx_lstm(theirs), atol=1e-5)


def test_one_lstm_step_with_layer_norm_projection_and_clipping(execute, normal, lstm):
    ours = lstm[1]
    ours[0], ours[10] = x, h = normal(BATCH, INPUTS), normal(BATCH, 2)
    ours[22], ours[23] = normal(2, UNITS), normal(2)
    ours[18:21] = None, None, None

    def gate(operands, norm):
        w, r, b, _ = operands
        ours[r], ours[norm] = normal(UNITS, 2), normal(UNITS)
        sums = x @ ours[w].T + h @ ours[r].T
        return onnx_runtime("LayerNormalization", [sums, ours[norm], ours[b]], epsilon=0.0)

    i, o, f, c = map(gate, LSTM_OPERANDS, [12, 15, 13, 14])
    i, o, f, c = *(1 / (1 + np.exp(-a)) for a in (i, o, f)), np.tanh(c)
    cell = np.clip(f * ours[11] + i * c, -0.5, 0.5)
    hidden = o * np.tanh(cell)
    y = np.clip(hidden @ ours[22].T + ours[23], -0.75, 0.75)
    limits = {"cell_clip_threshold": 0.5, "output_clip_threshold": 0.75}
    execute.check("Lstm", ours, [y, cell, y, i, f, c, o, hidden], atol=1e-5, **limits)


def test_state_lasts_until_it_is_reset(execute, lstm):
    theirs, ours = lstm
    whole = onnx_lstm(theirs)[0]
    x, reset, y = Tensor((2, BATCH, INPUTS)), Tensor((), "BOOL_8"), Tensor((2, BATCH, UNITS))
    inputs = [x, *(None if array is None else static(array) for array in ours[1:24]), reset]
    first, second = np.split(ours[0], 2)
    feeds = [{x: first, reset: False}, {x: second, reset: False}, {x: first, reset: True}]
    results = execute.runs([Node("Lstm", inputs, [y])], [y], feeds)
    expected = [whole[:2], whole[2:], whole[:2]]
    execute.compare(["Lstm"], [outputs[0] for outputs in results], expected, atol=1e-5)


def test_lstm_weights_of_the_wrong_size_are_refused(execute, normal, lstm):
    ours = lstm[1]
    ours[17] = normal(UNITS, UNITS - 1)
    with pytest.raises(ExecutionError, match=r"is \[5,4\], expected \[5,5\]"):
        execute("Lstm", ours, (STEPS, BATCH, UNITS))


@pytest.mark.parametrize("linear", [0, 1])
@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_gru(execute, normal, direction, linear):
    theirs = x, w, r, b, _, h = onnx_operands(normal, 3)
    attributes = {"hidden_size": UNITS, "direction": direction, "linear_before_reset": linear}
    y, last = onnx_runtime("GRU", theirs, outputs=2, **attributes)
    ours = [x, *np.split(w[0], 3), *np.split(r[0], 3), *np.split(b[0], 6), h]
    params = {"direction": int(direction == "reverse"), "linear_before_reset": linear}
    execute.check("Gru", ours, [y[:, 0], last], atol=1e-5, **params)


@pytest.mark.parametrize("interleaved", [0, 1])
@pytest.mark.parametrize("positions", [None, np.int64([[4, 0, 2], [1, 1, 3]])])
def test_rotary_embedding(execute, normal, positions, interleaved):
    angles = normal(2, 3, 3) if positions is None else normal(5, 3)
    inputs = [normal(2, 2, 3, 8), np.cos(angles), np.sin(angles), positions]
    params = {"interleaved": interleaved, "rotary_embedding_dim": 6}
    expected = onnx_runtime("RotaryEmbedding", inputs, opset=23, **params)
    execute.check("RotaryEmbedding", inputs, expected, **params)


def test_a_position_past_the_table_is_an_error(execute, normal):
    inputs = [normal(1, 1, 1, 2), normal(5, 1), normal(5, 1), tensor(np.int64([[5]]))]
    with pytest.raises(ExecutionError, match="index 5 is out of range"):
        execute("RotaryEmbedding", inputs, (1, 1, 1, 2))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("rotary", [0, 1])
@pytest.mark.parametrize(("tokens", "totals"), [(3, [3, 3]), (1, [5, 2]), (2, [6])])
def test_group_query_attention(execute, normal, tokens, totals, rotary, packed):
    batch, size, capacity = len(totals), 16, 8
    query, key, value = (normal(batch, tokens, heads * size) for heads in (4, 2, 2))
    if packed:
        query, key, value = np.concatenate([query, key, value], -1), None, None
    is_past = np.arange(capacity)[:, None] < np.reshape(totals, (-1, 1, 1, 1)) - tokens
    past = [normal(batch, 2, capacity, size) * is_past for _ in range(2)]
    angles = normal(capacity, size // 2)
    tables = [np.cos(angles), np.sin(angles)] if rotary else []
    lengths = [np.int32(totals) - 1, np.array(max(totals), "i4")]
    params = {"num_heads": 4, "kv_num_heads": 2, "do_rotary": rotary}
    theirs = [query, key, value, *past, *lengths, *tables]
    expected = onnx_runtime("GroupQueryAttention", theirs, 3, domain="com.microsoft", **params)
    ours = [query, *lengths, key, value, *past, *tables]
    execute.check("GroupQueryAttention", ours, expected, atol=1e-5, **params)
