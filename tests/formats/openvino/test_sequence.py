import itertools

import numpy as np
import openvino as ov
from formats.openvino.oracle import constant, differential, op
from harness import run_model


@differential
def test_ctc_greedy_decoders(c):
    for merge in (False, True):
        mask = np.float32(np.arange(9)[:, None] < np.array([9, 4, 0]))
        c.add(op("CTCGreedyDecoder", 1, c.input((9, 3, 4)), c.given(mask), ctc_merge_repeated=merge))
        inputs = c.input((3, 9, 4)), c.given(np.int32([9, 4, 0]))
        c.add(op("CTCGreedyDecoderSeqLen", 6, *inputs, merge_repeated=merge))
        types = {"classes_index_type": "i64", "sequence_length_type": "i64"}
        c.add(op("CTCGreedyDecoderSeqLen", 6, *inputs, constant(1, np.int32), merge_repeated=merge, **types))


@differential
def test_ctc_loss(c):
    for collapse, merge, unique in itertools.product((False, True), repeat=3):
        attributes = {"preprocess_collapse_repeated": collapse, "ctc_merge_repeated": merge, "unique": unique}
        logits, lengths, counts = c.input((3, 12, 4)), c.given(np.int32([12, 9, 10])), c.given(np.int32([5, 1, 4]))
        c.add(op("CTCLoss", 4, logits, lengths, c.input((3, 12), np.int32, 0, 2), counts, **attributes))
        labels = c.input((3, 12), np.int32, 1, 3)
        c.add(op("CTCLoss", 4, logits, lengths, labels, counts, constant(0, np.int32), **attributes))


@differential
def test_gather_tree(c):
    for dtype in (np.int32, np.float32):
        steps, parents = (c.given(c.values((6, 3, 4), np.int32, 0, high).astype(dtype)) for high in (9, 3))
        c.add(op("GatherTree", 1, steps, parents, c.given(np.array([6, 3, 9], dtype)), constant(7, dtype)))


@differential
def test_bucketize(c):
    types = [(np.float32, np.float32), (np.int32, np.int64), (np.int32, np.float32)]
    for (data, bounds), right, result in itertools.product(types, (False, True), ("i32", "i64")):
        values = c.given(c.values((3, 7), np.int32, -4, 6).astype(data))
        c.add(op("Bucketize", 3, values, constant([-2, 0, 0, 3.5], bounds), with_right_bound=right, output_type=result))


@differential
def test_unique(c):
    for ordered, dtype in itertools.product((False, True), (np.int32, np.float32)):
        c.add(op("Unique", 10, c.given(c.values((3, 6), np.int32, -3, 3).astype(dtype)), sorted=ordered))
    rows = c.values((12, 2), np.int32, 0, 1)
    narrow = {"index_element_type": "i32", "count_element_type": "i32"}
    c.add(op("Unique", 10, c.given(rows), 0, sorted=False, **narrow))
    # The specification orders whole slices as NumPy does.
    for x, axis in ((rows, 0), (rows.T.copy(), -1)):
        expected = np.unique(x, return_index=True, return_inverse=True, return_counts=True, axis=axis)
        c.add(op("Unique", 10, c.given(x), axis, sorted=True), expected=expected)


def test_bucketize_from_before_opset3_gives_int32(tmp_path):
    data, bounds = np.array([-3, 0, 1, 9], np.float32), np.array([-2, 0, 3.5], np.float32)
    x = ov.opset1.parameter([4], np.float32, name="x")
    ov.save_model(ov.Model([ov.opset3.bucketize(x, bounds, "i32")], [x]), tmp_path / "m.xml", compress_to_fp16=False)
    text = (tmp_path / "m.xml").read_text()
    (tmp_path / "m.xml").write_text(
        text.replace('version="opset3"', 'version="extension"').replace('output_type="i32"', "")
    )
    [buckets] = run_model(tmp_path / "m.xml", {"x": data}).values()
    np.testing.assert_array_equal(buckets, np.searchsorted(bounds, data).astype(np.int32), strict=True)
