// The ways in which a model gets into the page, and what is said when it cannot.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { chain, relus } from './support/models.ts';
import { app, corpus, needsCorpus, sample, scratch, site } from './support/suite.ts';

test('the start page says what this is, and each sample opens', async () => {
  await app.visit();
  assert.match((await app.labels('paragraph'))[0] ?? '', /^View, check and run/);
  const samples = { TOSA: 'tosa', 'MindSpore Lite': 'mslite', 'OpenVINO IR': 'openvino', 'Vitis AI': 'xmodel' };
  for (const [title, format] of Object.entries(samples)) {
    assert.equal(
      (await app.awaiting('tl-load', () => app.click('button', `Sample in ${title}`))).detail.format,
      format,
    );
    await app.click('button', 'Start page');
  }
});

test('files can be chosen', async () => {
  await app.visit();
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.click('button', 'Choose files')]);
  await app.awaiting('tl-load', () => chooser.setFiles([sample('digits.bin'), sample('digits.xml')]));
  assert.deepEqual(await app.section('Inputs'), { image: 'float32 1×1×8×8' });
  assert.notEqual((await app.section('Model'))['digits.bin'], 'missing');
});

test('an empty, a cut-off and a foreign file are named as such, and the model stays open', async () => {
  await app.visit('?src=samples/digits.tosa');
  const refusals: [string, string | Uint8Array, RegExp][] = [
    ['nothing.tosa', '', /nothing\.tosa.*empty/],
    ['half.ms', readFileSync(sample('digits.ms')).subarray(0, 2000), /half\.ms.*cut off/],
    ['half.xml', readFileSync(sample('digits.xml')).subarray(0, 2000), /half\.xml.*cut off/],
    ['paper.pdf', '%PDF-1.7\n%%EOF\n', /paper\.pdf.*PDF/],
  ];
  for (const [name, content, cause] of refusals) {
    assert.equal((await app.awaiting('tl-load', () => app.drop(scratch(name, content)))).type, 'tl-error');
    assert.match((await app.labels('alert'))[0] ?? '', cause);
    assert.equal(await app.control('heading', 'digits.tosa').count(), 2);
  }
  await app.click('button', 'Dismiss');
  assert.equal((await app.run())[0]?.length, 10);
});

test('?src= fetches the weights beside the model, and explains a 404', async () => {
  await app.visit('?src=samples/digits.xml');
  assert.match((await app.section('Model'))['digits.bin'] ?? '', /kB/);
  const outcome = await app.visit('?src=samples/absent.tosa');
  assert.match(outcome?.detail.message, /absent\.tosa.*404/);
  assert.deepEqual(await app.labels('alert'), [outcome?.detail.message]);
});

test('a slow load shows progress, and Cancel keeps the open model', async () => {
  site.routes.set('/slow.ms', (_, response) =>
    response.writeHead(200, { 'content-length': 4000 }).write(Buffer.alloc(1000)),
  );
  await app.visit('?src=samples/digits.ms');
  await app.page.locator('tensor-loupe').evaluate((element) => element.setAttribute('src', 'slow.ms'));
  await app.control('progressbar', 'Downloading').and(app.page.locator('[aria-valuenow="25"]')).waitFor();
  await app.click('button', 'Cancel');
  assert.equal(await app.control('progressbar').count(), 0);
  assert.equal(await app.control('heading', 'digits.ms').count(), 2);
  assert.equal(await app.attribute('src'), 'samples/digits.ms');
});

test('100,000 nodes open and can be searched', async () => {
  await app.visit();
  assert.equal((await app.open(scratch('tall.xml', chain(relus(100_000))))).detail.nodes, 100_002);
  await app.showPanel('Nodes');
  await app.type('Search nodes', 'relu99999');
  await app.press('Enter');
  assert.equal(await app.box('relu99999').count(), 1);
});

test('an idle page draws nothing, and asks for nothing but its own files', async () => {
  const requested: string[] = [];
  app.page.on('request', (request) => requested.push(request.url()));
  await app.visit();
  await app.open(sample('digits.ms'));
  await app.run();
  const frames = await app.page.evaluate(() => window.framesDrawn);
  await app.page.waitForTimeout(700);
  assert(frames > 0);
  assert.equal(await app.page.evaluate(() => window.framesDrawn), frames);
  assert.deepEqual(
    requested.filter((url) => !url.startsWith(site.url)),
    [],
  );
});

test('two elements live beside a text field, under a strict content security policy', async () => {
  const policy = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'`;
  site.add(
    '/two.html',
    `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><title>Host</title>
     <script type="module" src="element.js"></script><input id="host">
     <tensor-loupe src="samples/digits.xml"></tensor-loupe><tensor-loupe src="samples/digits.ms"></tensor-loupe>`,
  );
  await app.page.goto('two.html');
  await app.page.waitForFunction(() => window.recorded.filter(({ type }) => type === 'tl-load').length === 2);
  await app.settled();
  await app.clickOn(app.box('stem/conv/product'));
  await app.page.locator('#host').click();
  await app.page.keyboard.type('fd?');
  assert.equal(await app.page.locator('#host').inputValue(), 'fd?');
  assert.equal(await app.page.title(), 'Host');
  const selections = await app.page
    .locator('tensor-loupe')
    .evaluateAll((all) => all.map((each) => each.getAttribute('select')));
  assert.deepEqual(selections, ['stem/conv/product', null]);
  await app.page
    .locator('tensor-loupe')
    .first()
    .evaluate((element) => element.remove());
  await app.settled();
});

test('the site carries the licences of what is in it', async () => {
  const notices = await (await fetch(`${site.url}NOTICES.txt`)).text();
  for (const holder of [
    'Omar Cornut',
    'Sam Lantinga',
    'Arseny Kapoulkine',
    'Mapbox',
    'IBM Corp',
    'Adobe',
    'Emscripten',
  ]) {
    assert(notices.includes(holder), holder);
  }
});

test('every model and op-info file of the corpus opens, with all its operators', needsCorpus, async (context) => {
  const counts: Record<string, Record<string, number>> = JSON.parse(readFileSync(corpus('operators.json'), 'utf8'));
  const tooOld = /^tosa\/(0\.2|0\.41-draft|1\.0-rc0|1\.1-draft-2024-12|json)/;
  await app.visit();
  // Small, since each file takes several frames and these are drawn without a GPU.
  await app.page.setViewportSize({ width: 320, height: 320 });
  context.after(() => app.page.setViewportSize({ width: 900, height: 640 }));
  for (const [path, byType] of Object.entries(counts)) {
    if (!/^(tosa|mslite|openvino|xmodel)\//.test(path)) continue;
    const { type, detail } = await app.awaiting('tl-load', () => app.drop(corpus(path)));
    if (tooOld.test(path)) assert.equal(detail.kind, 'unsupported', path);
    else
      assert.equal(
        detail.nodes,
        Object.values(byType).reduce((sum, count) => sum + count, 0),
        `${path}: ${type} ${detail.message}`,
      );
  }
  await app.click('button', 'Start page');
  for (const name of ['aic-ascend910b-ops-info.json', 'op_info_0.6MB.config', 'op_info_2.0MB.config']) {
    assert.equal((await app.open(corpus(`opinfo/${name}`))).detail.format, 'opinfo');
    assert((await app.control('option').count()) > 0, name);
  }
});
