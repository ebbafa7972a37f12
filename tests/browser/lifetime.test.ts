// Many elements, elements that change and go, and what happens when the browser takes something away.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  colorsOf,
  errors,
  loads,
  NODE,
  SCRIPT,
  serveHost,
  setAttributes,
  show,
  until,
  visitor,
} from './support/hosting.ts';
import { liveContexts, watchResources } from './support/resources.ts';
import { sample } from './support/suite.ts';

const FIGURE = `${SCRIPT}<tensor-loupe src="model.xml"></tensor-loupe>`;

test('twenty in sight at once all show their graph and take clicks, with one download of the wasm', async (t) => {
  const host = await serveHost(t, { headers: { 'cache-control': 'no-store' } });
  const app = await visitor(t, host, { viewport: { width: 800, height: 640 } });
  const warnings: string[] = [];
  app.page.on('console', (line) => /too many|INVALID_/i.test(line.text()) && warnings.push(line.text()));
  await app.page.addInitScript(watchResources);
  const styles = '<style>body { margin: 0 } tensor-loupe { float: left; width: 160px; height: 160px }</style>';
  await show(app, host, SCRIPT + styles + '<tensor-loupe src="model.xml"></tensor-loupe>'.repeat(20));
  await loads(app, 20);
  assert.equal(await app.page.evaluate(liveContexts), 6);
  const first = await colorsOf(app, 0);
  assert(Object.keys(first).length > 50);
  for (const position of [1, 7, 13, 19]) assert.deepEqual(await colorsOf(app, position), first);

  const resting = app.page.locator('tensor-loupe', { has: app.page.locator('.still') }).first();
  const element = await resting.elementHandle();
  await app.clickOn(resting.locator('[role=graphics-symbol][data-value=image]'));
  assert.equal(await element?.getAttribute('select'), 'image');
  assert.equal(await app.page.evaluate(liveContexts), 6);
  assert.deepEqual(warnings, []);
  const modules = host.requests.filter((path) => path.endsWith('.wasm'));
  assert(modules.length > 0);
  assert.deepEqual(modules, [...new Set(modules)]);
});

test('removing one frees its workers, context and memory, and it works again when it is put back', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await app.page.addInitScript(watchResources);
  await show(app, host, `${SCRIPT}<tensor-loupe controls src="model.xml"></tensor-loupe>`);
  await loads(app);
  await app.page.evaluate(() => document.querySelector('tensor-loupe')?.setAttribute('select', 'image'));
  await app.run();
  assert.deepEqual([app.page.workers().length, await app.page.evaluate(liveContexts)], [2, 1]);

  // The page holds on to the element itself, as a framework might.
  const element = await app.page.evaluateHandle(() => document.querySelector('tensor-loupe') as HTMLElement);
  await element.evaluate((each) => each.remove());
  assert.equal(await app.page.evaluate(liveContexts), 0);
  await until(() => app.page.workers().length === 0);
  await app.page.mouse.click(5, 5);
  await until(async () => {
    await app.page.requestGC();
    return app.page.evaluate(() => window.memories.length === 1 && !window.memories[0]?.deref());
  });

  await app.awaiting('tl-load', () => element.evaluate((each) => document.body.append(each)));
  assert.equal(await app.attribute('select'), 'image');
  assert.equal(await app.box(NODE).count(), 1);
});

test('attributes can change before it starts, while it loads and afterwards', async (t) => {
  const host = await serveHost(t);
  host.routes.set('/endless.tosa', (_, response) => response.write('x'));
  const app = await visitor(t, host);
  await show(app, host, `${SCRIPT}<tensor-loupe hidden src="absent.tosa"></tensor-loupe>`);
  await setAttributes(app, { src: 'endless.tosa', hidden: null });
  await until(() => host.requests.includes('/endless.tosa'));
  await setAttributes(app, { src: 'model.xml' });
  await setAttributes(app, { select: NODE, alt: 'Digits' });
  await loads(app);
  assert(!host.requests.includes('/absent.tosa'));
  assert.equal(await app.control('heading', 'Convolution').count(), 1);
  assert.match((await app.page.getByRole('application').getAttribute('aria-label')) ?? '', /^Digits/);

  await setAttributes(app, { select: null, direction: 'left-right' });
  await app.settled();
  const [from, to] = [await app.middleOf(app.box('image')), await app.middleOf(app.box(NODE))];
  assert(to.x - from.x > Math.abs(to.y - from.y));
  assert.equal((await app.awaiting('tl-load', () => setAttributes(app, { src: 'model.tosa' }))).detail.format, 'tosa');
  await setAttributes(app, { src: null });
  await app.settled();
  assert.equal(await app.control('graphics-symbol').count(), 0);
});

test('a lost WebGL context comes back with the same picture', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, `${SCRIPT}<tensor-loupe src="model.xml" select="${NODE}"></tensor-loupe>`);
  await loads(app);
  const before = await colorsOf(app);
  const note = await app.page.getByRole('application').evaluate(async (canvas: HTMLCanvasElement) => {
    const next = (type: string) => new Promise((resolve) => canvas.addEventListener(type, resolve));
    canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
    await next('webglcontextrestored');
    return (canvas.getRootNode() as ShadowRoot).querySelector('.note')?.textContent;
  });
  assert.match(note ?? '', /paused the graphics/);
  await app.settled();
  assert.deepEqual(await colorsOf(app), before);
});

test('it gets a context back from a page that has used them all up', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, FIGURE);
  await loads(app);
  const before = await colorsOf(app);
  await app.page.getByRole('application').evaluate(async (canvas) => {
    const others = Array.from({ length: 16 }, () => new OffscreenCanvas(1, 1).getContext('webgl2'));
    await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
    return others.length;
  });
  await app.settled();
  assert.deepEqual(await colorsOf(app), before);
});

test('a dead executor is started again, and a dead decoder is reported', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, FIGURE);
  await setAttributes(app, { controls: '' });
  await loads(app);
  const kill = async (name: string) => {
    const workers = app.page.workers();
    const names = await Promise.all(workers.map((each) => each.evaluate('self.name')));
    const worker = workers[names.indexOf(name)];
    assert(worker);
    await worker.evaluate(`setTimeout(() => { throw new Error('it broke'); })`);
    await until(() => !app.page.workers().some((each) => each === worker));
  };
  const outputs = await app.run();
  await kill('executor');
  assert.deepEqual(await app.run(), outputs);

  await kill('decoder');
  app.crashes.length = 0;
  await app.awaiting('tl-error', () => setAttributes(app, { direction: 'left-right' }));
  assert.match((await app.labels('alert'))[0] ?? '', /opened again: the decoder stopped.*it broke/);
  await app.open(sample('digits.tosa'));
});

test('missing files of its own are reported, and another src tries again', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await app.page.route('**/viewer-*.wasm', (route) => route.fulfill({ status: 404 }), { times: 1 });
  await show(app, host, FIGURE);
  assert.match((await app.page.getByRole('alert').textContent()) ?? '', /viewer\.wasm.*404/);
  assert.equal((await errors(app)).length, 1);
  assert.equal((await app.awaiting('tl-load', () => setAttributes(app, { src: 'model.tosa' }))).type, 'tl-load');
});
