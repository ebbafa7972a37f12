import itertools

import numpy as np
from formats.openvino.oracle import differential, op

NONE = np.zeros(0, np.int64)


@differential
def test_shapes(c):
    x = c.input((2, 1, 3, 1, 4))
    dynamic = c.given(c.values((2, 1, 6)), (-1, 1, -1))
    c.add(op("ShapeOf", 1, dynamic))
    c.add(op("ShapeOf", 3, x, output_type="i32"))
    c.add(op("ShapeOf", 3, c.input(()), output_type="i64"))
    c.add(op("Reshape", 1, x, [0, -1, 2], special_zero=True))
    c.add(op("Reshape", 1, c.input((2, 0, 3)), [0, 5], special_zero=False))
    c.add(op("Reshape", 1, c.input((1, 1)), NONE, special_zero=False))
    c.add(op("Reshape", 1, x, c.given(np.array([4, -1])), special_zero=False))
    for axes in ([], [[1]], [[-2, 1]], [NONE], [[0, 1]]):
        c.add(op("Squeeze", 1, x, *axes))
    c.add(op("Squeeze", 15, x, [1, 2], allow_axis_skip=True), expected=[c.inputs["input0"][:, 0]])
    for axes in (0, [-1, 1]):
        c.add(op("Unsqueeze", 1, dynamic, axes))
    for order in (c.random.permutation(5), NONE):
        c.add(op("Transpose", 1, x, order))


@differential
def test_repeating_and_generating(c):
    x = c.input((3, 1))
    c.add(op("Broadcast", 1, x, [2, 3, 4], 0, mode="numpy"))
    c.add(op("Broadcast", 3, c.input(()), [2, 3], mode="numpy"))
    c.add(op("Broadcast", 3, x, [2, 1, 4], mode="bidirectional"))
    c.add(op("Broadcast", 3, c.input((3, 2)), [4, 3, 5, 2], [1, 3], mode="explicit"))
    for repeats in ([2, 3], [2], [2, 1, 3]):
        c.add(op("Tile", 1, c.input((3, 2), c.pick(np.float32, np.int32)), repeats))
    c.add(op("Range", 1, c.given(np.int32(9)), np.int32(-4), np.int32(-3)))
    c.add(op("Range", 4, c.given(np.float32(0.5)), 3.0, 0.3, output_type="f32"))
    c.add(op("Range", 4, 0, c.given(np.int32(5)), 1, output_type="i64"))
    c.add_by_reference(op("Range", 4, c.given(np.int32(5)), 1, 1, output_type="i32"))
    c.add(op("Eye", 9, c.given(np.int32(3)), np.int32(5), np.int32(1), output_type="f32"))
    c.add(op("Eye", 9, [4], [3], c.given(np.array([-2])), [2, 1], output_type="i32"))
    for axis in (0, 1, -1):
        c.add(op("OneHot", 1, c.input((2, 3), np.int64, -1, 5), 5, 2.0, -1.0, axis=axis))
    c.add(op("OneHot", 16, c.input((9,), np.int32, -6, 5), 5, 1, 0, axis=-1, negative_indices_mode="normalize"))


@differential
def test_joining_and_cutting(c):
    x = c.input((4, 6, 5))
    c.add(op("Concat", 1, x, c.input((4, 0, 5)), c.input((4, 1, 5)), axis=-2))
    c.add(op("Split", 1, x, 1, num_splits=3))
    c.add(op("VariadicSplit", 1, x, -1, [2, -1, 1]))
    c.add(op("VariadicSplit", 1, x, 1, c.given(np.array([1, -1, 2]))))
    c.add(op("Slice", 8, x, [1, -2], [2**62, -(2**62)], [2, -1]))
    c.add(op("Slice", 8, x, c.given(np.array([-4, 3])), [9, 1], [1, 1], [-1, 0]))
    c.add(op("SliceScatter", 15, x, c.input((2, 6, 3)), [4, 1], [-9, 3], [-2, 1], [2, 0]))
    for masks in (
        {},
        {"begin_mask": [1, 0, 1], "end_mask": [0, 1, 0]},
        {"shrink_axis_mask": [0, 1, 0]},
        {"new_axis_mask": [1, 0, 0]},
        {"ellipsis_mask": [0, 1, 0], "new_axis_mask": [1, 0, 0]},
    ):
        settings = {"begin_mask": [0, 0, 0], "end_mask": [0, 0, 0], **masks}
        c.add(op("StridedSlice", 1, x, [1, -5, 4], [3, 9, 0], [1, 2, -2], **settings))
    c.add(op("StridedSlice", 1, x, c.given(np.array([1])), [-1], begin_mask=[0], end_mask=[0]))
    for mode in ("constant", "edge", "reflect", "symmetric"):
        c.add(op("Pad", 1, x, [0, 2, 1], [3, 0, 2], pad_mode=mode))
        c.add(op("Pad", 12, x, [0, -2, 1], [-1, 1, 2], pad_mode=mode))
    c.add(op("Pad", 1, x, [1, 0, 1], [0, 0, 2], 7.5, pad_mode="constant"))


