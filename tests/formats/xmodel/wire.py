"""Reads and writes xmodel files, sharing nothing with the decoder under test."""

import struct
from dataclasses import dataclass, field

import numpy as np

FAMILIES = {"i": 0, "u": 1, "f": 4}


@dataclass
class Op:
    name: str
    type: str
    args: dict = field(default_factory=dict)
    attrs: dict = field(default_factory=dict)
    shape: tuple = ()
    dtype: tuple = (4, 32)
    tensor_attrs: dict = field(default_factory=dict)


class Encoded(bytes):
    """An AttrValue that is already written."""


def varint(number):
    number &= (1 << 64) - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def put(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 5) + struct.pack("<f", value)
    payload = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def attr_value(value):
    if isinstance(value, Encoded):
        return value
    if isinstance(value, bytes):
        return put(12, put(1, value))
    if not isinstance(value, list):
        return put({bool: 4, int: 5, float: 9, str: 11}[type(value)], value)
    if value and isinstance(value[0], str):
        return put(20, b"".join(put(1, item) for item in value))
    if value and isinstance(value[0], float):
        return put(18, put(1, struct.pack(f"<{len(value)}f", *value)))
    return put(14, put(1, b"".join(map(varint, value))))


def attr_map(number, attrs):
    return b"".join(put(number, put(1, key) + put(2, attr_value(value))) for key, value in attrs.items())


def subgraph(name, ops=(), attrs=None, children=()):
    members = b"".join(put(3, op) for op in ops) + b"".join(put(10, child) for child in children)
    return put(1, name) + attr_map(5, attrs or {}) + members


def write(ops, attrs=None, root=None, tail=b""):
    parts = [put(1, "net")]
    for op in ops:
        args = (put(4, put(1, name) + b"".join(put(2, one) for one in names)) for name, names in op.args.items())
        tensor = put(1, op.name) + put(2, b"".join(map(varint, op.shape))) + put(5, op.dtype[0]) + put(6, op.dtype[1])
        tensor += attr_map(10, op.tensor_attrs)
        parts.append(
            put(5, put(1, op.name) + put(2, op.type) + attr_map(3, op.attrs) + b"".join(args) + put(5, tensor))
        )
    parts.append(put(10, root or subgraph("root", [op.name for op in ops])))
    return b"".join(parts) + attr_map(11, attrs or {}) + tail


def typed(op, array):
    op.shape, op.dtype = array.shape, (FAMILIES[array.dtype.kind], array.dtype.itemsize * 8)
    return op


def source(name, kind, array):
    """A `data` or a `const` operator."""
    attrs = {"shape": list(array.shape), "data_type": array.dtype.name.upper()}
    return typed(Op(name, kind, attrs=attrs | ({"data": array.tobytes()} if kind == "const" else {})), array)


def take_varint(data, at):
    number = shift = 0
    while data[at] & 128:
        number, shift, at = number | (data[at] & 127) << shift, shift + 7, at + 1
    number |= data[at] << shift
    return number - (number >> 63 << 64), at + 1


def fields(data):
    found, at = {}, 0
    while at < len(data):
        key, at = take_varint(data, at)
        if key & 7 == 0:
            value, at = take_varint(data, at)
        else:
            length, at = take_varint(data, at) if key & 7 == 2 else ({1: 8, 5: 4}[key & 7], at)
            value, at = data[at : at + length], at + length
        found.setdefault(key >> 3, []).append(value)
    return found


def varints(data):
    numbers, at = [], 0
    while at < len(data):
        number, at = take_varint(data, at)
        numbers.append(number)
    return numbers


def read_attr(data):
    [(number, [value])] = fields(data).items()
    if number < 12:
        return {4: bool, 5: int, 9: lambda raw: struct.unpack("<f", raw)[0], 11: bytes.decode}[number](value)
    payload = fields(value).get(1, [b""])[0]
    return {12: bytes, 14: varints, 18: lambda raw: np.frombuffer(raw, "<f4").tolist()}[number](payload)


def read(data):
    """The operators of a quantiser's output."""
    ops = []
    for node in map(fields, fields(data)[5]):
        args = {arg[1][0].decode(): [name.decode() for name in arg.get(2, [])] for arg in map(fields, node.get(4, []))}
        attrs = {entry[1][0].decode(): read_attr(entry[2][0]) for entry in map(fields, node.get(3, []))}
        shape = tuple(varints(fields(node[5][0])[2][0]))
        ops.append(Op(node[1][0].decode(), node[2][0].decode(), args, attrs, shape))
    return ops
