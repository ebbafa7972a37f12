// Drop a model, click a convolution, read its stride, press Run, and get what an independent implementation gets.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { chain, graphOf, relus } from './support/models.ts';
import {
  app,
  assertClose,
  corpus,
  elementsOf,
  fixture,
  needsCorpus,
  python,
  sample,
  scratch,
} from './support/suite.ts';

before(() => app.visit());

async function strideOfFirstConvolution(): Promise<string | undefined> {
  await app.click('graphics-symbol', /^conv/i);
  const attributes = await app.section('Attributes');
  const name = 'stride' in attributes ? 'stride' : 'strides';
  assert.equal(await app.valueOf('listitem', name), attributes[name], 'the screen shows what the DOM mirrors');
  return attributes[name];
}

async function giveInput(path: string): Promise<void> {
  await app.drop(path);
  await app.control('button', /^Remove /).waitFor();
}

async function check(files: string[], stride: string, input: string, expected: number[]): Promise<void> {
  await app.open(...files);
  assert.equal(await strideOfFirstConvolution(), stride);
  await giveInput(input);
  assertClose((await app.run())[0], expected);
  assert.match((await app.labels('paragraph')).join('\n'), /Ran in .* m?s/);
}

test('ml_face_isface.ms', needsCorpus, async () => {
  const input = scratch('face.npy');
  const transposing = 'np.save(args[1], np.fromfile(args[0], np.float32).reshape(1, 3, 48, 48).transpose(0, 2, 3, 1))';
  python(transposing, corpus('mslite/io/ml_face_isface.input'), input);
  await check([corpus('mslite/ml_face_isface.ms')], '1, 1', input, [0.9979876, 0.0020124]);
});

for (const version of ['1.0', '0.80.1']) {
  test(`conv2d_f32 in TOSA ${version}`, needsCorpus, async () => {
    const path = (name: string) => corpus(`tosa/${version}/conv2d_f32/${name}`);
    const model = path('flatbuffer-tflite/test_conv2d_1x1_1x32x32x8_f32_st11_padSAME_dilat11.tosa');
    await check([model], '1, 1', path('placeholder_0.npy'), elementsOf(path('tflite_result.npy')));
  });
}

test('landmarks-regression, against OpenVINO', needsCorpus, async () => {
  const stem = corpus('openvino/v11_landmarks-regression-retail-0009_FP32');
  const input = scratch('portrait.npy');
  const reference = `
import openvino
x = np.random.default_rng(1).uniform(0, 255, (1, 3, 48, 48)).astype(np.float32)
np.save(args[1], x)
result = openvino.Core().compile_model(args[0], "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(x)[0].ravel().tolist()`;
  await check([`${stem}.xml`, `${stem}.bin`], '1, 1', input, python(reference, `${stem}.xml`, input));
});

for (const [format, files] of Object.entries({ tosa: ['tosa'], mslite: ['ms'], openvino: ['xml', 'bin'] })) {
  test(`a 3×2 kernel with stride 2×1 and uneven pads in ${format}`, async () => {
    const path = (name: string) => fixture(`uneven_conv/${name}`);
    const model = files.map((ending) => path(`model.${ending}`));
    await check(model, '2, 1', path(`${format}_input.npy`), elementsOf(path(`${format}_expected.npy`)));
  });
}

test('a sample opens with its digit, and its outputs can be saved', async () => {
  await app.click('button', 'Start page');
  await app.awaiting('tl-load', () => app.click('button', 'Sample in OpenVINO IR'));
  const scores = elementsOf(fixture('digit-7-scores.npy'));
  assertClose((await app.run())[0], scores);
  assert.equal((await app.labels('listitem'))[0], 'index 7');
  const { bytes } = await app.saved(() => app.click('button', 'Save outputs'));
  assertClose(python('result = np.load(args[0])["scores"].ravel().tolist()', scratch('outputs.npz', bytes)), scores);
});

test('seeded inputs follow the seed and the size', async () => {
  await app.open(scratch('dynamic.xml', chain(relus(1), [-1, 4])));
  const [first] = await app.run();
  assert.equal(first?.length, 4);
  assert.deepEqual(await app.run(), [first]);
  await app.type('Seed', '5');
  assert.notDeepEqual(await app.run(), [first]);
  await app.type('Size of x', '3x4');
  assert.equal((await app.run())[0]?.length, 12);
  await app.showPanel('Details');
  assert.deepEqual(Object.values(await app.section('Outputs')), ['float32 3×4']);
});

test('an array with its channels in the wrong place is refused, and the transpose is offered', async () => {
  await app.open(fixture('uneven_conv/model.xml'), fixture('uneven_conv/model.bin'));
  const input = scratch('channels-last.npy');
  python('np.save(args[1], np.load(args[0]).transpose(0, 2, 3, 1))', fixture('uneven_conv/openvino_input.npy'), input);
  await giveInput(input);
  assert.equal((await app.awaiting('tl-run', () => app.click('button', 'Run'))).detail.kind, 'usage');
  assertClose((await app.run('Transpose and run'))[0], elementsOf(fixture('uneven_conv/openvino_expected.npy')));
});

test('an input file can be chosen, and the weights dropped later', async () => {
  await app.open(sample('digits.xml'));
  await app.showPanel('Run');
  assert.match((await app.awaiting('tl-run', () => app.click('button', 'Run'))).detail.message, /digits\.bin/);
  await app.open(sample('digits.bin'));
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.click('button', 'Choose file')]);
  await chooser.setFiles(sample('digit-7.npy'));
  await app.control('button', 'Remove digit-7.npy').waitFor();
  assertClose((await app.run())[0], elementsOf(fixture('digit-7-scores.npy')));
});

test('a long run shows progress and can be cancelled', async () => {
  const products = relus(500).map(({ name }) => ({ name, type: 'MatMul' }));
  await app.open(scratch('slow.xml', chain(products, [-1, -1])));
  await app.showPanel('Run');
  await app.type('Size of x', '1200x1200');
  const { x, y } = await app.middleOf(app.control('button', 'Run'));
  const starting = app.page.waitForEvent('worker');
  await app.page.mouse.click(x, y);
  await app.control('progressbar').and(app.page.locator(':not([aria-valuenow="0"])')).waitFor();
  const executor = await starting;
  await Promise.all([new Promise((resolve) => executor.once('close', resolve)), app.click('button', 'Cancel')]);
  await app.type('Size of x', '2x2');
  assert.equal((await app.run())[0]?.length, 4);
});

test('a variable keeps its value from run to run, until it is reset', async () => {
  const variable = 'variable_id="total"';
  const layers = [
    { name: 'x', type: 'Parameter' },
    { name: 'read', type: 'ReadValue', inputs: [0], data: variable },
    { name: 'sum', type: 'Add', inputs: [0, 1] },
    { name: 'write', type: 'Assign', inputs: [2], data: variable },
    { name: 'y', type: 'Result', inputs: [2] },
  ];
  const graph = graphOf(layers, [1]).replaceAll('opset1', 'opset3');
  await app.open(scratch('total.xml', `<net name="total" version="11">${graph}</net>`));
  python('np.save(args[0], np.ones(1, np.float32))', scratch('one.npy'));
  await giveInput(scratch('one.npy'));
  assert.deepEqual([await app.run(), await app.run()], [[[2]], [[3]]]);
  await app.click('button', 'Reset state');
  assert.deepEqual(await app.run(), [[2]]);
});
