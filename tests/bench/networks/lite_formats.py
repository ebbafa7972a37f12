"""TFLite and MindSpore Lite: channels last, with batch norms folded and activations fused, as their converters do."""

import numpy as np
from ai_edge_litert import schema_py_generated as tfl
from ai_edge_litert.tools import flatbuffer_utils
from bench.networks.architectures import EPSILON
from bench.networks.graph import folded_weights
from harness import ROOT
from samples.flatbuffer_formats import byte_list, compile_json

ACTIVATIONS = {None: "NONE", np.inf: "RELU", 6: "RELU6"}


def add_tflite_operator(model, name, inputs, output, options=None, **fields):
    code = getattr(tfl.BuiltinOperator, name)
    model.operatorCodes.append(tfl.OperatorCodeT(deprecatedBuiltinCode=min(code, 127), builtinCode=code))
    operator = tfl.OperatorT(opcodeIndex=len(model.operatorCodes) - 1, inputs=inputs, outputs=[output])
    if options:
        operator.builtinOptionsType = getattr(tfl.BuiltinOptions, f"{options}Options")
        operator.builtinOptions = getattr(tfl, f"{options}OptionsT")(**fields)
    model.subgraphs[0].operators.append(operator)
    return output


def write_tflite(graph, path):
    main = tfl.SubGraphT(tensors=[], operators=[], inputs=[0])
    model = tfl.ModelT(version=3, operatorCodes=[], subgraphs=[main], buffers=[tfl.BufferT()])

    def tensor(shape, array=None):
        main.tensors.append(tfl.TensorT(shape=list(shape), name=f"t{len(main.tensors)}"))
        if array is not None:
            main.tensors[-1].type = tfl.TensorType.INT32 if array.dtype == np.int32 else tfl.TensorType.FLOAT32
            main.tensors[-1].buffer = len(model.buffers)
            model.buffers.append(tfl.BufferT(data=np.frombuffer(array.tobytes(), np.uint8)))
        return len(main.tensors) - 1

    def op(name, options, *inputs, shape=None, **fields):
        indices = [x if isinstance(x, int) else tensor(np.shape(x), np.asarray(x)) for x in inputs]
        return add_tflite_operator(model, name, indices, tensor(shape or layer.shape), options, **fields)

    indices = {"input": tensor(graph.input.shape)}
    for layer in graph.layers:
        x, *others = (indices[source.name] for source in layer.inputs)
        fused = {"fusedActivationFunction": getattr(tfl.ActivationFunctionType, ACTIVATIONS[layer.fields.get("top")])}
        if "kernel" in layer.fields:
            is_same = layer.stride == 1 and layer.pad > 0
            window = {
                "padding": tfl.Padding.SAME if is_same else tfl.Padding.VALID,
                "strideW": layer.stride,
                "strideH": layer.stride,
            }
            # The pools here come after a ReLU, so zeros serve as their padding too.
            if layer.pad > 0 and not is_same:
                pads = np.int32([[0, 0], [layer.pad] * 2, [layer.pad] * 2, [0, 0]])
                x = op("PAD", "Pad", x, pads, shape=tuple(pads.sum(axis=1) + layer.inputs[0].shape))
        match layer.kind:
            case "conv" if layer.depthwise:
                weights = folded_weights(layer).transpose(3, 1, 2, 0)
                y = op(
                    "DEPTHWISE_CONV_2D", "DepthwiseConv2D", x, weights, layer.bias, depthMultiplier=1, **window, **fused
                )
            case "conv":
                y = op("CONV_2D", "Conv2D", x, folded_weights(layer), layer.bias, **window, **fused)
            case "max_pool":
                y = op("MAX_POOL_2D", "Pool2D", x, filterWidth=3, filterHeight=3, **window)
            case "add":
                y = op("ADD", "Add", x, *others, **fused)
            case "matmul":
                y = op("BATCH_MATMUL", "BatchMatMul", x, *others)
            case "concat":
                y = op("CONCATENATION", "Concatenation", x, *others, axis=3)
            case "mean":
                y = op("MEAN", "Reducer", x, np.int32([1, 2]))
            case "dense":
                y = op("FULLY_CONNECTED", "FullyConnected", x, layer.weights, layer.bias)
            case "layer_norm":
                column = (layer.shape[0], 1)
                centered = op("SUB", "Sub", x, op("MEAN", "Reducer", x, np.int32([1]), shape=column, keepDims=True))
                variance = op(
                    "MEAN", "Reducer", op("MUL", "Mul", centered, centered), np.int32([1]), shape=column, keepDims=True
                )
                factor = op("RSQRT", None, op("ADD", "Add", variance, np.float32(EPSILON), shape=column), shape=column)
                y = op("ADD", "Add", op("MUL", "Mul", op("MUL", "Mul", centered, factor), layer.scale), layer.bias)
            case "reshape":
                y = op("RESHAPE", None, x, np.int32(layer.shape))
            case "transpose":
                y = op("TRANSPOSE", "Transpose", x, np.int32(layer.order))
            case "scale":
                y = op("MUL", "Mul", x, np.float32(layer.factor))
            case "softmax":
                y = op("SOFTMAX", "Softmax", x, beta=1)
            case "gelu":
                y = op("GELU", "Gelu", x)
        indices[layer.name] = y
    main.outputs = [y]
    flatbuffer_utils.write_model(model, str(path))