@differential
def test_reordering(c):
    x = c.input((3, 4, 5))
    c.add(op("Reverse", 1, x, [0, 2], mode="index"))
    c.add(op("Reverse", 1, x, [False, True, True], mode="mask"))
    c.add(op("ReverseSequence", 1, x, c.input((5,), np.int32, 1, 4), batch_axis=2, seq_axis=1))
    c.add(op("Roll", 7, x, [1, -7, 2], [0, -1, 0]))
    c.add(op("Roll", 7, x, 2, -2))
    for mode in ("blocks_first", "depth_first"):
        c.add(op("DepthToSpace", 1, c.input((2, 12, 3, 2)), block_size=2, mode=mode))
        c.add(op("DepthToSpace", 1, c.input((1, 16, 1, 3, 2)), block_size=2, mode=mode))
        c.add(op("SpaceToDepth", 1, c.input((2, 2, 6, 3)), block_size=3, mode=mode))
    c.add(op("SpaceToBatch", 2, c.input((2, 3, 5, 4)), [1, 1, 2, 3], [0, 0, 1, 0], [0, 0, 0, 2]))
    c.add(op("BatchToSpace", 2, c.input((12, 3, 2, 4)), [1, 2, 3, 1], [0, 1, 0, 0], [0, 0, 2, 1]))
    for axis in (1, -1):
        c.add(op("ShuffleChannels", 3, c.input((2, 6, 2, 12)), axis=axis, group=3))


@differential
def test_gathering(c):
    x = c.input((2, 3, 4, 5))
    c.add(op("Gather", 1, x, c.input((2, 3), np.int32, 0, 3), 2))
    c.add(op("Gather", 7, x, c.input((2, 6), np.int64, 0, 4), -1, batch_dims=1))
    c.add(op("Gather", 8, x, c.input((2, 9), np.int64, -6, 6), 2, batch_dims=-1))
    c.add(op("Gather", 8, x, -1, 1))
    c.add(op("Gather", 8, x, c.input((0,), np.int64), 1))
    c.add(op("GatherElements", 6, x, c.input((2, 7, 4, 5), np.int32, 0, 2), axis=-3))
    for opset, batch in itertools.product((5, 8), (0, 1, 2)):
        c.add(op("GatherND", opset, x, c.input((2, 3, 4, 2), np.int32, 0, 1), batch_dims=batch))
    c.add(op("NonZero", 3, c.input((3, 4, 2), np.int32, -1, 1), output_type="i32"))
    c.add(op("NonZero", 3, c.given(np.float32(3))))
    for right in (False, True):
        ascending = np.sort(c.values((2, 7), np.int32, 0, 5))
        c.add(op("SearchSorted", 15, c.given(ascending), c.input((2, 9), np.int32, -1, 6), right_mode=right))


@differential
def test_scattering(c):
    x = c.input((3, 5, 4))
    c.add(op("ScatterUpdate", 3, x, [[4, 0], [1, 3]], c.input((3, 2, 2, 4)), 1))
    c.add_by_reference(op("ScatterUpdate", 3, x, 2, c.input((3, 5)), -1))
    distinct = c.random.permuted(np.broadcast_to(np.arange(5)[:, None], (3, 5, 4)), axis=1)[:, :2]
    c.add(op("ScatterElementsUpdate", 3, x, distinct.copy(), c.input((3, 2, 4)), 1))
    for reduction, keeps, dtype in itertools.product(
        ("sum", "prod", "min", "max", "mean"), (True, False), (np.float32, np.int32)
    ):
        operands = c.input((3, 5), dtype, -9, 9), c.input((3, 4), np.int32, -5, 4), c.input((3, 4), dtype, -9, 9)
        c.add_by_reference(op("ScatterElementsUpdate", 12, *operands, 1, reduction=reduction, use_init_val=keeps))
    c.add(op("ScatterNDUpdate", 4, x, [[2, 1], [0, 4]], c.input((2, 4))))
    for reduction in ("sum", "sub", "prod", "min", "max"):
        c.add(op("ScatterNDUpdate", 15, x, c.input((6, 2), np.int32, -3, 2), c.input((6, 4)), reduction=reduction))


@differential
def test_embeddings(c):
    table = c.input((6, 2, 3))
    packed, indices, weights = c.input((3, 4), np.int64, 0, 5), c.input((7,), np.int64, 0, 5), c.input((7,))
    c.add(op("EmbeddingBagPackedSum", 3, table, packed, c.input((3, 4))))
    for extra in ([], [2], [2, weights]):
        c.add(op("EmbeddingBagOffsetsSum", 3, table, indices, [0, 2, 2, 6], *extra))
        c.add(op("EmbeddingSegmentsSum", 3, table, indices, [0, 0, 2, 2, 2, 3, 3], 5, *extra))
    for reduction in ("sum", "mean"):
        c.add(op("EmbeddingBagPacked", 15, table, packed, reduction=reduction))
        c.add(op("EmbeddingBagOffsets", 15, table, indices, [0, 2, 2, 6], -1, reduction=reduction))
    for mode, count in (("zero", []), ("lowest", [6]), ("zero", [2])):
        c.add(op("SegmentMax", 16, table, [0, 0, 1, 3, 3, 3], *count, fill_mode=mode))


@differential
def test_slices_that_run_backwards_from_before_the_start(c):
    x, plain = c.input((3, 4, 5)), {"begin_mask": [], "end_mask": []}
    masks = {f"{name}_mask": [0, 0, 0] for name in ("begin", "end", "shrink_axis")}
    masks |= {"new_axis_mask": [1, 0, 0], "ellipsis_mask": [0, 1, 0]}
    c.add(op("StridedSlice", 1, x, [0, -9], [2, -9], [1, -1], **plain))
    c.add(
        op(
            "StridedSlice",
            1,
            x,
            [0, 0, -9],
            [0, 0, -99],
            [1, 1, -2],
            **masks,
        )
    )
    c.add(op("Slice", 8, x, [-9], [-9], [-1], [1]))
