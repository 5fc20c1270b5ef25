"""Transforms, random numbers and the stateful Buffer."""

import functools

import numpy as np
import pytest
from execution import ExecutionError, Node, Tensor
from numpy.lib.stride_tricks import sliding_window_view


@pytest.mark.parametrize(("parts", "onesided"), [(1, True), (1, False), (2, False)])
@pytest.mark.parametrize("windowed", [False, True])
def test_stft(execute, normal, parts, onesided, windowed):
    signal, window = normal(2, 30, parts), np.float32(np.hanning(9)) if windowed else None
    frames = sliding_window_view(signal @ [1, 1j][:parts], 9, 1)[:, ::4]
    spectrum = np.fft.fft(frames * (window if windowed else 1))[..., : 5 if onesided else 9]
    expected = np.float32(np.stack([spectrum.real, spectrum.imag], -1))
    length = {} if windowed else {"frame_length": 9}
    execute.check("Stft", [signal, window], expected, frame_step=4, onesided=onesided, **length)


def test_hadamard_transform(execute, normal):
    x, sylvester = normal(3, 16), functools.reduce(np.kron, [[[1, 1], [1, -1]]] * 4)
    execute.check("HadamardTransform", [x], np.float32(x @ sylvester * 3 / 4), scale=3.0)
    with pytest.raises(ExecutionError, match="12 is not a power of two"):
        execute("HadamardTransform", [normal(12)], (12,))


@pytest.mark.parametrize(
    ("op", "params", "distribution"),
    [
        ("RandomUniformLike", {"low": -1.0, "high": 3.0}, "uniform"),
        ("RandomNormalLike", {"mean": 2.0, "scale": 0.5}, "normal"),
    ],
)
def test_random_numbers_have_numpys_distribution(execute, rng, op, params, distribution):
    drawn = execute(op, [np.uint32([200, 200])], (200, 200), **params)
    reference = getattr(rng, distribution)(*params.values(), drawn.size)
    levels = np.linspace(0.01, 0.99, 50)
    execute.compare([op], [np.quantile(drawn, levels)], [np.quantile(reference, levels)], atol=0.05)


def test_a_seed_fixes_the_sequence_and_each_run_continues_it(execute):
    def two_runs(seed):
        y = Tensor((8,))
        inputs = [
            Tensor((1,), "UINT_32", data=np.uint32([8])),
            Tensor((1,), data=np.float32([seed])),
        ]
        return np.ravel(execute.runs([Node("RandomUniformLike", inputs, [y])], [y], [{}, {}]))

    assert two_runs(1).tolist() == two_runs(1).tolist()
    assert len({*two_runs(1), *two_runs(2)}) == 32


def buffered(execute, frames, resets=(), **params):
    x, reset, y = Tensor((2, 1, 3)), Tensor((), "BOOL_8"), Tensor((2, 4, 3))
    node = Node("Buffer", [x, reset], [y], {"buffer_size": 4, "buffer_dim": 1, **params})
    feeds = [{x: frames[:, i : i + 1], reset: i in resets} for i in range(frames.shape[1])]
    return [window for (window,) in execute.runs([node], [y], feeds)]


def test_a_full_buffer_is_a_sliding_window(execute, normal):
    frames = normal(2, 8, 3)
    expected = sliding_window_view(frames, 4, 1).transpose(1, 0, 3, 2)
    execute.compare(["Buffer"], buffered(execute, frames)[3:], list(expected))


@pytest.mark.parametrize(
    ("mode", "windows"),
    [
        (1, ["1000", "1200", "1230", "1234", "3450", "3456", "7000"]),
        (2, ["0001", "0012", "0123", "1234", "3450", "3456", "0007"]),
    ],
)
def test_a_buffer_fills_strides_and_resets(execute, mode, windows):
    frames = np.broadcast_to(np.arange(1, 8)[:, None], (2, 7, 3))
    results = buffered(execute, frames, resets=[6], mode=mode, stride=2)
    assert ["".join(f"{value:.0f}" for value in y[1, :, 2]) for y in results] == windows


def test_buffer_padding_is_refused(execute, normal):
    with pytest.raises(ExecutionError, match="buffer_padding"):
        buffered(execute, normal(2, 1, 3), buffer_padding=1)
