"""Elementwise primitives, reductions, audio features and random numbers."""

import numpy as np
from formats.mslite.case import Case, Old, respelled, typed
from formats.mslite.models import TYPE_IDS, constant


def unary(draw):
    x, positive = draw.reals(draw.size(2, 3), 5) * 3, draw.positive(draw.size(9, 19))
    for primitive in ("Abs", "Ceil", "Floor", "Neg", "Round", "Sin", "Square"):
        yield Case(primitive, [x], old=True)
    for primitive in ("Log", "Reciprocal", "Rsqrt", "Sqrt"):
        yield Case(primitive, [positive], old=True, tolerance=4e-4 if primitive == "Rsqrt" else 1e-4)
    # The runtime's cosine is a short polynomial, as its Rsqrt is an estimate.
    yield Case("Cos", [x], old=True, tolerance=2e-3)
    yield Case("Erf", [x])
    yield Case("Log1p", [positive])
    yield Case("Neg", [draw.reals()])
    yield Case("Abs", [draw.integers(5)], outputs=typed("int32"))
    special = np.array([1, np.inf, np.nan, -np.inf, 0], np.float32)
    yield Case("IsFinite", [special], outputs=typed("bool"), expected=[np.isfinite(special)])
    yield Case("LogicalNot", [draw.booleans(7)], outputs=typed("bool"), old=True)
    for attributes in ({}, {"base": 2, "scale": 0.5}):
        yield Case("ExpFusion", [x], attributes, old=Old("Exp", attributes))
    yield Case("ExpFusion", [x], {"base": 2, "scale": 0.5, "shift": 1}, expected=[2 ** (0.5 * x + 1)])
    yield Case("Clip", [x], {"min": -1, "max": 2.5}, old=True)
    yield Case("Clip", [x, constant([-1.0]), constant([2.0])], {"min": -1, "max": 2})
    for source, dtype in [(x, "int32"), (draw.integers(7), "float32"), (draw.booleans(7), "float32"), (x, "bool")]:
        twin = Old("Cast", {"srcT": TYPE_IDS[source.dtype.name], "dstT": TYPE_IDS[dtype]}, 1)
        yield Case("Cast", [source, constant([TYPE_IDS[dtype]])], outputs=typed(dtype), old=twin)
    yield Case("Dropout", [x], {"keep_prob": 0.3}, old=Old("Dropout", {"ratio": 0.7}), expected=[x])
    yield Case("Depend", [x], old=Old("Identity"), expected=[x])
    yield Case("Assert", [np.array([True])], outputs=typed("bool"), old=True, expected=[np.array([True])])
    yield Case("Depend", [x], old=True, expected=[x])


def activations(draw):
    x = draw.reals(draw.size(2, 3), 6) * 4
    bounds = {"alpha": 0.3, "min_val": -0.5, "max_val": 2}
    names = "RELU RELU6 SIGMOID ELU LEAKY_RELU SOFTPLUS TANH HSWISH HSIGMOID HARD_TANH SWISH"
    for name in names.split():
        yield Case(
            "Activation", [x], bounds | {"activation_type": name}, old=Old("Activation", bounds | {"type": name})
        )
    selu = 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))
    for name, y in {"ABS": abs(x), "SIGN": np.sign(x), "SOFTSIGN": x / (1 + abs(x)), "SELU": selu, "LINEAR": x}.items():
        yield Case("Activation", [x], {"activation_type": name}, expected=[y])
    for form in ({"approximate": False}, {"approximate": True}):
        yield Case("Activation", [x], form | {"activation_type": "GELU"}, old=Old("GeLU", form))
    yield Case("Elu", [x], {"alpha": 0.7}, old=True, expected=[np.where(x > 0, x, 0.7 * np.expm1(x))])
    twin = Old("LeakyReLU", {"negativeSlope": 0.2})
    yield Case("LeakyRelu", [x], {"negative_slope": 0.2}, old=twin, expected=[np.where(x > 0, x, 0.2 * x)])
    slopes = draw.weights(6)
    yield Case("PReLUFusion", [x.reshape(1, 1, -1, 6), slopes], old=Old("PReLU", {"slope": slopes.data}, 1))
    yield Case("PReLUFusion", [x.reshape(1, 1, -1, 6), draw.weights(1)], {"channel_shared": True})
    yield Case("GLU", [draw.reals(2, 6, 3)], {"axis": 1})


