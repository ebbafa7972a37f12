// Memory that runs out or is never given back, and faults that come while something else is under way.
import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import type { TensorLoupeElement } from '../../web/element.ts';
import { LentFiles } from '../../web/lent_files.ts';
import type { App } from './support/app.ts';
import { errors, NODE, SCRIPT, serveHost, setAttributes, show, until, visitor } from './support/hosting.ts';
import { chain, relus } from './support/models.ts';
import { watchResources } from './support/resources.ts';
import { sample, scratch } from './support/suite.ts';

const REFUSE_GROWTH = `void (WebAssembly.Memory.prototype.grow = () => { throw new RangeError('no more'); })`;

async function emptyTool(context: TestContext, beforeScripts?: () => void): Promise<App> {
  const host = await serveHost(context);
  const app = await visitor(context, host, { viewport: { width: 900, height: 640 } });
  if (beforeScripts) await app.page.addInitScript(beforeScripts);
  await show(app, host, `${SCRIPT}<tensor-loupe controls style="height: 600px"></tensor-loupe>`);
  await app.settled();
  return app;
}

test('opening 200 models in a row does not grow memory', async (t) => {
  const app = await emptyTool(t, watchResources);
  // Each has 200 kB of names, so keeping them would take 36 MB after the first twenty.
  const text = chain(relus(100).map((layer) => ({ ...layer, name: layer.name.padEnd(2000, 'n') })));
  const devtools = await app.page.context().newCDPSession(app.page);
  const heldAfter = async (count: number) => {
    await app.page.locator('tensor-loupe').evaluate(
      async (element: TensorLoupeElement, { text, count }) => {
        for (let index = 0; index < count; index++) {
          const listening = new AbortController();
          await new Promise((resolve) => {
            for (const type of ['tl-load', 'tl-error']) {
              element.addEventListener(type, resolve, { signal: listening.signal });
            }
            element.open([new File([text], `model${index}.xml`)]);
          });
          listening.abort();
        }
      },
      { text, count },
    );
    await app.settled();
    assert.deepEqual(await errors(app), []);
    await until(() => app.page.workers().length === 1);
    await app.page.evaluate(() => void window.recorded.splice(0));
    await app.page.requestGC();
    const wasm = await app.page.evaluate(() => window.memories[0]?.deref()?.buffer.byteLength);
    return { wasm, script: (await devtools.send('Runtime.getHeapUsage')).usedSize };
  };
  const early = await heldAfter(20);
  const late = await heldAfter(180);
  assert(early.wasm);
  assert.equal(late.wasm, early.wasm);
  assert(late.script - early.script < 4e6, `the scripts' heap grew from ${early.script} to ${late.script} bytes`);
});

test('a run that the browser has no memory for says so, and a smaller one follows', async (t) => {
  const app = await emptyTool(t);
  await app.open(scratch('open-size.xml', chain(relus(1), [-1, -1])));
  await app.showPanel('Run');
  await app.type('Size of x', '2x2');
  await app.run();
  await app.page.workers().at(-1)?.evaluate(REFUSE_GROWTH);
  await app.type('Size of x', '8000x8000');
  const { detail } = await app.awaiting('tl-run', () => app.click('button', 'Run'));
  assert.equal(detail.kind, 'over-limit');
  assert.match(detail.message, /memory/);
  await app.type('Size of x', '3x2');
  assert.equal((await app.run())[0]?.length, 6);
});

test('a model that the viewer has no memory for leaves a note, and another src starts it again', async (t) => {
  const app = await emptyTool(t);
  const grow = await app.page.evaluateHandle(() => WebAssembly.Memory.prototype.grow);
  await app.page.evaluate(REFUSE_GROWTH);
  await app.drop(scratch('long.xml', chain(relus(100_000))));
  await app.page.locator('.note', { hasText: 'lack of memory' }).waitFor({ timeout: 120_000 });
  await until(() => app.page.workers().length === 0);
  await grow.evaluate((original) => void Object.assign(WebAssembly.Memory.prototype, { grow: original }));
  assert.equal((await app.awaiting('tl-load', () => setAttributes(app, { src: 'model.tosa' }))).type, 'tl-load');
});

