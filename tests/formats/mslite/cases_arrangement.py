"""Primitives that reshape, move and index."""

import numpy as np
from formats.mslite.case import Case, Old, rows, typed
from formats.mslite.models import constant

INT32 = typed("int32")


def shapes(draw):
    a, b, c = draw.shape(3)
    x = draw.reals(a, 1, b, c)
    yield Case("Reshape", [x, constant([-1, c])], old=Old("Reshape", {"shape": [-1, c]}, 1))
    yield Case("Reshape", [x, constant([0, -1])], old=Old("Reshape", {"shape": [a, b * c]}))
    yield Case("Flatten", [x], old=True)
    yield Case("Flatten", [x], {"axis": 3})
    yield Case("ExpandDims", [x, constant([-1])], old=Old("ExpandDims", {"dim": -1}, 1))
    yield Case("Squeeze", [x], old=True)
    yield Case("Squeeze", [x], {"axis": [-3]})
    yield Case("Unsqueeze", [draw.reals(a, b)], {"axis": [0, 3]}, old=True)
    yield Case("Shape", [x], outputs=INT32, old=True)
    yield Case("Rank", [x], outputs=INT32, old=True, expected=[[4]])
    yield Case("Size", [x], outputs=INT32)
    yield Case("OnesLike", [x], old=True)
    yield Case("ZerosLike", [x], old=True)
    yield Case("Fill", [draw.reals(1), constant([a, b])], old=Old("Fill", {"dims": [a, b]}, 1))
    yield Case("FillV2", [constant([a, b]), constant([1.5])], expected=[np.full((a, b), 1.5)])
    twin = Old("ConstantOfShape", {"dataType": 43, "value": [2.5]})
    yield Case("ConstantOfShape", [constant([a, b])], {"data_type": 43, "value": [2.5]}, old=twin)
    yield Case("Range", [constant([0.5]), constant([float(a + 1)]), constant([0.75])])
    yield Case("Range", [draw.integers(1)], {"start": 2, "limit": 11, "delta": 3}, INT32, old=True)
    yield Case("LinSpace", [constant(1.0), constant(-2.0), constant(a + 2)], expected=[np.linspace(1, -2, a + 2)])
    matrices = [constant([[1.0, 0, 0, 0, 0], [0, 0, 2, 0, 1]]), constant([0.0, 0, 0, 1, -1])]
    yield Case("Custom", [x, *matrices], {"type": "ShapeFusion"}, INT32 * 2, expected=[[a, 2 * b + 1], c - 1])


def cutting(draw):
    x = draw.reals(2, draw.size(5, 6), 7, 2)
    bounds = {"begin": [0, 1, 2, 0], "size": [1, -1, 3, 2], "axes": [0, 1, 2, 3]}
    operands = [x, constant(bounds["begin"]), constant(bounds["size"])]
    yield Case("SliceFusion", operands, {"axes": bounds["axes"]}, old=Old("Slice", bounds, 1))
    for begin, end, stride, masks in [
        ([0, 1, -2, 0], [1, 5, 0, 2], [1, 2, -2, 1], {}),
        ([1, 1, 3], [2, 3, 4], [1, 1, 1], {"begin_mask": 2, "end_mask": 1, "shrink_axis_mask": 4}),
        ([1, 0, 2], [2, 1, 4], [1, 1, 1], {"new_axis_mask": 2}),
    ]:
        old = {key[0] + key.title().replace("_", "")[1:]: value for key, value in masks.items()}
        twin = Old("StridedSlice", old | {"begin": begin, "end": end, "stride": stride}, 1)
        yield Case("StridedSlice", [x, constant(begin), constant(end), constant(stride)], masks, old=twin)
    yield Case("StridedSlice", [x, *map(constant, ([1, 0], [2**31 - 1, 3], [2, 1], [3, 1]))])
    yield Case("Crop", [x, draw.reals(2, 2, 3, 2)], {"axis": 1, "offsets": [1, 3, 0]}, old=True)
    operands = [x, *map(constant, ([1, 0, 1], [2, 0, 2], [1, 1, 1]))]
    yield Case("StridedSlice", operands, {"ellipsis_mask": 2}, expected=[x[1:2, ..., 1:2]])
    yield Case("Crop", [x, draw.reals(2, 5, 3, 1)], {"axis": 2, "offsets": [1]}, expected=[x[:, :5, 1:4, 1:]])
    table = draw.reals(7, 3)
    twin = Old("Split", {"numberSplit": 3, "sizeSplits": [1, 2, -1], "splitDim": 0})
    yield Case("Split", [table], {"output_num": 3, "size_splits": [1, 2, -1]}, 3, old=twin)
    yield Case("Split", [draw.reals(2, 6)], {"output_num": 2, "axis": -1}, 2)
    overlap = {"number_split": 2, "ratio": [1, 2], "extend_top": [0, 1], "extend_bottom": [2, 0], "split_dim": 1}
    yield Case("SplitWithOverlap", [draw.reals(1, 7, 2, 1)], overlap, 2)
    yield Case("Unstack", [table], {"axis": 1}, 3, old=Old("Unstack", {"axis": 1, "num": 3}))