def binary(draw):
    m, n = draw.size(2, 3), draw.size(3, 7)
    a, b = draw.reals(2, 1, n) * 3, draw.positive(m, n) * draw.choice(1, -1)
    whole = [draw.integers(m, n), draw.integers(n, low=1, high=4) * draw.choice(1, -1)]
    for name in ("Add", "Sub", "Mul", "Div"):
        activation = draw.choice("RELU", "RELU6")
        twin = Old(name, {"activationType": activation})
        # The runtime forgets the activation of these two.
        plain = {"Sub": a - b, "Div": a / b}.get(name)
        expected = None if plain is None else [np.clip(plain, 0, 6 if activation == "RELU6" else None)]
        yield Case(f"{name}Fusion", [a, b], {"activation_type": activation}, old=twin, expected=expected)
        yield Case(f"{name}Fusion", [a, b])
        expected = [np.trunc(whole[0] / whole[1]).astype(np.int32)] if name == "Div" else None
        yield Case(f"{name}Fusion", whole, outputs=typed("int32"), expected=expected)
    yield Case("AddFusion", [draw.reals(), draw.reals()])
    yield Case("MulFusion", [draw.reals(0, 3), draw.reals(3)], expected=[np.zeros((0, 3), np.float32)])
    for primitive in ("FloorDiv", "FloorMod", "Maximum", "Minimum", "Mod", "RealDiv", "SquaredDifference"):
        yield Case(primitive, [a, b], old=True)
    for primitive in ("FloorMod", "Maximum", "Minimum", "Mod"):
        yield Case(primitive, whole, outputs=typed("int32"))
    for primitive in ("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"):
        yield Case(primitive, [a.round(), b.round()], outputs=typed("bool"), old=True)
    for primitive in ("LogicalAnd", "LogicalOr"):
        yield Case(primitive, [draw.booleans(m, n), draw.booleans(m, n)], outputs=typed("bool"), old=True)
        reals = [draw.booleans(m, n).astype(np.float32) for _ in range(2)]
        yield Case(primitive, reals, expected=[reals[0] * reals[1]] if primitive == "LogicalAnd" else None)
    three = [draw.reals(m, n) for _ in range(3)]
    yield Case("AddN", three, old=Old("AddN", {"N": 3}))
    for mode in ("PROD", "SUM", "MAXIMUM"):
        yield Case("Eltwise", three[:2], {"mode": mode}, old=True)
    yield Case("BiasAdd", [draw.reals(1, 2, m, n), draw.weights(n)], old=Old("BiasAdd", {"axis": [1]}))
    twin = Old("Power", {"power": 2.5, "scale": 0.5, "shift": 1}, 1)
    yield Case("PowFusion", [draw.positive(m, n), constant([2.5])], {"scale": 0.5, "shift": 1}, old=twin)
    yield Case("PowFusion", [three[0], constant([3.0])])
    yield Case("Where", [draw.booleans(m, n), *three[:2]], old=True)
    yield Case("Where", [draw.booleans(m, n) | np.eye(m, n, dtype=bool)], outputs=typed("int32"))
    yield Case("Select", [draw.booleans(m, n), *three[:2]], old=True)


def reductions(draw):
    x = draw.reals(*draw.shape(4))
    for mode in ("Mean", "Max", "Min", "Prod", "Sum", "SumSquare", "ASum", "L2"):
        axes, keep = draw.choice([1], [0, 2], [-1, 1]) if mode != "L2" else [2], draw.choice(False, True)
        twin = (
            Old("Reduce", {"mode": f"Reduce{mode}", "axes": axes, "keepDims": int(keep)}, 1) if mode != "L2" else False
        )
        # The runtime's maximum is never below zero.
        yield Case(
            "ReduceFusion",
            [x + 2 * (mode == "Max"), constant(axes)],
            {"mode": f"Reduce{mode}", "keep_dims": keep},
            old=twin,
        )
    yield Case("ReduceFusion", [x, constant([1, 2])], old=Old("Mean", {"axis": [1, 2]}, 1))
    yield Case("ReduceFusion", [x], {"mode": "ReduceSum", "keep_dims": True})
    yield Case("ReduceFusion", [x, constant([2])], {"mode": "ReduceSum", "reduce_to_end": True, "coeff": 0.5})
    yield Case("ReduceFusion", [draw.integers(3, 4), constant([1])], {"mode": "ReduceSum"}, typed("int32"))
    truths = draw.integers(6, 2, low=0, high=3) > 0
    yield Case("ReduceFusion", [truths, constant([1])], {"mode": "ReduceAll"}, typed("bool"))
    yield Case(
        "All",
        [truths, constant([1])],
        {"keep_dims": 1},
        typed("bool"),
        old=Old("All", {"keepDims": 1}),
        expected=[truths.all(1, keepdims=True)],
    )
    for name in ("ArgMax", "ArgMin"):
        yield Case(f"{name}Fusion", [x], {"axis": 1, "top_k": 1}, typed("int32"), old=Old(name, {"axis": 1}))
        yield Case(f"{name}Fusion", [x], {"axis": -1, "top_k": 2, "keep_dims": True, "out_max_value": True})
        yield Case(f"{name}Fusion", [x], {"axis": 2, "top_k": 1, "keep_dims": True}, typed("int32", "float32"))
    table = draw.reals(3, 7)
    yield Case("TopKFusion", [table, constant([3])], {"axis": -1}, typed("float32", "int32"), Old("TopK", {"k": 3}, 1))
    yield Case("TopKFusion", [table, constant([2])], {"axis": 0, "sorted": False}, typed("float32", "int32"))
    for exclusive, reverse in [(False, False), (True, False), (True, True)]:
        yield Case("CumSum", [table, constant([1])], {"exclusive": exclusive, "reverse": reverse})
    segments = np.array([2, 0, 2], np.int32)
    expected = [np.stack([table[segments == i].sum(0) for i in range(4)])]
    yield Case(
        "UnsortedSegmentSum",
        [table, segments, constant([4])],
        old=Old("UnsortedSegmentSum", {"numSegments": 4}, 2),
        expected=expected,
    )
    yield Case("SparseSegmentSum", [table, np.array([2, 0, 1, 2], np.int32), np.array([0, 0, 2, 2], np.int32)])


