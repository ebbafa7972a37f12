// Two models side by side, and a model against dumps.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { chain } from './support/models.ts';
import { app, corpus, needsCorpus, python, sample, scratch } from './support/suite.ts';

const WIDE = { width: 1240, height: 1100 };
const DIGITS = [sample('digits.xml'), sample('digits.bin')];
const landmarks = (version: string, precision: string) =>
  ['xml', 'bin'].map((ending) => corpus(`openvino/${version}_landmarks-regression-retail-0009_${precision}.${ending}`));

async function openBoth(...files: string[]): Promise<void> {
  await app.open(...files);
  await app.control('button', 'Model B').waitFor();
  await app.settled();
}

async function choose(button: string, files: string | string[]): Promise<void> {
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.click('button', button)]);
  await chooser.setFiles(files);
}

async function runBoth(): Promise<void> {
  await app.click('button', 'Values');
  await app.click('button', 'Run both');
}

/** The cells of every row of the table in sight, by its first. */
async function rows(): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  await app.hover(app.control('option'));
  await app.page.mouse.wheel(0, -5000);
  for (let before = -1; before < found.size; ) {
    before = found.size;
    await app.settled();
    const visible = await app
      .control('option')
      .evaluateAll((all) => all.map((row) => [row.ariaLabel ?? '', ...(row.dataset.value ?? '').split('\t')]));
    for (const [name = '', ...cells] of visible) found.set(name, cells);
    await app.page.mouse.wheel(0, 500);
  }
  await app.settled();
  return found;
}

/** A block is named as its convolution is, up to the first slash. */
const convolutionsOf = (xml = '') =>
  [...readFileSync(xml, 'utf8').matchAll(/<layer [^>]*name="([^"/]*)[^>]*type="(?:Group)?Convolution"/g)].map(
    ([, name]) => name ?? '',
  );

await app.page.setViewportSize(WIDE);
await app.visit();

test('two models dropped together are listed by what was added, removed and changed', async () => {
  const steps = (slope: number, last: string, prefix: string) => [
    { name: `${prefix}1`, type: 'Tanh' },
    { name: `${prefix}2`, type: 'Elu', data: `alpha="${slope}"` },
    { name: `${prefix}3`, type: 'Exp' },
    ...(last ? [{ name: `${prefix}4`, type: last }] : []),
  ];
  await openBoth(scratch('old.xml', chain(steps(1, '', 'a'))), scratch('new.xml', chain(steps(0.5, 'Abs', 'b'))));
  const found = await rows();
  assert.deepEqual(found.get('b2'), ['attribute', 'alpha: 1 → 0.5']);
  assert.deepEqual(found.get('b4'), ['added', 'Abs']);
  assert(!found.has('b1'));

  await app.click('option', 'b2');
  assert.equal(await app.attribute('select'), 'a2');
  await app.click('button', 'Swap A and B');
  await app.control('button', 'Model B').and(app.page.locator('[data-value="old.xml"]')).waitFor();
  await app.settled();
  assert.deepEqual((await rows()).get('b4'), ['removed', 'Abs']);
});

test('the views are linked, and each side has its own details', async () => {
  const places = async () => [await app.middleOf(app.box('b3')), await app.middleOf(app.box('a3'))] as const;
  await app.clickOn(app.box('a3'));
  assert.equal(await app.attribute('select'), 'b3');
  const [left, right] = await places();
  assert(Math.abs(left.y - right.y) <= 1 && left.x < right.x);

  await app.page.mouse.wheel(0, 100);
  await app.settled();
  const [followed, scrolled] = await places();
  assert(Math.abs(scrolled.y - (right.y - 100)) <= 1);
  // A has one box more, so the views drift apart by a part of that near it.
  assert(Math.abs(followed.y - scrolled.y) < 40);

  await app.showPanel('Details');
  assert.equal(await app.valueOf('listitem', 'name'), 'a3');
  assert.equal(await app.valueOf('listitem', 'partner'), 'b3');
  await app.press('x');
  assert.equal(await app.valueOf('listitem', 'name'), 'b3');
  await app.click('button', 'Close B');
  assert.equal(await app.box('a3').count(), 0);
});

