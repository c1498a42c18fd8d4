"""Derives graphs for a GPU, whose matrix products are in float16, from the float32 graphs.

A derived graph holds no weights. It refers to those inside the float32 graph's file as external
data, and ONNX Runtime converts them once, when it loads the graph.
"""

from collections.abc import Callable
from pathlib import Path

import onnx
from onnx import GraphProto, TensorProto, external_data_helper, helper

NodeSelector = Callable[[GraphProto], set[str]]


def select_convolutions(encoder: GraphProto) -> set[str]:
    """Leaves out the windows' normalisation, which amplifies small differences between colours."""
    return {node.name for node in encoder.node if node.name.startswith(("/blocks.", "/estimator/"))}


def select_perceptron(decoder: GraphProto) -> set[str]:
    """Selects the MLP and the outer product before it. The splines and the skip stay in float32."""
    producers = {output: node for node in decoder.node for output in node.output}
    node = [node for node in decoder.node if node.op_type == "MatMul"][-1]
    node_names = {node.name}
    while node.op_type != "Mul":
        node = producers[node.input[1 if node.op_type == "MatMul" else 0]]
        node_names.add(node.name)
    return node_names


def convert_nodes(model: onnx.ModelProto, node_names: set[str]) -> None:
    """Inserts a Cast wherever a float tensor enters or leaves the nodes in node_names."""
    graph = model.graph
    inferred_values = onnx.shape_inference.infer_shapes(model).graph.value_info
    types = {value.name: value.type.tensor_type.elem_type for value in inferred_values}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        is_converted = node.name in node_names
        expected_type = TensorProto.FLOAT16 if is_converted else TensorProto.FLOAT
        other_type = TensorProto.FLOAT if is_converted else TensorProto.FLOAT16
        for index, name in enumerate(node.input):
            if types.get(name) != other_type:
                continue
            node.input[index] = cast_name = f"{name}/Cast"
            if cast_name not in types:
                nodes.append(helper.make_node("Cast", [name], [cast_name], to=expected_type))
                types[cast_name] = expected_type
        if is_converted:
            types |= dict.fromkeys(node.output, TensorProto.FLOAT16)
        nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)


def write_float16_graph(source_path: Path, select_nodes: NodeSelector, output_path: Path) -> None:
    source_bytes = source_path.read_bytes()
    model = onnx.load_from_string(source_bytes)
    convert_nodes(model, select_nodes(model.graph))
    for tensor in model.graph.initializer:
        offset, length = source_bytes.index(tensor.raw_data), len(tensor.raw_data)
        external_data_helper.set_external_data(tensor, source_path.name, offset, length)
        tensor.ClearField("raw_data")
    output_path.write_bytes(model.SerializeToString())