def moving(draw):
    a, b, c = draw.shape(3)
    x, order = draw.reals(1, a, b, c), draw.permutation(4)
    yield Case("Transpose", [x, constant(order)], old=Old("Transpose", {"perm": order}, 1))
    yield Case("Transpose", [x, constant([2, 0, 3, 1])], old=Old("Permute", {"order": [2, 0, 3, 1]}, 1))
    yield Case("Transpose", [x, constant([0, 2, 3, 1])], old=Old("Nchw2Nhwc", {}, 1))
    yield Case("FormatTranspose", [x], {"dst_format": "NCHW"}, old=Old("Nhwc2Nchw"), expected=[x.transpose(0, 3, 1, 2)])
    yield Case("Concat", [x, draw.reals(1, a, 1, c), draw.weights(1, a, 2, c)], {"axis": -2}, old=True)
    yield Case("Stack", [x, x + 1], {"axis": 2}, old=True)
    twin = Old("BroadcastTo", {"dst_shape": [2, a, 3]})
    yield Case("BroadcastTo", [draw.reals(a, 1)], {"shape": [2, a, 3]}, old=twin)
    yield Case("BroadcastTo", [draw.reals(a, 1), constant([-1, 3])])
    twin = Old("Tile", {"multiples": [2, 3], "dims": [0, 1]}, 1)
    yield Case("TileFusion", [draw.reals(a, b), constant([2, 3])], old=twin)
    yield Case("TileFusion", [x, constant([2])], {"dims": [2]}, expected=[np.tile(x, [1, 1, 2, 1])])
    yield Case("ReverseV2", [x], {"axis": [1, 3]}, old=Old("Reverse", {"axis": [1, 3]}))
    twin = Old("ReverseSequence", {"seqAxis": 1, "batchAxis": 0})
    yield Case("ReverseSequence", [draw.reals(3, 4, 2), constant([4, 1, 3])], {"seq_dim": 1}, old=twin)
    pads = [[0, 0], [1, 0], [1, 1], [0, 1]]
    for mode in ("CONSTANT", "REFLECT", "SYMMETRIC"):
        twin = Old("Pad", {"paddings": np.ravel(pads), "paddingMode": mode, "constantValue": 1.5}, 1)
        yield Case("PadFusion", [x, constant(pads)], {"padding_mode": mode, "constant_value": 1.5}, old=twin)
    yield Case("PadFusion", [draw.reals(a, b), constant([2, 0, 0, 1]), constant([-3.0])])
    for primitive, key in [("SpaceToBatch", "block_size"), ("SpaceToBatchND", "block_shape")]:
        twin = Old(primitive, {"blockShape": [2, 3], "paddings": [1, 0, 0, 2]})
        yield Case(primitive, [draw.reals(2, 3, 4, 1)], {key: [2, 3], "paddings": rows([1, 0], [0, 2])}, old=twin)
    for primitive, key in [("BatchToSpace", "block_size"), ("BatchToSpaceND", "block_shape")]:
        twin = Old(primitive, {"blockShape": [2, 3], "crops": [1, 0, 0, 2]})
        batch = draw.reals(6, 2, 2, 2)
        image = batch.reshape(2, 3, 2, 2, 2).transpose(2, 0, 3, 1, 4).reshape(1, 4, 6, 2)
        expected = [image[:, 1:, :-2]] if primitive == "BatchToSpaceND" else None
        yield Case(primitive, [batch], {key: [2, 3], "crops": rows([1, 0], [0, 2])}, old=twin, expected=expected)
    for primitive, shape in [("SpaceToDepth", [1, 2, 4, 3]), ("DepthToSpace", [1, 1, 2, 12])]:
        twin = Old(primitive, {"blockSize": 2})
        yield Case(primitive, [draw.reals(*shape)], {"block_size": 2, "format": "NHWC"}, old=twin)
    deep = draw.reals(1, 1, 2, 12)
    expected = [deep.reshape(1, 1, 2, 3, 2, 2).transpose(0, 1, 4, 2, 5, 3).reshape(1, 2, 4, 3)]
    yield Case("DepthToSpace", [deep], {"block_size": 2, "mode": "CRD"}, expected=expected)