test('a tolerance decides whether a weight has changed', async () => {
  const weights = readFileSync(sample('digits.bin'));
  weights.writeFloatLE(weights.readFloatLE(0) + 0.001, 0);
  await app.open(...DIGITS);
  await app.press('b');
  await choose('Choose a second model', [
    scratch('m.xml', readFileSync(sample('digits.xml'))),
    scratch('m.bin', weights),
  ]);
  await app.control('option').waitFor();
  assert.match(await app.valueOf('option', 'stem/conv/product'), /^weights\t1 of 108 differ/);
  await app.click('button', 'Tolerances');
  await app.type('Absolute', '0.01');
  await app.press('Enter');
  assert.equal(await app.control('paragraph', 'No differences').count(), 1);
});

test('the sample in TOSA against the same in IR pairs every layer', async () => {
  await app.open(sample('digits.tosa'));
  await app.showPanel('Compare');
  await app.drop(...DIGITS);
  await app.control('button', 'Model B').waitFor();
  await runBoth();
  const found = await rows();
  const layers = ['stem/conv', 'block/conv1', 'block/conv2', 'block/add', 'head/pool', 'head/flatten', 'head/dense'];
  for (const layer of [...layers, 'scores']) assert.equal(found.get(layer)?.[0], '1.00000', layer);
  assert.equal(await app.control('button', 'First divergence').count(), 0);
});

async function assertNamedFirst(name: RegExp): Promise<void> {
  await runBoth();
  await app.click('button', 'First divergence');
  assert.match(await app.valueOf('button', 'First divergence'), name);
  assert.match(await app.valueOf('listitem', 'outcome'), /^diverges/);
}

for (const ending of ['tosa', 'ms', 'xml', 'xmodel']) {
  test(`a fault in a renamed copy is named first: .${ending}`, async () => {
    const bias = readFileSync(sample('digits.bin')).subarray(10896, 10896 + 48);
    const wrong = Buffer.from(new Float32Array(12).fill(0.4).buffer).toString('latin1');
    // Each of the same length, so that no offset moves.
    const names = { 'block/conv2': 'other/fault', 'block/': 'other/', 'stem/conv': 'first/one', 'head/': 'last/' };
    const copyOf = (name: string) => {
      let text = readFileSync(sample(name), 'latin1').replaceAll(bias.toString('latin1'), () => wrong);
      for (const [from, to] of Object.entries({ ...names, scores: 'answer', image: 'photo', 'softmax/': 'softest/' })) {
        text = text.replaceAll(from, to);
      }
      return scratch(name.replace('digits', 'copy'), Buffer.from(text, 'latin1'));
    };
    const files = ending === 'xml' ? ['digits.xml', 'digits.bin'] : [`digits.${ending}`];
    await openBoth(...files.map(sample), ...files.map(copyOf));
    await assertNamedFirst(/other\/fault/);
  });
}

test('a fault in a renamed copy is named first: .onnx', needsCorpus, async () => {
  const [model, copy] = [corpus('onnx/mnist-8.onnx'), scratch('copy.onnx')];
  const plant = `
import onnx
model = onnx.load(args[0])
for position, node in enumerate(model.graph.node):
    node.name = f"n{position}"
node = [node for node in model.graph.node if node.op_type == "Conv"][1]
node.name = "fault"
next(tensor for tensor in model.graph.initializer if tensor.name == node.input[1]).float_data[:200] = [1.0] * 200
onnx.save(model, args[1])`;
  python(plant, model, copy);
  await openBoth(model, copy);
  await assertNamedFirst(/fault/);
});

