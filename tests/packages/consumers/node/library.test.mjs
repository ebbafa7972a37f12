// The library as an installed package, under the oldest Node that it supports. This must end by itself.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { open, TensorloupeError } from 'tensorloupe';

const elementsOf = (npy) => new Float32Array(new Uint8Array(readFileSync(npy)).buffer, 128);
const tensor = (shape, data, dtype = 'float32') => ({ dtype, shape, data });
const image = tensor([1, 8, 8, 1], elementsOf('digit-7.npy'));
const ones = { x: tensor([1, 2], [1, 1]) };

async function assertClassifies(model, tolerance = 1e-5) {
  const outputs = await model.run({ [model.graphs[0].inputs[0].name]: image });
  const [{ dtype, shape, data }] = Object.values(outputs);
  assert.deepEqual([dtype, shape], ['float32', [1, 10]]);
  for (const [index, score] of elementsOf('digit-7-scores.npy').entries())
    assert(Math.abs(data[index] - score) < tolerance);
}

function refused(promise, kind, message) {
  return assert.rejects(promise, (error) => {
    assert(error instanceof TensorloupeError, error);
    assert.match(`${error.kind}: ${error.message}`, RegExp(`^${kind}: .*${message}`));
    return true;
  });
}

test('a model of each format runs, and need not be closed', async () => {
  for (const name of ['digits.tosa', 'digits.ms', 'digits.xml']) await assertClassifies(await open(name));
  await assertClassifies(await open('digits.xmodel'), 0.02);
});

test('a model comes from a file URL, bytes, a Blob, or a list', async () => {
  const [tosa, xml, bin] = ['digits.tosa', 'digits.xml', 'digits.bin'].map((name) => readFileSync(name));
  const inLargerBuffer = Buffer.concat([bin, tosa, bin]).subarray(bin.length, -bin.length);
  const sources = [pathToFileURL('digits.xml'), inLargerBuffer, new Uint8Array(tosa).buffer, new Blob([tosa])];
  for (const source of [...sources, [xml, bin], [new File([xml], 'a.xml'), 'digits.bin']]) {
    const model = await open(source);
    await assertClassifies(model);
    model.close();
  }
});

