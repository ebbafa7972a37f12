// The Python package in an environment of its own: real MkDocs Material and Sphinx sites, and the widget.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { loop } from '../browser/support/models.ts';
import { ROOT } from '../browser/support/site.ts';
import { addExternalDataModel } from './support/models.ts';
import { clickNode, loaded, reader, served } from './support/pages.ts';
import { GIT_URL, needsFull, Project } from './support/project.ts';

const NODE_ID = 'stem/conv/product';

/** Gives its interpreter. It sees the site generators that are already installed. */
function environmentWith(name: string, from: (project: Project) => string): string {
  const project = new Project(name);
  project.run(process.env.PYTHON ?? 'python3', '-m', 'venv', '--system-site-packages', '--without-pip', 'venv');
  const interpreter = project.path('venv/bin/python');
  project.run(interpreter, '-m', 'pip', 'install', '--disable-pip-version-check', '--no-deps', from(project));
  return interpreter;
}

const python = environmentWith('wheel', (project) => {
  // The quick tests have no native build. Without its debugging data, the sanitized one packs in seconds.
  project.run('llvm-strip', '-o', 'command', join(ROOT, 'build/sanitize/bin/tensorloupe'));
  project.run(join(ROOT, 'scripts/package/wheel'), project.path('command'), project.path('dist'));
  return project.path('dist', ...readdirSync(project.path('dist')));
});

function mkdocsProject(name: string): Project {
  const project = new Project(name);
  project.addSamples('models');
  project.addExamples('plugins.md', 'mkdocs.yml', 'docs/guide/network.md');
  project.write('docs/index.md', '# Home\n\n[See it](guide/network.md)\n\n`<tensor-loupe src="only-text.tosa">`\n');
  return project;
}

function sphinxProject(name: string): Project {
  const project = new Project(name);
  project.addSamples('models');
  project.addExamples('plugins.md', 'conf.py', 'guide/network.rst');
  project.write('index.rst', 'Home\n====\n\n.. toctree::\n\n   guide/network\n');
  return project;
}

const mkdocs = ['-m', 'mkdocs', 'build', '--strict'];
const sphinx = (builder: string) => ['-m', 'sphinx', '-W', '-q', '-d', 'doctrees', '-b', builder, '.', builder];

async function assertPosterWithoutScripts(t: TestContext, url: string): Promise<void> {
  const { app } = await reader(t, url, { javaScriptEnabled: false });
  await app.page.goto(url);
  const poster = app.page.getByAltText('A digit classifier').and(app.page.locator('img'));
  assert(Number((await poster.boundingBox())?.height) > 200);
  const svg = await fetch(new URL((await poster.getAttribute('src')) ?? '', url));
  assert.match(await svg.text(), /<svg.*Convolution/s);
}

async function assertMkDocsWorks(t: TestContext, interpreter: string, project: Project): Promise<string> {
  const url = await served(t, project.path('site'));
  project.environment.SITE_URL = url;
  project.run(interpreter, ...mkdocs);
  const { app, requests } = await reader(t, url);
  await app.page.goto(url, { waitUntil: 'networkidle' });
  assert.deepEqual(
    requests.filter((address) => address.endsWith('.wasm')),
    [],
  );
  const firstDocument = await app.page.evaluate(() => performance.timeOrigin);

  await loaded(app, () => app.page.getByRole('link', { name: 'See it' }).click());
  await clickNode(app, NODE_ID);
  assert.equal((await app.run())[0]?.length, 10);
  await app.page.goBack();
  await app.awaiting('tl-load', () => app.page.getByRole('link', { name: 'See it' }).click());
  await clickNode(app, NODE_ID);

  assert.equal(await app.page.evaluate(() => performance.timeOrigin), firstDocument, 'navigation was not instant');
  assert.equal(requests.filter((address) => address.endsWith('viewer.wasm')).length, 1);
  assert.deepEqual(
    requests.filter((address) => address.startsWith('http') && !address.startsWith(url)),
    [],
  );
  return url;
}

test('in MkDocs Material, a node can be clicked after instant navigation', async (t) => {
  const url = await assertMkDocsWorks(t, python, mkdocsProject('mkdocs'));
  await assertPosterWithoutScripts(t, `${url}guide/network/`);
});

test('MkDocs leaves a model in docs where it is, and fails on missing weights or a missing model', () => {
  const project = mkdocsProject('mkdocs-missing');
  project.addSamples('docs/my files');
  project.write('docs/guide/network.md', 'A <tensor-loupe alt="a &quot;b&quot;" src="/my files/digits.xml" /> B');
  project.run(python, ...mkdocs);
  const markup =
    /A <tensor-loupe alt="a &quot;b&quot;" src="\.\.\/\.\.\/my%20files\/digits\.xml"[^>]*><img [^>]*><\/tensor-loupe> B/;
  assert.match(project.read('site/guide/network/index.html'), markup);
  assert(!existsSync(project.path('site/_tensorloupe/models')));

  for (const name of ['digits.bin', 'digits.xml']) {
    rmSync(project.path('docs/my files', name));
    const { status, output } = project.attempt(python, '-m', 'mkdocs', 'build');
    assert.equal(status, 1);
    assert.match(output, RegExp(`guide/network.md: .*${name}.* (is missing|does not exist)`));
  }
});

