"""Operators that move elements, and detection."""

import numpy as np
from flatbuffers import flexbuffers
from formats.tflite.graph import ALL_KINDS, cases, form_of, schema

STRIDED_SLICES = [
    ([1, 0, -1], [3, 9, 0], [1, 2, -2], {}),
    ([0, 1, 0], [0, 2, 3], [1, 1, 1], {"begin_mask": 1, "end_mask": 1, "shrink_axis_mask": 2}),
    ([0, 0, 1], [0, 0, 4], [1, 1, 2], {"new_axis_mask": 1, "ellipsis_mask": 2}),
    ([-1], [0], [1], {"shrink_axis_mask": 1}),
    ([1, 1, 2], [2, 2, 3], [1, 1, 1], {"offset": True}),
]


@cases(*ALL_KINDS)
def shapes(g):
    x = g.input(2, 1, 3, 4)
    g.case("RESHAPE", [x, [4, -1]])
    g.case("RESHAPE", [x], None, "Reshape", new_shape=[3, 8])
    g.case("SQUEEZE", [x], None, "Squeeze")
    g.case("SQUEEZE", [x], None, "Squeeze", squeeze_dims=[-3])
    g.case("EXPAND_DIMS", [x, -2])
    g.case("SHAPE", [x], "int64", "Shape", out_type=schema.TensorType.INT64)
    g.case("RANK", [x], "int32")
    g.case("TRANSPOSE", [x, [3, 0, -2, 1]])
    g.case("BROADCAST_TO", [x, [2, 2, 5, 3, 4]])
    g.case("REVERSE_V2", [x, [2]])
    if g.kind != "int16":
        g.case("TILE", [x, [1, 2, 1, 3]])
    if g.kind != "uint8":
        value = g.input()
        g.case("FILL", [[2, 3], value], form_of(value))


@cases(*ALL_KINDS)
def cuts_and_joins(g):
    x = g.input(4, 5, 6)
    same = form_of(x)
    g.case("CONCATENATION", [x, g.input(4, 2, 6, like=x)], None, "Concatenation", axis=-2)
    if g.kind == "uint8":
        g.case("CONCATENATION", [x, g.input(9, 5, 6, reach=2)], g.form(3), "Concatenation", axis=0)
    g.case("PACK", [x, g.input(4, 5, 6, like=x)], None, "Pack", values_count=2, axis=-1)
    g.case("UNPACK", [x], [same] * 5, "Unpack", num=5, axis=1)
    g.case("SPLIT", [-1, x], [same] * 3, "Split", num_splits=3)
    g.case("SPLIT_V", [x, [1, -1, 2], 2], [same] * 3, "SplitV", num_splits=3)
    g.case("SLICE", [x, [1, 0, 2], [2, -1, 3]])
    g.case("SLICE", [x, g.integers(0, 3, 3), [2, 2, -1]])
    for begin, end, strides, options in STRIDED_SLICES:
        g.case("STRIDED_SLICE", [x, begin, end, strides], None, "StridedSlice", **options)
    if g.kind != "uint8":
        g.case("DYNAMIC_UPDATE_SLICE", [x, g.input(2, 2, 3, like=x), g.feed(np.array([1, 9, -2], "int32"))])
    for name in ["SELECT", "SELECT_V2"]:
        for shape in [(4, 5, 6), (4,) if name == "SELECT" else (5, 1)]:
            g.case(name, [g.integers(0, 2, *shape, dtype="bool"), x, g.input(4, 5, 6, like=x)], same)


@cases(*ALL_KINDS)
def pads_and_blocks(g):
    x = g.input(2, 4, 6, 8)
    pads = [[0, 1], [2, 0], [1, 3], [0, 0]]
    g.case("PAD", [x, pads])
    g.case("PADV2", [x, pads, g.input(1, like=x)])
    for mode in [schema.MirrorPadMode.REFLECT, schema.MirrorPadMode.SYMMETRIC]:
        g.case("MIRROR_PAD", [x, pads], None, "MirrorPad", mode=mode)
    g.case("DILATE", [x, [1, 2, 3, 1], g.input(like=x)])
    g.case("SPACE_TO_BATCH_ND", [x, [2, 3], [[1, 1], [0, 3]]])
    g.case("SPACE_TO_BATCH_ND", [g.input(1, 5, 2), [3], [[1, 0]]])
    g.case("BATCH_TO_SPACE_ND", [g.input(12, 2, 3, 2), [2, 3], [[1, 0], [0, 2]]])
    if g.kind != "int16":
        g.case("SPACE_TO_DEPTH", [x], None, "SpaceToDepth", block_size=2)
        g.case("DEPTH_TO_SPACE", [x], None, "DepthToSpace", block_size=2)


