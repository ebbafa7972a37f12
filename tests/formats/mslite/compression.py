"""Encoders for the forms in which MindSpore Lite stores quantised weights."""

import heapq
import struct

import numpy as np


def digits(value, width):
    return format(int(value), f"0{width}b") if width else ""


def from_digits(text, order="big"):
    return np.packbits([int(digit) for digit in text], bitorder=order).tobytes()


def bit_packed(values, bits):
    packed = from_digits("".join(digits(int(v) + (1 << bits - 1), bits)[::-1] for v in values.flat), "little")
    return packed + bytes(len(packed) % values.itemsize)


def palette(values, bits):
    """The distinct values, and then each value's place among them."""
    distinct, places = np.unique(values, return_inverse=True)
    text = digits(len(distinct) % (1 << bits), bits) + "".join(digits(int(v) + (1 << bits - 1), bits) for v in distinct)
    return text + "".join(digits(place, (len(distinct) - 1).bit_length()) for place in places.flat)


def indexed(values, bits):
    return from_digits(palette(values, bits))


def sparse(values, zero_points, bits, gap_bits=6):
    places = np.flatnonzero(values != zero_points)
    gaps = "".join(digits(gap, gap_bits) for gap in np.diff(places, prepend=-1) - 1)
    return from_digits(digits(gap_bits, 8) + digits(len(places), 32) + palette(values.flat[places], bits) + gaps)


def huffman(values):
    keys = [*values.ravel().tolist(), 128]
    heap = [(keys.count(key), [key]) for key in sorted(set(keys))]
    heapq.heapify(heap)
    codes = dict.fromkeys(keys, "")
    while len(heap) > 1:
        pair = [heapq.heappop(heap) for _ in range(2)]
        for digit, (_, members) in enumerate(pair):
            codes |= {key: str(digit) + codes[key] for key in members}
        heapq.heappush(heap, (pair[0][0] + pair[1][0], pair[0][1] + pair[1][1]))
    table = "".join(f"{key} " for key in codes) + "#" + "".join(f"{code} " for code in codes.values()) + "#"
    return table.encode() + from_digits("".join(codes[key] for key in keys))


def fse(values, table_log=8):
    """The values have four bytes each, and are fewer than the table's states."""
    size = 1 << table_log
    centroids, symbols, frequencies = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    frequencies[frequencies.argmax()] += size - frequencies.sum()
    spread = np.zeros(size, int)
    spread[np.arange(size) * (size // 2 + size // 8 + 3) % size] = np.repeat(np.arange(len(centroids)), frequencies)

    state, text = size, ""
    for symbol in symbols:
        shed = 0
        while state >> shed >= 2 * frequencies[symbol]:
            shed += 1
        text += digits(state % (1 << shed), shed)
        state = size + int(np.flatnonzero(spread == symbol)[(state >> shed) - frequencies[symbol]])
    text += digits(state - size, table_log)

    words = [int(text[i : i + 64].ljust(64, "0"), 2) for i in range(0, len(text), 64)]
    padding = bytes(4 * (len(centroids) % 2))
    header = struct.pack("<HHI", len(centroids), table_log, len(words))
    tables = frequencies.astype("<u4").tobytes() + padding + centroids.tobytes() + padding
    return header + tables + struct.pack(f"<{len(words)}QB", *words, (len(text) - 1) % 64 + 1)
