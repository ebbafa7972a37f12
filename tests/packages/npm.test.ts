// The npm package, installed into a project as a user would.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../browser/support/site.ts';
import { assertClose, fixture } from '../browser/support/suite.ts';
import { addExternalDataModel, addModels } from './support/models.ts';
import { clickNode, loaded, reader, served } from './support/pages.ts';
import { GIT_URL, needsFull, Project, SCORES, XML_LAYERS } from './support/project.ts';

const NODE = process.env.TENSORLOUPE_USER_NODE ?? process.execPath;
const VITE = join(ROOT, 'node_modules/vite/bin/vite.js');
const COMMAND = 'node_modules/.bin/tensorloupe';

function installed(name: string, from: (project: Project) => string): Project {
  const project = new Project(name);
  project.environment.PATH = dirname(NODE) + delimiter + process.env.PATH;
  project.write('package.json', '{ "name": "consumer", "private": true, "type": "module" }');
  project.run('npm', 'install', '--no-audit', '--no-fund', '--no-update-notifier', from(project));
  project.addSamples();
  project.addSamples('public');
  project.addExamples('library.md', 'classify.mjs', 'operators.ts', 'index.html', 'main.js', 'worker.js');
  return project;
}

/** Starts a server, and gives the address that it prints. */
async function started(t: TestContext, project: Project, program: string, ...words: string[]): Promise<string> {
  const env = { ...project.environment, NO_COLOR: '1' };
  const server = spawn(program, words, { cwd: project.folder, env, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => server.kill());
  for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
    const [address] = /http:\S+/.exec(String(text)) ?? [];
    if (address) return address;
  }
  assert.fail(`${program} printed no address`);
}

function assertExampleRuns(project: Project): void {
  assert.equal(project.run(NODE, 'classify.mjs'), `openvino ${XML_LAYERS} nodes\ndigit 7\n`);
}

async function assertPageWorks(t: TestContext, url: string): Promise<void> {
  const { app } = await reader(t, url);
  await loaded(app, () => app.page.goto(url));
  await clickNode(app, 'stem/conv/linear');
  assertClose((await app.page.locator('body > output:not(:empty)').innerText()).split(' ').map(Number), SCORES);
}

async function assertViewWorks(t: TestContext, project: Project, model: string): Promise<string> {
  const url = await started(t, project, COMMAND, 'view', model);
  const { app } = await reader(t, url);
  await loaded(app, () => app.page.goto(url));
  await clickNode(app, 'stem/conv/product');
  assert.equal((await app.run())[0]?.length, 10);
  return url;
}

const project = installed('npm', (each) => `./${each.run('npm', 'pack', '--silent', join(ROOT, 'build/npm')).trim()}`);

test('the example runs in Node', (t) => {
  t.diagnostic(project.run(NODE, '--version').trim());
  assertExampleRuns(project);
});

