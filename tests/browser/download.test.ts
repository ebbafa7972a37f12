// What a visitor downloads, in brotli, for each format. docs/performance.md has the figures that this prints.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { brotliCompressSync } from 'node:zlib';
import { visitor } from './support/hosting.ts';
import { ROOT, SITE, serveSite } from './support/site.ts';
import { python, sample, scratch } from './support/suite.ts';

const FIRST_GRAPH_BYTES = 700_000;
const FIRST_RESULT_BYTES = 400_000;
const PACKAGE = join(ROOT, 'build/npm');

function plainModel(ending: string): string {
  const code = `sys.path.insert(0, args[1])
from pathlib import Path
from formats import plain_models
plain_models.write(plain_models.chain(2, (1, 8, 8, 1)), Path(args[0]))`;
  python(code, scratch(`plain.${ending}`), join(ROOT, 'tests'));
  return scratch(`plain.${ending}`);
}

const MODELS = {
  TOSA: [sample('digits.tosa')],
  TFLite: [plainModel('tflite')],
  ONNX: [plainModel('onnx')],
  'MindSpore Lite': [sample('digits.ms')],
  'OpenVINO IR': [sample('digits.xml'), sample('digits.bin')],
  xmodel: [sample('digits.xmodel')],
};

const sizes = new Map<string, number>();

function compressedBytes(folder: string, requests: string[]): number {
  const paths = new Set(
    requests.map((request) => join(folder, request.split('?')[0]?.replace(/\/$/, '/index.html') ?? '')),
  );
  for (const path of paths) if (!sizes.has(path)) sizes.set(path, brotliCompressSync(readFileSync(path)).length);
  return [...paths].reduce((sum, path) => sum + (sizes.get(path) ?? 0), 0);
}

for (const [format, files] of Object.entries(MODELS)) {
  test(`the page draws its first graph of ${format} within 700 kB`, async (t) => {
    const site = await serveSite();
    t.after(() => site.close());
    const app = await visitor(t, site);
    // Checks and shapes follow the first picture. Their code is held back, so the graph must do without it.
    await app.page.context().route(/-(analysis|lowering|panels)-/, () => {});
    await app.visit();
    await app.drop(...files);
    await app.page.waitForFunction(() => window.recorded.some(({ type }) => type === 'tl-load'));
    const bytes = compressedBytes(SITE, site.requests);
    t.diagnostic(`${bytes} bytes`);
    assert(bytes <= FIRST_GRAPH_BYTES, site.requests.join('\n'));
  });

  test(`the library opens and runs ${format} within 400 kB`, async (t) => {
    const site = await serveSite(PACKAGE);
    t.after(() => site.close());
    site.add('/host.html', '<!doctype html><link rel="icon" href="data:,"><input type="file" multiple>');
    const { page } = await visitor(t, site);
    await page.goto(`${site.url}host.html`);
    await page.locator('input').setInputFiles(files);
    site.requests.length = 0;
    const outputs = await page.locator('input').evaluate(async (input: HTMLInputElement, entry) => {
      const model = await (await import(entry)).open([...(input.files ?? [])]);
      const { name, shape } = model.graphs[0].inputs[0];
      return Object.keys(await model.run({ [name]: { dtype: 'float32', shape, data: new Float32Array(64) } }));
    }, `${site.url}index.js`);
    assert.equal(outputs.length, 1);
    const bytes = compressedBytes(PACKAGE, site.requests);
    t.diagnostic(`${bytes} bytes`);
    assert(bytes <= FIRST_RESULT_BYTES, site.requests.join('\n'));
  });
}