test('the poster shows the graph that the tag names', () => {
  const project = mkdocsProject('mkdocs-graph');
  project.write('docs/loop.xml', loop());
  project.write('docs/guide/network.md', '<tensor-loupe src="/loop.xml" graph="loop/body"></tensor-loupe>');
  project.run(python, ...mkdocs);
  const [name] = readdirSync(project.path('site/_tensorloupe/posters'));
  const poster = project.read(`site/_tensorloupe/posters/${name}`);
  assert.match(poster, /Tanh/);
  assert.doesNotMatch(poster, /TensorIterator/);
});

test('external data is copied with its folders, and the page finds it', async (t) => {
  const project = sphinxProject('sphinx-external');
  addExternalDataModel(project, 'models');
  project.write('guide/network.rst', 'Net\n===\n\n.. tensorloupe:: /models/net.onnx\n   :controls:\n');
  project.run(python, ...sphinx('singlehtml'));
  const url = await served(t, project.path('singlehtml'));
  const { app } = await reader(t, url);
  await loaded(app, () => app.page.goto(url));
  // The seeded input lies in [0, 1).
  const [[first = 0, second = 0] = []] = await app.run();
  assert(first >= 10 && first <= 12 && second >= 20 && second <= 23, `${first} ${second}`);
});

test('a zip is published as it is, and a link out of the folder or a Git LFS pointer fails the build', () => {
  const project = mkdocsProject('mkdocs-zip');
  const build = (src: string) => {
    project.write('docs/guide/network.md', `<tensor-loupe src="/${src}"></tensor-loupe>`);
    return project.attempt(python, '-m', 'mkdocs', 'build').output;
  };
  addExternalDataModel(project, 'docs/net');
  project.run(python, '-m', 'zipfile', '-c', 'docs/net.zip', 'docs/net');
  build('net.zip');
  assert.match(project.read('site/guide/network/index.html'), /<tensor-loupe src="\.\.\/\.\.\/net\.zip" poster=/);

  renameSync(project.path('docs/net/data/b.bin'), project.path('b.bin'));
  symlinkSync(project.path('b.bin'), project.path('docs/net/data/b.bin'));
  assert.match(build('net/net.onnx'), /b\.bin is a link that leads out/);
  rmSync(project.path('docs/net/data/b.bin'));
  project.write('docs/net/data/b.bin', 'version https://git-lfs.github.com/spec/v1\n');
  assert.match(build('net/net.onnx'), /b\.bin: this is a Git LFS pointer/);
});

test('in Sphinx, a node can be clicked', async (t) => {
  const project = sphinxProject('sphinx');
  project.run(python, ...sphinx('html'), '-j', '2');
  const url = `${await served(t, project.path('html'))}guide/network.html`;
  const { app } = await reader(t, url);
  await loaded(app, () => app.page.goto(url));
  await clickNode(app, NODE_ID);
  assert.equal((await app.run())[0]?.length, 10);
  await assertPosterWithoutScripts(t, url);
});

test("Sphinx's other builders get the SVG, and a later build fails once the weights are gone", () => {
  const project = sphinxProject('sphinx-latex');
  project.run(python, ...sphinx('latex'));
  const [, name] = /\\sphinxincludegraphics\{\{(\w+)\}\.svg\}/.exec(project.read('latex/digits.tex')) ?? [];
  assert.match(project.read(`latex/${name}.svg`), /<svg.*Convolution/s);

  rmSync(project.path('models/digits.bin'));
  const { status, output } = project.attempt(python, '-m', 'sphinx', '-d', 'doctrees', '-b', 'text', '.', 'text');
  assert.notEqual(status, 0);
  assert.match(output, /network\.rst:4: .*digits\.bin, which is missing/);
});

test('the widget shows and runs a model from its state alone, and shares its selection', async (t) => {
  const project = new Project('widget');
  project.addSamples();
  project.addExamples('plugins.md', 'cell.py');
  const dump = 'import json; from cell import viewer; print(json.dumps(viewer.get_state(), default=list))';
  const state = project.run(python, '-c', dump);
  project.write('index.html', '<!doctype html><link rel="icon" href="data:,">');
  const { app, requests } = await reader(t, await served(t, project.folder));
  await app.page.goto('./');
  requests.length = 0;

  // What anywidget does in a notebook's page.
  const notebook = await app.page.evaluateHandle(async (json) => {
    const values = JSON.parse(json);
    for (const file of values._files) file.content = new DataView(Uint8Array.from(file.content).buffer);
    const listeners: Record<string, () => void> = {};
    const model = {
      get: (key: string) => values[key],
      set(key: string, value: string) {
        values[key] = value;
        listeners[`change:${key}`]?.();
      },
      on: (event: string, listener: () => void) => Object.assign(listeners, { [event]: listener }),
      save_changes() {},
    };
    const widget = await import(URL.createObjectURL(new Blob([values._esm], { type: 'text/javascript' })));
    widget.default.render({ model, el: document.body });
    return model;
  }, state);
  await loaded(app, async () => {});
  await clickNode(app, NODE_ID);
  assert.equal(await notebook.evaluate((model) => model.get('select')), NODE_ID);
  const { detail } = await app.awaiting('tl-select', () =>
    notebook.evaluate((model) => model.set('select', 'head/pool')),
  );
  assert.equal(detail.type, 'MaxPool');
  assert.equal((await app.run())[0]?.length, 10);
  assert.deepEqual(
    requests.filter((address) => address.startsWith('http')),
    [],
  );

  rmSync(project.path('digits.bin'));
  assert.match(project.attempt(python, 'cell.py').output, /ModelError: .*digits\.bin, which is missing/);
});

test('it installs from a git URL', needsFull, async (t) => {
  await assertMkDocsWorks(
    t,
    environmentWith('python-git', () => GIT_URL),
    mkdocsProject('mkdocs-git'),
  );
});
