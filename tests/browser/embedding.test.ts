// The examples of docs/embedding.md, as they are written there.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import type { App } from './support/app.ts';
import { examples, loads, NODE, serveHost, setAttributes, show, until, visitor } from './support/hosting.ts';
import { sample } from './support/suite.ts';

async function watchPolicy(app: App): Promise<string[]> {
  const violations: string[] = [];
  app.page.on('console', (line) => /Content Security Policy/i.test(line.text()) && violations.push(line.text()));
  return violations;
}

/** Uses each of the three workers. */
async function useTheTool(app: App): Promise<void> {
  await app.showPanel('Nodes');
  await app.type('Search nodes', 'type:pool');
  await app.press('Enter');
  assert.match((await app.attribute('select')) ?? '', /pool/);
  assert.equal((await app.run())[0]?.length, 10);
}

test('one script and one tag work under a sub-path and a strict policy, on a host that does not know wasm', async (t) => {
  const [policy = ''] = examples('Content security policy');
  assert.equal(policy, `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'`);
  const host = await serveHost(t, { headers: { 'content-security-policy': policy }, types: { '.wasm': 'text/plain' } });
  const app = await visitor(t, host);
  const violations = await watchPolicy(app);
  await show(app, host, examples('One script, one tag')[0] ?? '');
  await loads(app);
  assert.equal(await app.control('tab').count(), 0);
  await app.clickOn(app.control('graphics-symbol', 'CONV2D'));
  assert.equal(await app.control('heading', 'CONV2D').count(), 1);

  await setAttributes(app, { controls: '' });
  await app.control('tab', 'Run').waitFor();
  await useTheTool(app);
  await app.page.getByRole('application').focus();
  const { bytes } = await app.saved(() => app.press('i'));
  assert.equal(bytes.toString('latin1', 1, 4), 'PNG');
  assert.deepEqual(violations, []);
  assert.deepEqual(await app.page.evaluate(() => [location.search, localStorage.length, document.title]), [
    '',
    0,
    'Host',
  ]);
});

test('it works from another origin, under the policy that the docs give', async (t) => {
  const cdn = await serveHost(t, { headers: { 'access-control-allow-origin': '*' } });
  const [page = '', policy = ''] = examples('From another origin').map((code) =>
    code.replaceAll('https://cdn.example.com', new URL(cdn.url).origin),
  );
  const host = await serveHost(t, { under: '/nowhere/', headers: { 'content-security-policy': policy } });
  const app = await visitor(t, host);
  const violations = await watchPolicy(app);
  await show(app, host, page);
  await loads(app);
  await useTheTool(app);
  assert.deepEqual(violations, []);
});

test('open() shows files, and events tell of the selection', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, examples('Events and `open`')[0] ?? '');
  await app.page.locator('body > input').setInputFiles([sample('digits.xml'), sample('digits.bin')]);
  await loads(app);
  assert.match((await app.section('Model'))['digits.bin'] ?? '', /kB/);
  await app.clickOn(app.box(NODE));
  assert.equal(await app.page.locator('output').textContent(), 'Convolution');
});

// Docusaurus writes `scripts` into the head of every page, and React then makes and removes each page's elements.
test('it works as Docusaurus loads it, from route to route', async (t) => {
  const [source = '', mdx = ''] = examples('Docusaurus');
  const { default: config } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const host = await serveHost(t, { under: `${config.baseUrl}tensorloupe/` });
  host.add(`${config.baseUrl}models/model.tosa`, readFileSync(sample('digits.tosa')));
  const app = await visitor(t, host);
  const [{ src, type }] = config.scripts;
  await show(app, host, `<script src="${src}" type="${type}"></script><main></main>`);
  const goTo = (route: string, html: string) =>
    app.page.evaluate(
      ([path = '', content = '']) => {
        history.pushState(null, '', path);
        const made = [...new DOMParser().parseFromString(content, 'text/html').body.children].map((parsed) => {
          const element = document.createElement(parsed.localName);
          for (const { name, value } of parsed.attributes) element.setAttribute(name, value);
          return element;
        });
        document.querySelector('main')?.replaceChildren(...made);
      },
      [config.baseUrl + route, html],
    );
  await goTo('docs/models/spotter', mdx);
  await loads(app);
  await goTo('blog', '<p></p>');
  await until(() => app.page.workers().length === 0);
  await goTo('docs/models/spotter', mdx);
  await loads(app, 2);
  await app.clickOn(app.control('graphics-symbol', 'CONV2D'));
  assert.equal(await app.control('heading', 'CONV2D').count(), 1);
  assert.equal(host.requests.filter((path) => /viewer.*\.wasm/.test(path)).length, 1);
});
