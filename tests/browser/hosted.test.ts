// build/site as an application: its names, its life offline and across releases, and what it asks the network for.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import type { App } from './support/app.ts';
import { serveHost, until, visitor } from './support/hosting.ts';
import { chromiumOptions, ROOT, SITE } from './support/site.ts';
import { python, sample, scratch } from './support/suite.ts';

const ASSETS = readdirSync(join(SITE, 'assets'));

const isKept = (app: App) =>
  app.page.waitForFunction(() => navigator.serviceWorker.controller !== null, null, { timeout: 60_000 });

test('every asset is named by its content, and the addresses that people link to are plain', () => {
  for (const name of ASSETS) {
    const hash = createHash('sha256')
      .update(readFileSync(join(SITE, 'assets', name)))
      .digest('hex');
    assert.match(name, RegExp(`-${hash.slice(0, 10)}\\.\\w+$`));
  }
  assert.deepEqual(
    readdirSync(SITE).filter((name) => /\.(js|wasm|css|ttf)$/.test(name)),
    ['element.js', 'service-worker.js'],
  );
  assert(existsSync(join(SITE, 'samples/digits.tosa')));
});

test('opening and running a dropped file makes no request but for our own files, and none at all offline', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host, { serviceWorkers: 'allow', baseURL: `${host.url}tensorloupe/` });
  const requests: string[] = [];
  // A context also hears its workers and its service worker.
  app.page.context().on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  app.page.on('websocket', (socket) => requests.push(socket.url()));
  await app.visit();
  await app.open(sample('digits.xml'), sample('digits.bin'));
  const outputs = await app.run();
  await isKept(app);

  const own = ['', ...readdirSync(SITE, { recursive: true })].map((path) => `/tensorloupe/${path}`);
  assert(requests.some((request) => /executor.*\.wasm$/.test(request)));
  assert.deepEqual(
    requests.filter((request) => !own.some((path) => request === `GET ${new URL(path, host.url)}`)),
    [],
  );
  assert.deepEqual(
    host.requests.filter((path) => !own.includes(path)),
    [],
  );
  assert.deepEqual(await app.page.context().cookies(), []);

  host.close();
  assert.equal((await app.visit('index.html?src=samples/digits.xml'))?.type, 'tl-load');
  assert.deepEqual(await app.run(), outputs);
  await app.visit();
  await app.open(sample('digits.tosa'));
});

/** Gives every asset of a copy of the site another hash, and its page a mark. */
function releaseAgain(folder: string): void {
  const renamed = (name: string) => name.replace(/-(?=\w+\.\w+$)/, '-0');
  for (const name of ASSETS) renameSync(join(folder, 'assets', name), join(folder, 'assets', renamed(name)));
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((each) =>
    /\.(js|html)$/.test(each),
  )) {
    const text = ASSETS.reduce(
      (all, name) => all.replaceAll(name, renamed(name)),
      readFileSync(join(folder, path), 'utf8'),
    );
    writeFileSync(
      join(folder, path),
      text.replace(/version:"\w+"/, 'version:"next"').replace('<body>', '<body id="next">'),
    );
  }
}

test('a new release shows at the next visit, while an open tab goes on with its own', async (t) => {
  const folder = scratch('site');
  cpSync(SITE, folder, { recursive: true });
  const host = await serveHost(t, { headers: { 'cache-control': 'max-age=600' } }, folder);
  const url = `${host.url}tensorloupe/`;
  const old = await visitor(t, host, { serviceWorkers: 'allow', baseURL: url });
  await old.visit('?src=samples/digits.tosa');
  await isKept(old);

  releaseAgain(folder);
  const fresh = await old.page.context().newPage();
  await fresh.goto(`${url}?src=samples/digits.tosa`);
  await fresh.locator('#next [role=graphics-symbol]').first().waitFor();
  await until(() =>
    fresh.evaluate(async () => (await (await navigator.serviceWorker.ready).update()).waiting !== null),
  );
  await old.page.bringToFront();
  await (await old.page.context().newCDPSession(old.page)).send('Network.clearBrowserCache');
  assert.equal((await old.run())[0]?.length, 10);

  await fresh.close();
  await old.page.goto(`${host.url}model.svg`);
  await until(async () => (await old.page.evaluate(() => caches.keys())).join() === `tensorloupe ${url} next`);
  host.close();
  assert.equal((await old.visit('?src=samples/digits.tosa'))?.type, 'tl-load');
  assert.equal(await old.page.locator('#next').count(), 1);
});

test('it can be installed, and then opens the files that the system hands it', async (t) => {
  const host = await serveHost(t);
  const manifestId = `${host.url}tensorloupe/`;
  // A private window installs nothing. Installing writes to the desktop's settings, so those are scratch too.
  const home = scratch('home');
  const env = { ...process.env, HOME: home, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home };
  const profile = await chromium.launchPersistentContext(join(home, 'profile'), { ...chromiumOptions(), env });
  t.after(() => profile.close());
  const page = await profile.newPage();
  await page.goto(manifestId);
  const session = await profile.newCDPSession(page);
  assert.deepEqual((await session.send('Page.getInstallabilityErrors')).installabilityErrors, []);
  await session.send('PWA.install', { manifestId });
  const { fileHandlers } = await session.send('PWA.getOsAppState', { manifestId });
  const endings = fileHandlers.flatMap(({ accepts }) => accepts.flatMap((each) => each.fileExtensions));
  assert.deepEqual(endings.sort(), ['.ms', '.onnx', '.tflite', '.tosa', '.xml', '.xmodel']);

  const launch = session.send('PWA.launchFilesInApp', { manifestId, files: [sample('digits.tosa')] });
  const [launched] = await Promise.all([profile.waitForEvent('page'), launch]);
  await launched.getByRole('heading', { name: 'digits.tosa' }).first().waitFor();
});

test('the workflow builds the site and hands it to Pages', () => {
  type Job = { steps: { run?: string; uses?: string; with?: object }[]; needs?: string; permissions?: object };
  const path = join(ROOT, '.github/workflows/pages.yml');
  const { build, publish } = python<Record<string, Job>>(
    'import yaml\nresult = yaml.safe_load(open(args[0]))["jobs"]',
    path,
  );
  const [building, uploading] = build?.steps.slice(-2) ?? [];
  assert(existsSync(join(ROOT, building?.run ?? 'none')));
  assert.deepEqual(uploading?.with, { path: 'build/site' });
  assert.deepEqual([publish?.needs, publish?.permissions], ['build', { pages: 'write', 'id-token': 'write' }]);
});