def indexing(draw):
    x = draw.reals(3, 4, draw.size())
    yield Case("Gather", [x, draw.integers(2, 2, low=-4, high=3), constant([1])], old=Old("Gather", {"axis": 1}, 2))
    yield Case("Gather", [x, constant(1), constant([-1])], expected=[x[..., 1]])
    places = np.stack([draw.permutation(4)[:2] for _ in range(3)])
    yield Case("GatherD", [x[..., 0], constant([1]), places])
    yield Case("ScatterElements", [x[..., 0], places, x[:, :2, 1]], {"axis": 1}, expected=[put(x, places)])
    coordinates = np.stack([draw.permutation(3), draw.permutation(4)[:3]], 1)
    updates = draw.reals(3, x.shape[2])
    yield Case("GatherNd", [x, coordinates], old=True)
    yield Case("ScatterNd", [coordinates[:2, :1], x[:2], constant(x.shape)])
    scattered = np.zeros_like(x)
    scattered[tuple(coordinates.T)] = updates
    yield Case("ScatterNd", [coordinates, updates, constant(x.shape)], expected=[scattered])
    yield Case("ScatterNdUpdate", [x, coordinates, updates])
    yield Case("TensorScatterAdd", [x, coordinates[[0, 1, 0]], updates])
    tables = [draw.weights(3, 4), draw.weights(2, 4), draw.integers(4, low=0, high=4)]
    yield Case("EmbeddingLookupFusion", tables, old=Old("EmbeddingLookup"))
    yield Case("InvertPermutation", [draw.permutation(7)], outputs=INT32)
    yield Case("NonZero", [x > 0], outputs=INT32, expected=[np.nonzero(x > 0)])
    classes = draw.integers(2, 3, low=-2, high=3)
    yield Case("OneHot", [classes, constant([4]), constant([2.0]), constant([-1.0])], {"axis": -1}, old=True)
    yield Case("OneHot", [classes, constant([4]), constant([-1.0, 2.0])], {"axis": 1})
    yield Case("Unique", [draw.reals(9).round() + 3], outputs=typed("float32", "int32"), old=True)
    yield Case("Tril", [x, constant(-1)], expected=[np.tril(x, -1)])
    yield Case("Triu", [x], expected=[np.triu(x)])


def put(x, places):
    result = x[..., 0].copy()
    np.put_along_axis(result, places, x[:, :2, 1], 1)
    return result


def sparse(draw):
    coordinates, values = np.array([[0, 1], [0, 3], [2, 0], [4, 2]], np.int32), draw.reals(4)
    dense = np.full((5, 4), 0.5)
    dense[tuple(coordinates.T)] = values
    yield Case("SparseToDense", [coordinates, constant([5, 4]), values, constant([0.5])], old=True, expected=[dense])
    yield Case("SparseReshape", [coordinates, constant([5, 4]), constant([2, -1, 2])], outputs=INT32 * 2)
    operands = [coordinates, values, constant([6, 4]), constant([0.5])]
    yield Case("SparseFillEmptyRows", operands, outputs=typed("int32", "float32", "bool", "int32"))
    operands = [constant([0.0, 5, 2]), constant([3.0, 1, draw.size(4, 6)]), constant([1.0, 1, 0.75])]
    yield Case("RaggedRange", operands, outputs=typed("int32", "float32"))


FAMILIES = [shapes, cutting, moving, indexing, sparse]