test('an answer that cannot be received ends in a message', async (t) => {
  const app = await emptyTool(t, () => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (this: Worker, message: { type: string }, transfer: Transferable[]) {
      if (message.type === 'lay-out') this.dispatchEvent(new MessageEvent('messageerror'));
      else postMessage.call(this, message, { transfer });
    } as typeof postMessage;
  });
  await app.open(sample('digits.tosa'));
  const { detail } = await app.awaiting('tl-error', () => setAttributes(app, { direction: 'left-right' }));
  assert.match(detail.message, /opened again.*was lost/);
});

test('while the graphics stay lost, a failed load does not uncover the blank canvas', async (t) => {
  const app = await emptyTool(t);
  await app.page.getByRole('application').evaluate((canvas: HTMLCanvasElement) => {
    const extension = canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context');
    if (extension) Object.getPrototypeOf(extension).restoreContext = () => {};
    extension?.loseContext();
  });
  const note = app.page.locator('.note', { hasText: 'paused the graphics' });
  await note.waitFor();
  await setAttributes(app, { src: 'absent.tosa' });
  await until(async () => (await errors(app)).length > 0);
  assert(await note.isVisible());
});

test('graphics that are lost while the shaders are linked come back', async (t) => {
  const app = await emptyTool(t, () => {
    const { linkProgram } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.linkProgram = function (program) {
      Object.assign(WebGL2RenderingContext.prototype, { linkProgram });
      this.getExtension('WEBGL_lose_context')?.loseContext();
      this.linkProgram(program);
      this.canvas.addEventListener('webglcontextrestored', () => document.body.classList.add('restored'));
    };
  });
  await app.page.locator('body.restored').waitFor();
  await app.open(sample('digits.xml'));
  assert.deepEqual(await errors(app), []);
  await app.clickOn(app.box(NODE));
  assert.equal(await app.attribute('select'), NODE);
});

test('a model that the decoder has no memory for says so, and another opens', async (t) => {
  const app = await emptyTool(t);
  await until(() => app.page.workers().length === 1);
  await app.page.workers()[0]?.evaluate(REFUSE_GROWTH);
  const { detail } = await app.awaiting('tl-error', () => app.drop(scratch('long.xml', chain(relus(100_000)))));
  assert.equal(detail.kind, 'over-limit');
  assert.match(detail.message, /memory/);
  assert.equal((await app.awaiting('tl-load', () => app.drop(sample('digits.xml')))).type, 'tl-load');
});

test('a worker keeps only the files that its module holds', () => {
  const files = new LentFiles<string>();
  const request = { type: 'run', files: ['kept', 'unused'].map((name) => ({ name, size: 1 })) };
  const nameOf = ({ name }: { name: string; size: number }) => name;
  files.lend(request, nameOf, () => {
    assert.equal(files.get(1), 'unused');
    files.hold(0, 1);
  });
  assert.deepEqual([files.get(0), files.get(1)], ['kept', undefined]);
  files.hold(0, -1);
  assert.equal(files.get(0), undefined);
});

test('a second model that waited for an image does not join a model that was dropped later', async (t) => {
  const app = await emptyTool(t, () => {
    window.createImageBitmap = () => new Promise((_, reject) => addEventListener('decoded', reject));
  });
  await app.open(sample('digits.tosa'), sample('digits.ms'), scratch('slow.png', 'x'));
  await app.open(sample('digits.xmodel'));
  await app.page.evaluate(() => {
    window.recorded.splice(0);
    dispatchEvent(new Event('decoded'));
  });
  await app.settled();
  assert.deepEqual(await app.page.evaluate(() => window.recorded), []);
  await until(() => app.page.workers().length === 1);
});