test('the library keeps its promises in Node', () => {
  project.addConsumer('node');
  addModels(project);
  addExternalDataModel(project, 'external');
  copyFileSync(fixture('digit-7-scores.npy'), project.path('digit-7-scores.npy'));
  assert.match(project.run(NODE, '--test-reporter=tap', 'library.test.mjs'), /^# pass 12$/m);
});

test('a model is described as by the command line', () => {
  const script = "import { open } from 'tensorloupe'; console.log(JSON.stringify(await open('digits.xmodel')))";
  const described = JSON.parse(project.run(NODE, '--input-type=module', '--eval', script));
  assert.deepEqual(described, JSON.parse(project.run(COMMAND, 'inspect', 'digits.xmodel', '--json')));
  assert.equal(project.attempt(COMMAND, 'inspect', 'none.tosa').status, 2);
});

test('the types hold for a strict TypeScript project', () => {
  project.addConsumer('node');
  const options = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext'];
  project.run(join(ROOT, 'node_modules/.bin/tsc'), ...options, 'operators.ts', 'types.ts');
});

test('open loads only the decoder, and run only adds the executor', async (t) => {
  project.write('plain.html', '<!doctype html><link rel="icon" href="data:,">');
  const url = await served(t, project.folder);
  const { app, requests } = await reader(t, url);
  await app.page.goto('plain.html');
  const fileName = (address: string) => address.replace(/.*\/(relaxed-|baseline-)?/, '');
  const names = () => [...new Set(requests.splice(0).map(fileName))].sort();
  names();
  const model = await app.page.evaluateHandle(
    async (entry) => (await import(entry)).open('digits.xml'),
    `${url}node_modules/tensorloupe/index.js`,
  );
  const code = ['analysis', 'catalog-openvino', 'engine', 'openvino', 'openvino-lowering'].map(
    (name) => `${name}.wasm`,
  );
  assert.deepEqual(names(), [...code, 'digits.bin', 'digits.xml', 'engine.js', 'index.js'].sort());
  const scores = await model.evaluate(async (opened) => {
    const data = new Float32Array(await (await fetch('digit-7.npy')).arrayBuffer(), 128);
    return [...(await opened.run({ image: { dtype: 'float32', shape: [1, 1, 8, 8], data } })).scores.data];
  });
  assertClose(scores, SCORES);
  // If the first worker has ended by now, a second asks for its script again.
  assert.deepEqual(
    names().filter((name) => name !== 'engine.js'),
    ['digit-7.npy', 'executor.wasm'],
  );
});

test('a model opens without weights that cannot be fetched, in Node and in a page', async (t) => {
  const xml = project.read('digits.xml');
  const server = createServer(({ url = '' }, response) => {
    const shared = { 'access-control-allow-origin': '*' };
    if (url.endsWith('.xml')) response.writeHead(200, shared).end(xml);
    else if (url.startsWith('/forbidden/')) response.writeHead(403, shared).end();
    else if (url.startsWith('/fallback/'))
      response.writeHead(200, { ...shared, 'content-type': 'text/html' }).end('<p>');
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const host = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const missingFiles = async ({ entry, host, xml }: { entry: string; host: string; xml: string }) => {
    const { open } = await import(entry);
    const sources = [
      ...['forbidden', 'fallback', 'no-cors'].map((folder) => `${host}/${folder}/digits.xml`),
      URL.createObjectURL(new Blob([xml])),
      `data:text/xml,${encodeURIComponent(xml)}`,
    ];
    const models = await Promise.all(sources.map((source) => open(source)));
    return models.map(({ files }) => files.map(({ missing }: { missing: boolean }) => missing));
  };
  const expected = Array(5).fill([false, true]);
  const entry = pathToFileURL(project.path('node_modules/tensorloupe/node.js')).href;
  assert.deepEqual(await missingFiles({ entry, host, xml }), expected);

  project.write('plain.html', '<!doctype html><link rel="icon" href="data:,">');
  const url = await served(t, project.folder);
  const { app } = await reader(t, url);
  await app.page.goto('plain.html');
  const inPage = { entry: `${url}node_modules/tensorloupe/index.js`, host, xml };
  assert.deepEqual(await app.page.evaluate(missingFiles, inPage), expected);
});

test("the element, and the library in a worker, work in Vite's build", async (t) => {
  project.run(process.execPath, VITE, 'build', '--base', './');
  const written = readdirSync(project.path('dist/assets'));
  for (const worker of ['engine', 'search']) {
    assert(
      written.some((name) => name.startsWith(`${worker}-`) && name.endsWith('.js')),
      `${worker}.js was inlined`,
    );
  }
  await assertPageWorks(t, await served(t, project.path('dist')));
});

test("they work under Vite's development server", async (t) => {
  await assertPageWorks(t, await started(t, project, process.execPath, VITE, '--host', '127.0.0.1'));
});

test('view serves a model with its weights, and nothing else of its folder', async (t) => {
  project.addSamples('my models');
  renameSync(project.path('my models/digits.xml'), project.path('my models/Net #1.XML'));
  renameSync(project.path('my models/digits.bin'), project.path('my models/net #1.bin'));
  const url = await assertViewWorks(t, project, 'my models/Net #1.XML');

  const part = await fetch(`${url}model/net%20%231.bin`, { headers: { range: 'bytes=4-11' } });
  assert.deepEqual(Buffer.from(await part.arrayBuffer()), readFileSync(project.path('digits.bin')).subarray(4, 12));
  assert.equal((await fetch(`${url}model/digits.tosa`)).status, 404);
  const [answer] = await once(get(url, { headers: { host: 'example.org' } }), 'response');
  assert.equal(answer.resume().statusCode, 403);
});

test('view refuses with the exit statuses of the other commands', () => {
  project.write('broken.xml', '<?xml version="1.0"?><net name="a" version="11"><layers>');
  const calls = [[], ['none.tosa'], ['digits.tosa', '--port', 'x'], ['broken.xml']];
  assert.deepEqual(
    calls.map((words) => project.attempt(COMMAND, 'view', ...words).status),
    [2, 2, 2, 3],
  );
});

test('it installs from a git URL', needsFull, async (t) => {
  const fromGit = installed('npm-git', () => GIT_URL);
  assertExampleRuns(fromGit);
  assert.match(fromGit.run(COMMAND, 'inspect', 'digits.tosa'), /CONV2D/);
  await assertViewWorks(t, fromGit, 'digits.xml');
});