test('a fault in a renamed copy is named first: .tflite', needsCorpus, async () => {
  const [model, copy] = [corpus('tflite/mlperf_kws_int8.tflite'), scratch('copy.tflite')];
  const plant = `
import flatbuffers
from ai_edge_litert import schema_py_generated as schema
model = schema.ModelT.InitFromPackedBuf(open(args[0], "rb").read())
graph = model.subgraphs[0]
for position, tensor in enumerate(graph.tensors):
    tensor.name = f"t{position}"
layer = graph.operators[4]
graph.tensors[layer.outputs[0]].name = "fault"
weights = graph.tensors[layer.inputs[1]].quantization
weights.scale = weights.scale * 2
builder = flatbuffers.Builder()
builder.Finish(model.Pack(builder), b"TFL3")
open(args[1], "wb").write(builder.Output())`;
  python(plant, model, copy);
  await openBoth(model, copy);
  await assertNamedFirst(/fault/);
});

test('landmarks in FP32 against INT8 ranks every convolution block', needsCorpus, async () => {
  await openBoth(...landmarks('v11', 'FP32'), ...landmarks('v11', 'INT8'));
  python('np.save(args[0], np.random.default_rng(0).uniform(0, 255, (1, 3, 48, 48)).astype("f4"))', scratch('x.npy'));
  await app.drop(scratch('x.npy'));
  await app.control('heading', 'Run').waitFor();
  await app.showPanel('Compare');
  await runBoth();
  const found = await rows();
  const blocks = convolutionsOf(landmarks('v11', 'INT8')[0]);
  assert.equal(blocks.length, 9);
  for (const block of blocks) assert(Number(found.get(block)?.[0]) > 0.9, block);
  const ratios = [...found.values()].map(([, sqnr = '']) => Number.parseFloat(sqnr.replace('∞', 'Infinity')));
  assert.deepEqual(
    ratios,
    ratios.toSorted((a, b) => a - b || 0),
  );
});

test('landmarks in IR 6 against IR 11 pairs them too, and finds no divergence', needsCorpus, async () => {
  await openBoth(...landmarks('v6', 'FP32'), ...landmarks('v11', 'FP32'));
  await runBoth();
  const found = await rows();
  for (const block of convolutionsOf(landmarks('v11', 'FP32')[0]))
    assert.equal(found.get(block)?.[0], '1.00000', block);
  assert.equal(await app.control('button', 'First divergence').count(), 0);
});

test('a folder of dumps gives the first tensor and index that differ', async () => {
  const folder = scratch('dumps');
  mkdirSync(folder);
  const dump = `
x = np.linspace(-2, 2, 6, dtype=np.float32).reshape(2, 3)
np.save(args[0] + "/x.npy", x)
np.tanh(x).tofile(args[0] + "/squash.bin")
grown = np.exp(np.tanh(x))
grown[1, 1] += 0.5
grown.tofile(args[0] + "/grow.bin")
np.save(args[0] + "/stranger.npy", x[0])`;
  python(dump, folder);
  const steps = [
    { name: 'squash', type: 'Tanh' },
    { name: 'grow', type: 'Exp' },
  ];
  await app.open(scratch('board.xml', chain(steps, [2, 3])));
  await app.showPanel('Compare');
  await app.click('button', 'Dumps');
  await choose('Choose a folder', folder);
  await app.control('button', 'First difference').waitFor();
  await app.click('button', 'First difference');
  assert.equal(await app.attribute('select'), 'grow');
  assert.match(await app.valueOf('listitem', 'first difference'), /^\[1, 1\]/);
  assert.equal((await rows()).get('squash')?.at(-1), '');
  await app.click('button', /with no partner/);
  assert((await rows()).has('stranger.npy'));
});

test('three models at once are refused, and a phone shows one graph at a time', async () => {
  const three = ['tosa', 'ms', 'xmodel'].map((ending) => sample(`digits.${ending}`));
  assert.match((await app.awaiting('tl-load', () => app.drop(...three))).detail.message, /3 models; open one, or two/);
  await app.page.setViewportSize({ width: 390, height: 800 });
  await openBoth(...three.slice(0, 2));
  assert.equal(await app.control('graphics-symbol', 'Conv2DFusion').count(), 0);
  await app.click('button', 'Model B');
  assert.notEqual(await app.control('graphics-symbol', 'Conv2DFusion').count(), 0);
});
