// Names that a format string, a widget label, markup, a spreadsheet, a file system or a terminal would obey.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { errors } from './support/hosting.ts';
import { app, python, scratch } from './support/suite.ts';

const NAMES = ['%s%n', 'a##b', 'c###b', '</svg><script>', '=1+1', '../x', '\x1b[2J'];
const SHOWN = [...NAMES.slice(0, -1), '\\x1b[2J'];

before(async () => {
  const code = `
import onnx
from onnx import helper
names = json.loads(args[1])
nodes = [helper.make_node("Relu", [before], [name], name) for before, name in zip(["x", *names], names)]
x, *outputs = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1]) for name in ["x", *names])
onnx.save(helper.make_model(helper.make_graph(nodes, names[3], [x], outputs), opset_imports=[helper.make_opsetid("", 17)]), args[0])`;
  python(code, scratch('%n<b>.onnx'), JSON.stringify(NAMES));
  await app.page.setViewportSize({ width: 900, height: 900 });
  await app.visit();
  await app.open(scratch('%n<b>.onnx'));
});

test('they stay text in the panels, and each selects its own node', async () => {
  assert.deepEqual(Object.keys(await app.section('Outputs')), SHOWN);
  await app.showPanel('Nodes');
  for (const [index, name] of SHOWN.entries()) {
    await app.click('option', name);
    assert.equal(await app.attribute('select'), NAMES[index]);
  }
  await app.showPanel('Cost');
  assert.deepEqual((await app.labels('option')).sort(), SHOWN.toSorted());
  assert.equal((await app.run()).length, NAMES.length);
  assert.equal(await app.page.locator('tensor-loupe :is(script, b)').count(), 0);
  assert.deepEqual(await errors(app), []);
});

test('they stay text in a CSV, an SVG and the name of a saved file', async () => {
  await app.showPanel('Cost');
  const csv = await app.saved(() => app.click('button', 'Save as CSV'));
  const ids = python<string[]>(
    'import csv\nresult = [row[0] for row in csv.reader(open(args[0], newline=""))][1:]',
    scratch('cost.csv', csv.bytes),
  );
  assert.deepEqual(ids, SHOWN.with(NAMES.indexOf('=1+1'), "'=1+1"));

  await app.click('button', 'Export');
  const svg = await app.saved(() => app.click('menuitem', 'Save the graph as SVG'));
  const texts = python<string[]>(
    'from xml.etree import ElementTree\nresult = list(ElementTree.parse(args[0]).getroot().itertext())',
    scratch('graph.svg', svg.bytes),
  );
  for (const name of SHOWN) assert(texts.includes(name), name);

  await app.showPanel('Nodes');
  await app.click('option', '../x');
  await app.showPanel('Inside');
  await app.click('button', 'All values');
  const { name } = await app.saved(() => app.click('button', 'Save as .npy'));
  assert.match(name, /^[^/]*x\.npy$/);
});
