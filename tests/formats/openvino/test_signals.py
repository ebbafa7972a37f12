import itertools

import numpy as np
from formats.openvino.oracle import differential, op, openvino_outputs
from harness import assert_close

COORDINATES = ("half_pixel", "pytorch_half_pixel", "asymmetric", "tf_half_pixel_for_nn", "align_corners")
ROUNDINGS = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil", "simple")


def interpolate(c, x, by_sizes, **settings):
    """In opset4 and in opset11. One axis grows and the other shrinks."""
    sizes, scales = c.pick([11, 4], [3, 12], [1, 16]), c.pick([2.0, 0.5], [0.7, 1.6])
    settings["shape_calculation_mode"] = "sizes" if by_sizes else "scales"
    if not settings["mode"].endswith("pillow"):
        c.add(op("Interpolate", 4, x, sizes, scales, [2, 3], **settings))
    c.add(op("Interpolate", 11, x, sizes if by_sizes else scales, [2, 3], **settings))


def assert_within_one_step(ours, theirs):
    assert np.abs(np.int32(ours) - theirs).max() <= 1


@differential
def test_interpolate(c):
    x = c.input((2, 3, 7, 8))
    for coordinates, by_sizes in itertools.product(COORDINATES, (True, False)):
        for rounding in ROUNDINGS:
            interpolate(
                c, x, by_sizes, mode="nearest", coordinate_transformation_mode=coordinates, nearest_mode=rounding
            )
        for mode in ("linear", "linear_onnx", "cubic"):
            interpolate(
                c, x, by_sizes, mode=mode, coordinate_transformation_mode=coordinates, cube_coeff=c.pick(-0.75, -0.5)
            )
    for mode, by_sizes in itertools.product(("bilinear_pillow", "bicubic_pillow"), (True, False)):
        interpolate(c, x, by_sizes, mode=mode, cube_coeff=-0.5)
    interpolate(c, x, True, mode="linear_onnx", pads_begin=[0, 0, 1, 0], pads_end=[0, 0, 2, 1])
    by_sizes = {"shape_calculation_mode": "sizes"}
    for sizes in ([3, 4], [7, 5], [9, 12]):
        c.add_by_reference(op("Interpolate", 11, x, sizes, [2, 3], mode="linear", antialias=True, **by_sizes))
    c.add(op("Interpolate", 11, x, [2, 3, 9, 5], mode="cubic", **by_sizes))
    c.add(op("Interpolate", 11, c.input((1, 2, 3, 4, 5)), [5, 3, 7], [2, 3, 4], mode="linear_onnx", **by_sizes))
    c.add(op("Interpolate", 11, c.input((1, 2, 5, 3), np.uint8, 0, 255), [7, 4], [2, 3], mode="nearest", **by_sizes))
    for mode in ("linear_onnx", "cubic", "bilinear_pillow"):
        image = c.input((1, 3, 9, 8), np.uint8, 0, 255)
        c.add(op("Interpolate", 11, image, [13, 5], [2, 3], mode=mode, **by_sizes), assert_within_one_step)
    dynamic = c.given(c.values((1, 2, 6, 9)), (1, 2, -1, -1))
    c.add(op("Interpolate", 11, dynamic, [1.5, 1 / 3], [2, 3], mode="linear_onnx", shape_calculation_mode="scales"))


@differential
def test_interpolate_opset1(c):
    x = c.input((2, 3, 7, 8))
    for mode, aligns, sizes in itertools.product(("nearest", "linear", "cubic"), (True, False), ([11, 5], [4, 16])):
        c.add(op("Interpolate", 1, x, sizes, axes=[2, 3], mode=mode, align_corners=aligns))
    c.add(op("Interpolate", 1, x, [3, 5], axes=[2, 3], mode="linear", pads_begin=[0, 0, 1, 0], pads_end=[0, 0, 0, 2]))
    # Without aligned corners, the axes decide where cells lie.
    volume = c.input((1, 2, 5, 6, 7))
    for aligns, antialias in itertools.product((True, False), repeat=2):
        linear = {"mode": "linear", "align_corners": aligns, "antialias": antialias}
        c.add(op("Interpolate", 1, x, [3, 5], axes=[2, 3], **linear))
        c.add(op("Interpolate", 1, x, [13], axes=[3], **linear))
        c.add(op("Interpolate", 1, x, [2, 3, 12, 5], axes=[0, 1, 2, 3], **linear))
        c.add(op("Interpolate", 1, c.input((2, 3, 7)), [11], axes=[2], **linear))
        c.add(op("Interpolate", 1, volume, [2, 4, 3] if antialias else [7, 4, 12], axes=[2, 3, 4], **linear))


