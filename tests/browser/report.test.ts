// The page that `render --output FILE.html` writes, opened from disk, and the script that it shares with notebooks.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { examples, loads, NODE, serveHost, show, visitor } from './support/hosting.ts';
import { loop } from './support/models.ts';
import { ROOT } from './support/site.ts';
import { app, assertClose, python, sample, scratch, site } from './support/suite.ts';

const COMMAND = process.env.TENSORLOUPE_COMMAND ?? `node '${join(ROOT, 'build/wasm/bin/tensorloupe.cjs')}'`;

/** Runs a line of the shell among the scratch files, and gives its messages. */
function shell(line: string): string {
  const { status, stderr } = spawnSync('sh', ['-c', line.replace(/^tensorloupe/, COMMAND)], {
    cwd: scratch(''),
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  return stderr;
}

const addressOf = (name: string) => pathToFileURL(scratch(name)).href;

test('the page works from disk, with no request: it draws, searches and runs', async (t) => {
  scratch('model.xml', readFileSync(sample('digits.xml')));
  // In more than one piece, of which the last needs padding.
  scratch('model.bin', Buffer.concat([readFileSync(sample('digits.bin')), Buffer.alloc(4_000_000)]));
  shell(examples('A page to attach to a report')[0] ?? '');
  await app.visit('?src=samples/digits.xml');
  const [expected = []] = await app.run();

  const reader = await visitor(t, site, { offline: true });
  const requests: string[] = [];
  reader.page.context().on('request', (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url()));
  await reader.page.goto(addressOf('model.html'));
  await loads(reader);
  assert.equal((await reader.section('Model'))['model.bin'], '4.0 MB');
  await reader.showPanel('Nodes');
  await reader.type('Search nodes', `name:${NODE}`);
  await reader.press('Enter');
  assert.equal(await reader.attribute('select'), NODE);
  // It has no fused multiply-add, so it rounds otherwise.
  assertClose((await reader.run())[0], expected, 1e-6);
  await reader.click('button', 'Start page');
  await reader.awaiting('tl-load', () => reader.click('button', 'Sample in OpenVINO IR'));
  assert.match((await reader.section('Model'))['digits.bin'] ?? '', /kB/);
  assert.deepEqual(requests, [addressOf('model.html')]);
});

test('a name stays text, the options apply, and without JavaScript the page shows the SVG', async (t) => {
  const name = '"><img src=x onerror=alert(1)>&amp;.tosa';
  scratch(name, readFileSync(sample('digits.tosa')));
  shell(`tensorloupe render '${name}' --output odd.HTML --theme dark --direction left-right`);
  const reader = await visitor(t, site, { javaScriptEnabled: false });
  await reader.page.goto(addressOf('odd.HTML'));
  assert.equal(await reader.page.title(), name);
  assert.deepEqual([await reader.attribute('theme'), await reader.attribute('direction')], ['dark', 'left-right']);
  const picture = await reader.page.getByRole('img', { name: `Graph of ${name}` }).boundingBox();
  assert(picture && picture.width > 2 * picture.height);
  assert.equal(picture.x, 0, 'what does not fit can be scrolled to');
  assert.equal(await reader.page.locator('img').count(), 1);
});

test('the page opens the graph that was asked for, of a model that came in a zip', async (t) => {
  python(
    'import zipfile\nwith zipfile.ZipFile(args[0], "w") as z: z.writestr("a/loop.xml", args[1])',
    scratch('loop.zip'),
    loop(),
  );
  shell('tensorloupe render loop.zip --graph loop/body --output loop.html');
  const reader = await visitor(t, site);
  await reader.page.goto(addressOf('loop.html'));
  await loads(reader);
  assert.deepEqual([await reader.box('inner').count(), await reader.box('loop').count()], [1, 0]);
});

test('weights that are too large for a page are left out, with a warning', () => {
  scratch('huge.xml', readFileSync(sample('digits.xml')));
  truncateSync(scratch('huge.bin', readFileSync(sample('digits.bin'))), 300e6);
  assert.match(shell('tensorloupe render huge.xml --output huge.html'), /huge\.bin is left out.*250\.0 MB/);
  assert(statSync(scratch('huge.html')).size < 10e6);
});

test('the self-contained script defines the element from a blob', async (t) => {
  const host = await serveHost(t, { under: '/nowhere/' });
  host.add('/standalone', readFileSync(join(ROOT, 'build/standalone/standalone.js')));
  const reader = await visitor(t, host);
  const script = `const bytes = async (path) => [await (await fetch(path)).blob()];
    await import(URL.createObjectURL(new Blob(await bytes('standalone'), { type: 'text/javascript' })));
    const element = document.createElement('tensor-loupe');
    element.open([new File(await bytes('model.xml'), 'model.xml')]);
    element.setAttribute('select', '${NODE}');
    document.body.append(element);`;
  await show(reader, host, `<script type="module">${script}</script>`);
  await loads(reader);
  assert.equal(await reader.control('heading', 'Convolution').count(), 1);
});
