"""Constants that are not dense arrays."""

import numpy as np
from formats.tflite.graph import cases, form_of, schema, table_of


def index_vector(values, kind):
    return getattr(schema.SparseIndexVector, kind), table_of(kind, values=[int(value) for value in values])


def sparse_constant(g, dense, order, blocks, compressed, kind="Int32Vector", **form):
    """`blocks` has the size of a block by axis; `compressed` lists the steps of the traversal that are sparse."""
    split = [
        part for axis, size in enumerate(dense.shape) for part in (size // blocks.get(axis, 1), blocks.get(axis, 1))
    ]
    axes = [2 * axis for axis in range(dense.ndim)] + [2 * axis + 1 for axis in blocks]
    rest = [axis for axis in range(len(split)) if axis not in axes]
    arranged = dense.reshape(split).transpose([axes[step] for step in order] + rest)
    entries, levels = [arranged], []
    for step, size in enumerate(arranged.shape[: len(order)]):
        kept = [[i for i in range(size) if step not in compressed or entry[i].any()] for entry in entries]
        entries = [entry[i] for entry, indices in zip(entries, kept, strict=True) for i in indices]
        level = table_of("DimensionMetadata", format=int(step in compressed), dense_size=size)
        if step in compressed:
            level.arraySegmentsType, level.arraySegments = index_vector(np.cumsum([0, *map(len, kept)]), kind)
            level.arrayIndicesType, level.arrayIndices = index_vector(np.concatenate(kept), kind)
        levels.append(level)
    sparsity = table_of("SparsityParameters", traversal_order=order, block_map=list(blocks), dim_metadata=levels)
    buffer = g.model.buffer(np.array(entries).tobytes())
    return g.tensor(dense.dtype.name, dense.shape, buffer=buffer, sparsity=sparsity, **form)


@cases("float32", "int8")
def sparse_weights(g):
    form = {} if g.kind == "float32" else {"scale": 0.1}
    for shape, order, blocks, compressed, kind in [
        ((6, 8), [0, 1], {}, [1], "Int32Vector"),
        ((6, 8), [1, 0], {}, [0, 1], "Uint8Vector"),
        ((6, 8), [0, 1, 2], {1: 4}, [1], "Uint16Vector"),
        ((6, 8), [0, 1, 2, 3], {0: 2, 1: 2}, [1], "Uint8Vector"),
        ((4, 1, 2, 8), [0, 1, 2, 3], {}, [3], "Uint8Vector"),
    ]:
        dense = (g.random.uniform(-99, 99, shape) * (g.random.random(shape) < 0.2)).astype(g.dtype)
        constant = sparse_constant(g, dense, order, blocks, compressed, kind, **form)
        g.case("DENSIFY", [constant], form_of(constant))
