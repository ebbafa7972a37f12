// Small models for what the samples do not show. Each has one input, `x`.
import { mkdirSync } from 'node:fs';
import { chain, graphOf, relus } from '../../browser/support/models.ts';
import { python } from '../../browser/support/suite.ts';
import type { Project } from './project.ts';

/** Its state starts as x, and each run adds x to it. */
function summing(): string {
  const layers = [
    { name: 'x', type: 'Parameter' },
    { name: 'state', type: 'ReadValue', inputs: [0], data: 'variable_id="total"' },
    { name: 'sum', type: 'Add', inputs: [0, 1] },
    { name: 'keep', type: 'Assign', inputs: [2], data: 'variable_id="total"' },
    { name: 'y', type: 'Result', inputs: [2] },
  ];
  const graph = graphOf(layers, [1, 2]).replace(/(?<=type="(ReadValue|Assign)" version=")opset1/g, 'opset3');
  return `<net name="summing" version="11">${graph}</net>`;
}

export function addModels(project: Project): void {
  const products = Array.from({ length: 2000 }, (_, index) => ({ name: `product${index}`, type: 'MatMul' }));
  const relu = (type: string, precision: string) =>
    chain(relus(1), [1, 2]).replace('f32', type).replaceAll('FP32', precision);
  project.write('summing.xml', summing());
  project.write('endless.xml', chain(products, [-1, -1]));
  project.write('unknown.xml', chain([{ name: 'odd', type: 'Mystery' }], [1, 2]));
  project.write('clamping.xml', chain([{ name: 'limit', type: 'Clamp', data: 'min="0" max="0.25"' }], [1, 2]));
  project.write('f16.xml', relu('f16', 'FP16'));
  project.write('i64.xml', relu('i64', 'I64'));
}

/** net.onnx gives x × (2, 3) + (10, 20). ONNX's own writer puts each constant into a file of the folder `data`. */
export function addExternalDataModel(project: Project, folder: string): void {
  mkdirSync(project.path(folder, 'data'), { recursive: true });
  const code = `
import onnx
from onnx import external_data_helper, helper, numpy_helper
constants = [numpy_helper.from_array(np.float32([values]), name) for name, values in (("w", [2, 3]), ("b", [10, 20]))]
for constant in constants:
    external_data_helper.set_external_data(constant, f"data/{constant.name}.bin")
x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 2]) for name in "xy")
nodes = [helper.make_node("Mul", ["x", "w"], ["p"]), helper.make_node("Add", ["p", "b"], ["y"])]
graph = helper.make_graph(nodes, "net", [x], [y], constants)
onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), args[0])`;
  python(code, project.path(folder, 'net.onnx'));
}
