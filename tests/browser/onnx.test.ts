import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { serveHost } from './support/hosting.ts';
import { ROOT } from './support/site.ts';
import { app, assertClose, python, scratch, site } from './support/suite.ts';

before(() => app.visit());

const ORACLE = `
import sys
sys.path.insert(0, ${JSON.stringify(`${ROOT}/tests`)})
from formats.onnx.oracle import *
`;

async function runWith(inputs: string): Promise<number[] | undefined> {
  await app.drop(inputs);
  await app
    .control('button', /^Remove /)
    .first()
    .waitFor();
  return (await app.run())[0];
}

test('external data is read from a dropped file that is larger than the memory', async () => {
  const [model, data, inputs] = ['product.onnx', 'product.onnx_data', 'product.npz'].map((name) => scratch(name));
  const expected = python<number[]>(
    `${ORACLE}
x, w = np.float32([[1, -2, 3]]), np.arange(12, dtype=np.float32).reshape(3, 4)
model = model_of(graph_of([helper.make_node("MatMul", ["x", "w"], ["y"])], {"x": x}, ["y"], {"w": w}))
onnx.external_data_helper.set_external_data(model.graph.initializer[0], "product.onnx_data", offset=5 << 30)
model.graph.initializer[0].ClearField("raw_data")
Path(args[0]).write_bytes(model.SerializeToString())
with open(args[1], "wb") as data:
    data.seek(5 << 30)
    data.write(w.tobytes())
np.savez(args[2], x=x)
result = (x @ w).ravel().tolist()`,
    model as string,
    data as string,
    inputs as string,
  );
  await app.open(model as string, data as string);
  assertClose(await runWith(inputs as string), expected);
});

/** Gives a − b = (9, 18), of two constants that lie at these locations. */
function differenceModel(...locations: string[]): Buffer {
  const code = `${ORACLE}
model = model_of(graph_of([helper.make_node("Sub", ["a", "b"], ["y"])], {}, ["y"], dict.fromkeys("ab", np.float32([0, 0]))))
for tensor, location in zip(model.graph.initializer, args):
    onnx.external_data_helper.set_external_data(tensor, location)
    tensor.ClearField("raw_data")
result = list(model.SerializeToString())`;
  return Buffer.from(python<number[]>(code, ...locations));
}

test('?src= fetches external data from the folders below the model, and from nowhere else', async (t) => {
  const bytesOf = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);
  site.add('/net/m.onnx', differenceModel('a/w.bin', 'b/w.bin'));
  site.add('/net/a/w.bin', bytesOf(10, 20));
  site.add('/net/b/w.bin', bytesOf(1, 2));
  await app.visit('?src=net/m.onnx');
  assert.deepEqual(await app.run(), [[9, 18]]);

  const elsewhere = await serveHost(t);
  site.add('/net/bad.onnx', differenceModel('../w.bin', `${elsewhere.url}w.bin`));
  site.requests.length = 0;
  await app.visit('?src=net/bad.onnx');
  await app.showPanel('Problems');
  assert.equal((await app.labels('paragraph', /is not in the model's folder/)).length, 2);
  assert.deepEqual([...elsewhere.requests, ...site.requests.filter((path) => path.includes('w.bin'))], []);
});

const full = { skip: process.env.TENSORLOUPE_FULL !== '1' && 'only with --full', timeout: 300_000 };

test('all-MiniLM-L6-v2 gives what onnxruntime gives', full, async () => {
  const [model, inputs] = [scratch('minilm.onnx'), scratch('sentences.npz')];
  const expected = python<number[]>(
    `${ORACLE}
import shutil
from formats.pretrained import SENTENCES, minilm_onnx
shutil.copyfile(minilm_onnx(), args[0])
np.savez(args[1], **SENTENCES)
result = onnxruntime_outputs(args[0], SENTENCES)["last_hidden_state"].ravel().tolist()`,
    model,
    inputs,
  );
  await app.open(model);
  const [seeded] = await app.run();
  assert.ok(seeded?.length && seeded.every(Number.isFinite), 'it runs before any input is given');
  assertClose(await runWith(inputs), expected);
});
