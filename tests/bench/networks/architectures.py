"""The standard architectures, with seeded weights."""

import numpy as np
from bench.networks.graph import Graph

IMAGE = (1, 224, 224, 3)


def mobilenet_v2():
    g = Graph(IMAGE)
    x = g.conv(g.input, 32, 3, 2, top=6)
    stages = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)]
    for expansion, channels, repeats, first_stride in stages:
        for stride in [first_stride] + [1] * (repeats - 1):
            y = x if expansion == 1 else g.conv(x, x.shape[3] * expansion, 1, top=6)
            y = g.conv(g.conv(y, y.shape[3], 3, stride, depthwise=True, top=6), channels, 1, top=None)
            x = g.add(x, y) if x.shape == y.shape else y
    g.dense(g.mean(g.conv(x, 1280, 1, top=6)), 1000)
    return g


def resnet18():
    g = Graph(IMAGE)
    x = g.max_pool(g.conv(g.input, 64, 7, 2), pad=1)
    for channels in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = channels // x.shape[3]
        y = g.conv(g.conv(x, channels, 3, stride), channels, 3, top=None)
        x = g.add(y, x if stride == 1 else g.conv(x, channels, 1, stride, top=None), top=np.inf)
    g.dense(g.mean(x), 1000)
    return g


def squeezenet():
    g = Graph(IMAGE)
    x = g.conv(g.input, 64, 3, 2, pad=0, norm=False)
    for widths in ((16, 16), (32, 32), (48, 48, 64, 64)):
        x = g.max_pool(x, pad=0)
        for width in widths:
            x = g.conv(x, width, 1, norm=False)
            x = g.concat(g.conv(x, 4 * width, 1, norm=False), g.conv(x, 4 * width, 3, norm=False))
    g.mean(g.conv(x, 1000, 1, norm=False))
    return g


def encoder(tokens=128, width=256, heads=4):
    g = Graph((tokens, width))
    x = g.input
    for _ in range(4):
        orders = ((1, 0, 2), (1, 2, 0), (1, 0, 2))
        q, k, v = (g.transpose(g.reshape(g.dense(x, width), (tokens, heads, width // heads)), o) for o in orders)
        scores = g.add_layer("softmax", [g.add_layer("scale", [g.matmul(q, k)], factor=(width // heads) ** -0.5)])
        mixed = g.reshape(g.transpose(g.matmul(scores, v), (1, 0, 2)), (tokens, width))
        x = g.layer_norm(g.add(x, g.dense(mixed, width)))
        x = g.layer_norm(g.add(x, g.dense(g.add_layer("gelu", [g.dense(x, 4 * width)]), width)))
    return g


ARCHITECTURES = {"mobilenet_v2": mobilenet_v2, "resnet18": resnet18, "squeezenet": squeezenet, "encoder": encoder}
EPSILON = 1e-5