def write_with_float_ends(source, path):
    """LiteRT.js takes no int8 input, so this adds a QUANTIZE and a DEQUANTIZE. Returns the input's shape."""
    model = flatbuffer_utils.read_model(str(source))
    main = model.subgraphs[0]
    ends = [main.inputs[0], main.outputs[0]]
    first = len(main.tensors)
    main.tensors += [tfl.TensorT(shape=main.tensors[end].shape, name=f"float_{end}") for end in ends]
    add_tflite_operator(model, "DEQUANTIZE", [ends[1]], first + 1)
    add_tflite_operator(model, "QUANTIZE", [first], ends[0])
    main.operators.insert(0, main.operators.pop())
    main.inputs, main.outputs, model.signatureDefs = [first], [first + 1], None
    flatbuffer_utils.write_model(model, str(path))
    return tuple(main.tensors[first].shape)


def write_mslite(graph, path):
    tensors, nodes = [], []

    def tensor(shape, array=None):
        tensors.append({"name": f"t{len(tensors)}", "nodeType": 2, "dataType": 43, "dims": shape, "format": "NHWC"})
        if array is not None:
            tensors[-1] |= {
                "nodeType": 0,
                "dataType": 34 if array.dtype == np.int32 else 43,
                "data": byte_list(array, array.dtype),
            }
        return len(tensors) - 1

    def op(kind, *inputs, **fields):
        operands = [x if isinstance(x, int) else tensor(np.shape(x), np.asarray(x)) for x in inputs]
        primitive = {"value_type": kind, "value": fields}
        nodes.append(
            {"name": layer.name, "primitive": primitive, "inputIndex": operands, "outputIndex": [tensor(layer.shape)]}
        )
        return len(tensors) - 1

    indices = {"input": tensor(graph.input.shape)}
    for layer in graph.layers:
        x, *others = (indices[source.name] for source in layer.inputs)
        fused = {"activation_type": ACTIVATIONS[layer.fields.get("top")].replace("NONE", "NO_ACTIVATION")}
        if "kernel" in layer.fields:
            window = {"format": "NHWC", "kernel_size": [layer.kernel] * 2, "pad_mode": "PAD"}
            strides, pads = [layer.stride] * 2, [layer.pad] * 4
        match layer.kind:
            case "conv":
                depth, channels = layer.inputs[0].shape[3], layer.shape[3]
                sizes = {"group": depth if layer.depthwise else 1, "in_channel": depth, "out_channel": channels}
                y = op(
                    "Conv2DFusion",
                    x,
                    folded_weights(layer),
                    layer.bias,
                    stride=strides,
                    dilation=[1, 1],
                    pad_list=pads,
                    **window,
                    **sizes,
                    **fused,
                )
            case "max_pool":
                y = op("MaxPoolFusion", x, strides=strides, pad=pads, **window)
            case "add":
                y = op("AddFusion", x, *others, **fused)
            case "matmul":
                y = op("MatMulFusion", x, *others)
            case "concat":
                y = op("Concat", x, *others, axis=3)
            case "mean":
                y = op("ReduceFusion", x, np.int32([1, 2]), mode="ReduceMean")
            case "dense":
                y = op("MatMulFusion", x, layer.weights, layer.bias, transpose_b=True)
            case "layer_norm":
                y = op(
                    "LayerNormFusion",
                    x,
                    layer.scale,
                    layer.bias,
                    begin_norm_axis=1,
                    begin_params_axis=1,
                    epsilon=EPSILON,
                    elementwise_affine=True,
                )
            case "reshape":
                y = op("Reshape", x, np.int32(layer.shape))
            case "transpose":
                y = op("Transpose", x, np.int32(layer.order))
            case "scale":
                y = op("MulFusion", x, np.float32(layer.factor))
            case "softmax":
                y = op("Softmax", x, axis=[-1])
            case "gelu":
                y = op("Activation", x, activation_type="GELU")
        indices[layer.name] = y
    main = {
        "inputIndices": [0],
        "outputIndices": [y],
        "nodeIndices": list(range(len(nodes))),
        "tensorIndices": list(range(len(tensors))),
    }
    model = {
        "version": "2.0.0",
        "inputIndex": [0],
        "outputIndex": [y],
        "nodes": nodes,
        "allTensors": tensors,
        "subGraph": [main],
    }
    compile_json(model, ROOT / "schemas" / "mslite.fbs", path)