def mel_cepstrum(spectrogram, rate, low, high, bands, count):
    """Bin by bin, as TensorFlow documents its filter bank."""

    def mel(hertz):
        return 1127 * np.log1p(hertz / 700)

    peaks = np.linspace(mel(low), mel(high), bands + 2)
    spacing = rate / 2 / (spectrogram.shape[-1] - 1)
    energies = np.zeros((*spectrogram.shape[:-1], bands + 2))
    for i in range(int(1.5 + low / spacing), int(high / spacing) + 1):
        above = np.searchsorted(peaks, mel(i * spacing))
        share = (peaks[above] - mel(i * spacing)) / (peaks[above] - peaks[above - 1])
        energies[..., above - 1] += share * np.sqrt(spectrogram[..., i])
        energies[..., above] += (1 - share) * np.sqrt(spectrogram[..., i])
    cosines = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count)))
    return np.log(np.maximum(energies[..., 1:-1], 1e-12)) @ cosines * np.sqrt(2 / bands)


def signals(draw):
    x = draw.reals(2, 11)
    for length in (8, 14):
        spectrum = np.fft.rfft(x, length)
        yield Case(
            "Rfft",
            [x],
            {"fft_length": length},
            old=Old("Rfft", {"fftLength": length}),
            expected=[np.stack([spectrum.real, spectrum.imag], -1)],
        )
    pairs = draw.reals(3, 4, 2)
    yield Case("FftReal", [pairs], old=True, expected=[pairs[..., 0]])
    yield Case("FftImag", [pairs], old=True, expected=[pairs[..., 1]])
    audio = draw.reals(draw.size(20, 25), 2)
    frames = np.lib.stride_tricks.sliding_window_view(audio.T, 6, 1)[:, ::4] * np.hanning(7)[:-1]
    for power in (1, 2):
        attributes = {"window_size": 6, "stride": 4, "mag_square": power == 2}
        yield Case(
            "AudioSpectrogram",
            [audio],
            attributes,
            old=respelled("AudioSpectrogram", attributes),
            expected=[abs(np.fft.rfft(frames, 8)) ** power],
        )
    spectrogram = draw.positive(1, 3, 65)
    attributes = {"freq_lower_limit": 40, "freq_upper_limit": 3900, "filter_bank_channel_num": 9, "dct_coeff_num": 5}
    expected = [mel_cepstrum(spectrogram, 8000, 40, 3900, 9, 5)]
    yield Case(
        "Mfcc", [spectrogram, constant([8000])], attributes, old=respelled("Mfcc", attributes), expected=expected
    )


def random_numbers(draw):
    seed = draw.size(1, 1000)
    yield Case("UniformReal", [constant([3, 5])], {"seed": seed, "seed2": 7})
    yield Case("RandomNormal", [draw.reals(3, 5)], {"seed": seed, "mean": 1, "scale": 2})
    stand_in = Case("RandomNormal", [draw.reals(3, 5)], {"seed": seed, "scale": 1})
    yield Case("RandomStandardNormal", [constant([3, 5])], {"seed": seed}, stand_in=stand_in)


FAMILIES = [unary, activations, binary, reductions, signals, random_numbers]