@cases(*ALL_KINDS)
def indexing(g):
    x = g.input(3, 4, 5)
    g.case("GATHER", [x, g.integers(0, 4, 2, 3)], None, "Gather", axis=-2)
    g.case("GATHER", [x, g.integers(0, 5, 3, 2, dtype="int64")], None, "Gather", axis=2, batch_dims=1)
    g.case("GATHER_ND", [x, g.integers(0, 3, 6, 2)])
    g.case("MATRIX_DIAG", [x])
    g.case("MATRIX_SET_DIAG", [x, g.input(3, 4, like=x)])
    g.case("MATRIX_SET_DIAG", [g.input(5, 2, like=x), g.input(2, like=x)])
    g.case("HASHTABLE_LOOKUP", [[7, -3, 0, 99], [-3, 2, 7], x], [form_of(x), "uint8"])
    if g.kind != "int8":
        g.case("REVERSE_SEQUENCE", [x, [5, 0, 3]], None, "ReverseSequence", seq_dim=2, batch_dim=0)
    if g.kind != "int16":
        g.case("SCATTER_ND", [[[4], [1], [4]], x, [6, 4, 5]], form_of(x))
        values = g.input(2, like=x)
        inputs = [[[0, 1], [2, 0]], [3, 2], values, g.input(like=x)]
        g.case("SPARSE_TO_DENSE", inputs, form_of(x), "SparseToDense")
    row = g.input(60, reach=0.1)
    g.case("UNIQUE", [row], [form_of(row), "int32"], "Unique")


@cases("float32", "hybrid")
def embeddings(g):
    for axis in [None, 0]:
        g.case("EMBEDDING_LOOKUP", [g.integers(0, 9, 5), g.weights(9, 6, axis=axis)], "float32")
    if g.kind == "hybrid":
        g.case("EMBEDDING_LOOKUP", [g.integers(0, 9, 5), g.weights(9, 6, axis=0, dtype="int4")], "float32")


@cases("float32")
def generators(g):
    g.case("ZEROS_LIKE", [g.input(2, 3)])
    g.case("RANGE", [9, g.integers(-9, 0), -2])
    g.case("RANGE", [g.constant(value, "float32") for value in (0.5, 3, 0.75)])
    g.case("BROADCAST_ARGS", [[3, 1, 4], [5, 1]])
    for axis in [-1, 1]:
        on, off = g.constant(2.5, "float32"), g.constant(-1, "float32")
        g.case("ONE_HOT", [g.integers(-1, 5, 3, 2), 4, on, off], "float32", "OneHot", axis=axis)
    g.case("WHERE", [g.integers(0, 2, 3, 4, dtype="bool")], "int64")
    g.case("UNIQUE", [g.integers(0, 5, 12)], ["int32", "int64"], "Unique", idx_out_type=schema.TensorType.INT64)


@cases("float32")
def suppression(g):
    corners = g.random.uniform(0, 1, (40, 2))
    boxes = g.feed(np.hstack([corners, corners + g.random.uniform(0.2, 0.5, (40, 2))]).astype("float32"))
    for most in [5, 50]:
        inputs = [boxes, g.input(40, reach=1, low=0), most, g.constant(0.3, "float32"), g.constant(0.2, "float32")]
        g.case("NON_MAX_SUPPRESSION_V4", inputs, ["int32", "int32"])
        for sigma in [0, 0.5]:
            g.case("NON_MAX_SUPPRESSION_V5", [*inputs, g.constant(sigma, "float32")], ["int32", "float32", "int32"])


@cases("float32", "uint8")
def single_shot_detection(g):
    anchors = np.hstack([g.random.uniform(0, 1, (60, 2)), g.random.uniform(0.2, 0.5, (60, 2))])
    stored = (anchors, "float32") if g.kind == "float32" else (anchors * 255, "uint8")
    form = {} if g.kind == "float32" else {"scale": 1 / 255}
    # The runtime leaves the rows after the last box unwritten unless it suppresses by class, so there they are full.
    for regular, classes_each, most, threshold in [(False, 1, 8, 0.3), (True, 1, 8, 0.3), (True, 1, 30, 0.9)] + [
        (False, 2, 6, 0.1)
    ] * (g.kind == "float32"):
        options = {
            "max_detections": most,
            "max_classes_per_detection": classes_each,
            "detections_per_class": 4,
            "use_regular_nms": regular,
            "nms_score_threshold": threshold,
            "nms_iou_threshold": 0.4,
            "num_classes": 3,
            **{"y_scale": 10.0, "x_scale": 9.0, "h_scale": 5.0, "w_scale": 4.0},
        }
        inputs = [g.input(1, 60, 4), g.input(1, 60, 4, reach=1, low=0), g.constant(*stored, **form)]
        g.case("TFLite_Detection_PostProcess", inputs, ["float32"] * 4, custom=flexbuffers.Dumps(options))