@differential
def test_interpolate_by_area(c):
    """OpenVINO cannot run it. Repeating each cell makes every stretch a whole number of cells."""
    x = c.values((2, 3, 7, 8))
    for height, width in ((3, 4), (10, 1)):
        means = x.repeat(height, 2).repeat(width, 3).reshape(2, 3, height, 7, width, 8).mean((3, 5))
        node = op("Interpolate", 1, c.given(x), [height, width], axes=[2, 3], mode="area", align_corners=False)
        c.add(node, expected=[means])
    pairs = np.concatenate([x, x[:, :, -1:]], 2).reshape(2, 3, 4, 2, 8).mean(3)
    c.add(op("Interpolate", 1, c.given(x), [4], axes=[2], mode="area", align_corners=True), expected=[pairs])


def assert_same_colours(ours, theirs):
    """OpenVINO fuses the multiplications and additions, so a rare tie rounds the other way."""
    assert_within_one_step(ours, theirs)
    assert np.mean(ours != theirs) < 0.02


@differential
def test_colours(c):
    for order, dtype in itertools.product(("RGB", "BGR"), (np.uint8, np.float32)):
        shapes = (2, 6, 6, 1), (2, 4, 6, 1), (2, 2, 3, 2), (2, 2, 3, 1), (2, 2, 3, 1)
        whole, y, uv, u, v = (c.input(shape, dtype, 0, 255) for shape in shapes)
        for name, planes in (("NV12", [whole]), ("NV12", [y, uv]), ("I420", [whole]), ("I420", [y, u, v])):
            c.add(
                op(f"{name}to{order}", 8, *planes), compare=assert_same_colours if dtype is np.uint8 else assert_close
            )


def as_pairs(numbers):
    return np.float32(np.stack([numbers.real, numbers.imag], -1))


@differential
def test_fourier(c):
    """Against NumPy: OpenVINO's CPU runtime fails to compile some of these."""
    reals = c.values((2, 5, 8))
    numbers = reals + 1j * c.values(reals.shape)
    for axes, *given in ([[1]], [[-1, 1]], [[1, 2], [7, 5]], [[2, 0], [-1, 3]]):
        sizes = given[0] if given else [-1] * len(axes)
        lengths = [reals.shape[axis] if size == -1 else size for axis, size in zip(axes, sizes, strict=True)]
        for name, transform in (("DFT", np.fft.fftn), ("IDFT", np.fft.ifftn)):
            expected = as_pairs(transform(numbers, lengths, axes))
            c.add(op(name, 7, c.given(as_pairs(numbers)), axes, *given), expected=[expected])
        half = np.fft.rfftn(reals, lengths, axes)
        c.add(op("RDFT", 9, c.given(reals), axes, *given), expected=[as_pairs(half)])
        expected = np.float32(np.fft.irfftn(half, lengths if given else None, axes))
        c.add(op("IRDFT", 9, c.given(as_pairs(half)), axes, *given), expected=[expected])


@differential
def test_short_time_fourier(c):
    window = c.values((7,), low=0.5, high=1)
    for shape, transposes in itertools.product(((45,), (2, 40)), (True, False)):
        c.add(op("STFT", 15, c.input(shape), window, 10, 3, transpose_frames=transposes))
    forward = op("STFT", 15, c.input((2, 40)), window, 10, 3, transpose_frames=True)
    spectra = c.given(openvino_outputs(c.model(forward.outputs()), c.inputs)[0])
    for center, normalized, length in itertools.product((True, False), (True, False), ([], [25], [50])):
        c.add(op("ISTFT", 16, spectra, window, 10, 3, *length, center=center, normalized=normalized))