test('weights are fetched from beside a URL, and a failed download is a network error', async (t) => {
  const server = createServer(({ url }, response) =>
    /^\/m\/digits\.(xml|bin)$/.test(url) ? response.end(readFileSync(url.slice(3))) : response.writeHead(404).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const folder = `http://127.0.0.1:${server.address().port}/m/`;
  await assertClassifies(await open(`${folder}digits.xml`));
  await refused(open(`${folder}none.xml`), 'network', '404');
});

test('external data is found in a subfolder, but not through a link that leads out', async () => {
  const expected = { y: tensor([1, 2], Float32Array.of(12, 23)) };
  assert.deepEqual(await (await open('external/net.onnx')).run(ones), expected);
  renameSync('external/data/b.bin', 'b.bin');
  symlinkSync('../../b.bin', 'external/data/b.bin');
  await refused(open('external/net.onnx'), 'invalid', 'leads out');
  assert.deepEqual(await (await open(['external/net.onnx', 'external/data/w.bin', 'b.bin'])).run(ones), expected);
});

test('a constant is what its file holds', async () => {
  const [, offset, size] = /name="stem\/conv\/weights".*?offset="(\d+)" size="(\d+)"/s.exec(
    readFileSync('digits.xml', 'utf8'),
  );
  const data = new Float32Array(new Uint8Array(readFileSync('digits.bin')).buffer, Number(offset), size / 4);
  const model = await open('digits.xml');
  assert.deepEqual(await model.constant('stem/conv/weights'), tensor([12, 1, 3, 3], data));
  await refused(model.constant('image'), 'usage', 'no constant named image');
});

test('errors have kinds', async () => {
  await refused(open('none.tosa'), 'usage', 'none.tosa');
  await refused(open(7), 'usage', 'not from 7');
  await refused(open([]), 'usage', 'no file');
  await refused(open(['digits.tosa', 'digits.bin']), 'usage', 'digits.bin');
  await refused(open(readFileSync('digits.tosa').subarray(0, 300)), 'invalid', '');
  await refused((await open('unknown.xml')).run(ones), 'unsupported', 'Mystery');

  copyFileSync('digits.xml', 'alone.xml');
  const alone = await open('alone.xml');
  assert.deepEqual(alone.files[1], { name: 'alone.bin', missing: true });
  await refused(alone.run({ image }), 'invalid', 'alone.bin');

  const replaced = await open('alone.xml');
  writeFileSync('alone.xml', readFileSync('summing.xml'));
  await refused(replaced.run({ image }), 'usage', 'changed');
});

test('an input that does not fit is refused, and the model still runs', async () => {
  const model = await open('digits.tosa');
  const misfits = [
    [{}, 'no tensor was given for input image'],
    [{ picture: image }, 'no input named picture'],
    [{ image: image.data }, 'dtype, shape and data'],
    [{ image: tensor([1, 4, 16, 1], image.data) }, 'float32'],
    [{ image: tensor([1, 8, 8, 2], image.data) }, 'needs 128 values'],
    [{ image: tensor([64], new Uint16Array(64), 'float16') }, 'not a Uint16Array'],
    [{ image: tensor([1], [300], 'uint8') }, '300 is no uint8'],
    [{ image: tensor([1], [1], 'float') }, 'no element type'],
  ];
  for (const [inputs, message] of misfits) await refused(model.run(inputs), 'usage', message);
  await assertClassifies(model);
});

test('float16 travels as float32, and int64 as BigInt', async () => {
  const { relu0: halves } = await (await open('f16.xml')).run({ x: tensor([1, 2], [1 / 3, -2], 'float16') });
  assert.deepEqual(halves, tensor([1, 2], Float32Array.of(1365 / 4096, 0)));
  const { relu0: longs } = await (await open('i64.xml')).run({ x: tensor([1, 2], [2n ** 60n + 1n, -2], 'int64') });
  assert.deepEqual(longs, tensor([1, 2], BigInt64Array.of(2n ** 60n + 1n, 0n), 'int64'));
});

test('state lasts until reset, in the order of the calls, and a cancelled call in the queue spares it', async () => {
  const model = await open('summing.xml');
  const sum = (options) =>
    model.run(ones, options).then(
      (outputs) => outputs.sum.data[0],
      (error) => error.name,
    );
  const controller = new AbortController();
  const sums = [sum(), sum({ signal: controller.signal }), sum()];
  model.reset();
  sums.push(sum({ signal: controller.signal }), sum(), sum());
  controller.abort();
  assert.deepEqual(await Promise.all(sums), [2, 'AbortError', 3, 'AbortError', 2, 3]);
});

test('a signal or close ends a run of many minutes', async () => {
  const model = await open('endless.xml');
  const square = (size) => ({ x: tensor([size, size], new Float32Array(size * size)) });
  await model.run(square(1));
  await assert.rejects(model.run(square(1500), { signal: AbortSignal.timeout(200) }), { name: 'TimeoutError' });
  assert.deepEqual(Object.values(await model.run(square(1))), [tensor([1, 1], Float32Array.of(0))]);
  const ended = refused(model.run(square(1500)), 'usage', 'closed');
  await setTimeout(100);
  model.close();
  await ended;
  await refused(model.run(square(1)), 'usage', 'closed');
  await assert.rejects(open('digits.tosa', { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('it works in a worker thread', async () => {
  const worker = new Worker(new URL('classify.mjs', import.meta.url), { stdout: true });
  assert.match((await worker.stdout.toArray()).join(''), /digit 7/);
});

test('the element can be imported where there is no DOM', async () => {
  assert.equal(typeof (await import('tensorloupe/element.js')).TensorLoupeElement, 'function');
});
