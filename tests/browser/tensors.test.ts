// The Tensor and Cost panels. NumPy writes the weights, and says what should be seen.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { app, assertClose, python, sample, scratch } from './support/suite.ts';

/** A model that is one constant, whose bytes lie at `offset` in a sparse file. */
function constantModel(array: string, type: string, shape: number[], offset = 0): [string, string] {
  const bin = scratch('constant.bin');
  const size = python<number>(
    `f = open(args[0], 'wb')\nf.seek(${offset})\nresult = f.write((${array}).tobytes())\nf.close()`,
    bin,
  );
  const port = `<port id="0">${shape.map((dim) => `<dim>${dim}</dim>`).join('')}</port>`;
  const layers = `<layer id="0" name="table" type="Const" version="opset1">
    <data element_type="${type}" shape="${shape}" offset="${offset}" size="${size}"/><output>${port}</output></layer>
    <layer id="1" name="y" type="Result" version="opset1"><input>${port}</input></layer>`;
  const edges = '<edge from-layer="0" from-port="0" to-layer="1" to-port="0"/>';
  return [scratch('constant.xml', `<net version="11"><layers>${layers}</layers><edges>${edges}</edges></net>`), bin];
}

async function inspectOperand(node: string, operand: RegExp): Promise<void> {
  await app.showPanel('Nodes');
  await app.type('Search nodes', `name:/^${node}$/`);
  await app.click('option', node);
  await app.showPanel('Details');
  await app.click('button', operand);
}

async function rowAt(place: string): Promise<number[]> {
  return (await app.valueOf('listitem', place)).split('\t').map(Number);
}

test('the grid slices any rank, scrolls through any size, and reads past 3 GiB', async () => {
  await app.visit();
  await app.open(
    ...constantModel('np.arange(2 * 100_000 * 3, dtype=np.int32)', 'i32', [2, 1, 100_000, 3], 3 * 2 ** 30),
  );
  await inspectOperand('y', /^input|^result/);
  assert.deepEqual(await rowAt('[0, 0, 1, 0]'), [3, 4, 5]);

  await app.hover(app.control('listitem', '[0, 0, 1, 0]'));
  await app.page.mouse.wheel(0, 240);
  await app.control('listitem', '[0, 0, 1, 0]').waitFor({ state: 'detached' });
  assert.deepEqual(await rowAt('[0, 0, 10, 0]'), [30, 31, 32]);

  await app.type('Slice', '0, 0, 99999:, :');
  await app.click('button', 'Next slice');
  assert.deepEqual(await rowAt('[1, 0, 99999, 0]'), [599_997, 599_998, 599_999]);
  await app.type('Slice', ':, 0, 7, :');
  assert.deepEqual(await rowAt('[1, 0, 7, 0]'), [300_021, 300_022, 300_023]);
  await app.type('Slice', '2, 0, :, :');
  assert.deepEqual(await app.labels('paragraph', /^Axis/), ['Axis 0 runs from 0 to 1.']);
});

test('statistics, histogram, heat map and .npy of a type that NumPy lacks', async () => {
  // As bfloat16: 0, 1, 1, -2.5, NaN and infinity.
  await app.open(...constantModel('np.array([0, 0x3F80, 0x3F80, 0xC020, 0x7FC0, 0x7F80], np.uint16)', 'bf16', [2, 3]));
  await inspectOperand('y', /^input|^result/);
  await app.click('button', 'Statistics');
  const figures = ['Minimum', 'Maximum', 'Mean', 'Zeros', 'NaN', 'Infinite'].map((name) =>
    app.valueOf('listitem', name),
  );
  assert.deepEqual(await Promise.all(figures), ['-2.5', '1', '-0.125', '1', '1', '1']);
  const counts = python<number[]>('result = np.histogram([0, 1, 1, -2.5], 64)[0].tolist()');
  assert.equal(await app.valueOf('img', 'Histogram'), counts.join(' '));

  await app.click('button', 'Heat map');
  await app.hover(app.control('img', 'Heat map'));
  assert.deepEqual(await app.labels('tooltip'), ['NaN']);

  const { name, bytes } = await app.saved(() => app.click('button', 'Save as .npy'));
  assert.equal(name, 'table.npy');
  const saved = python('a = np.load(args[0])\nresult = [str(a.dtype), str(a.tolist())]', scratch(name, bytes));
  assert.deepEqual(saved, ['float32', '[[0.0, 1.0, 1.0], [-2.5, nan, inf]]']);
});

test('a quantised constant is shown as stored and as dequantised', async () => {
  const tensor = {
    name: 'q',
    dataType: 32,
    dims: [1, 2],
    data: [14, 246],
    quantParams: [{ scale: 0.5, zeroPoint: 10 }],
  };
  const node = { name: 'abs', primitive: { value_type: 'Abs', value: {} }, inputIndex: [0], outputIndex: [1] };
  const model = { outputIndex: [1], nodes: [node], allTensors: [tensor, { name: 'y', dataType: 32, dims: [1, 2] }] };
  await app.open(scratch('quantised.json', JSON.stringify(model)));
  await inspectOperand('abs', /^x|^input/);
  assert.deepEqual([await rowAt('[0, 0]'), await rowAt('[0, 1]')], [[14], [-10]]);
  await app.click('button', 'Dequantised');
  assert.deepEqual([await rowAt('[0, 0]'), await rowAt('[0, 1]')], [[2], [-10]]);
});

test('all weights are saved as one .npz', async () => {
  await app.open(sample('digits.xml'), sample('digits.bin'));
  await app.showPanel('Tensor');
  const { name, bytes } = await app.saved(() => app.click('button', 'Save all weights as .npz'));
  const first = python<number[]>(
    "result = np.load(args[0])['stem/conv/weights'].ravel().tolist()",
    scratch(name, bytes),
  );
  assertClose(first, python('result = np.fromfile(args[0], np.float32, 108).tolist()', sample('digits.bin')), 0);
});

test('cost is shown in total, for each node, as colours and as CSV', async () => {
  await app.open(sample('digits.ms'));
  await app.showPanel('Cost');
  const arithmetic = 8 * 8 * 12 * 9 * (1 + 12 + 12) + 192 * 10;
  assert.equal(await app.valueOf('listitem', 'Multiply-adds'), arithmetic.toLocaleString('en'));
  await app.click('option', 'block/conv1');
  assert.equal((await app.section('Cost'))['multiply-adds'], (8 * 8 * 12 * 9 * 12).toLocaleString('en'));

  const box = await app.box('block/conv1').boundingBox();
  assert(box);
  const byKind = await app.colorsIn(box);
  await app.click('button', 'MACs');
  assert.notDeepEqual(await app.colorsIn(box), byKind);

  const { name, bytes } = await app.saved(() => app.click('button', 'Save as CSV'));
  assert.equal(name, 'digits-cost.csv');
  assert(bytes.toString().includes(`"block/conv1","Conv2DFusion",1308,${1308 * 4},82944,${2 * 8 * 8 * 12 * 4}\r\n`));
});
