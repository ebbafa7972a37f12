// Playwright cannot drive a stock Firefox, so the page drives itself and reports to the test's server.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { programPath, ROOT, serveSite } from './support/site.ts';

// Without a GPU WebGL must be forced. Anything but loopback goes to the test's own server, which has no such page.
const preferences = (port: string) => ({
  'webgl.force-enabled': true,
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': Number(port),
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': Number(port),
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.trr.mode': 5,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.shell.checkDefaultBrowser': false,
});

async function driveThePage(): Promise<void> {
  const report = (result: object) => fetch('report', { method: 'POST', body: JSON.stringify(result) });
  const element = document.querySelector('tensor-loupe') as HTMLElement;
  const next = (type: string) =>
    new Promise<CustomEvent['detail']>((resolve) =>
      addEventListener(type, (event) => resolve((event as CustomEvent).detail)),
    );
  const press = async (selector: string) => {
    while (!element.shadowRoot?.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
    element.shadowRoot.querySelector<HTMLElement>(selector)?.click();
  };
  next('tl-error').then(report);
  addEventListener('error', ({ message }) => report({ message }));
  await import(`${location.origin}/element.js`);
  const ran = next('tl-run');
  await press('[aria-label="Sample in OpenVINO IR"]');
  const { format } = await next('tl-load');
  const { outputs } = await ran;
  element.setAttribute('select', 'head/pool');
  const { type } = await next('tl-select');

  // Enough others to take its WebGL context, which it must get back to follow a key.
  for (let count = 0; count < 6; count++) {
    const figure = '<tensor-loupe loading="eager" src="samples/digits.ms" style="height: 60px"></tensor-loupe>';
    document.body.insertAdjacentHTML('beforeend', figure);
    await next('tl-load');
  }
  const hasRested = Boolean(element.shadowRoot?.querySelector('.still'));
  const key = { key: 'ArrowUp', code: 'ArrowUp', keyCode: 38, bubbles: true };
  element.shadowRoot?.querySelector('canvas')?.dispatchEvent(new KeyboardEvent('keydown', key));
  const { type: before } = await next('tl-select');
  await report({ format, type, hasRested, before, scores: [...outputs.scores.data] });
}

const options = { skip: process.env.TENSORLOUPE_FULL !== '1' && 'only with --full', timeout: 240_000 };

test('Firefox opens a model, runs it, and shares its WebGL context', options, async (context) => {
  const site = await serveSite();
  const profile = mkdtempSync(join(tmpdir(), 'tensorloupe-firefox-'));
  const settings = Object.entries(preferences(new URL(site.url).port));
  writeFileSync(
    join(profile, 'user.js'),
    settings.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join(''),
  );
  site.add(
    '/smoke.html',
    `<!doctype html><tensor-loupe controls style="height: 720px"></tensor-loupe><script>(${driveThePage})()</script>`,
  );
  const reported = new Promise((resolve) =>
    site.routes.set('/report', (request, response) => resolve(json(request).finally(() => response.end()))),
  );

  // Headless Firefox has no WebGL.
  const firefox = [programPath('firefox', 'firefox-esr'), '--no-remote', '--profile', profile, `${site.url}smoke.html`];
  const child = spawn('xvfb-run', ['--auto-servernum', ...firefox], { stdio: 'ignore', detached: true });
  context.after(async () => {
    process.kill(-Number(child.pid));
    await once(child, 'exit');
    site.close();
    rmSync(profile, { recursive: true, maxRetries: 10 });
  });

  const { scores = [], ...facts } = (await reported) as { scores?: number[] };
  assert.deepEqual(facts, { format: 'openvino', type: 'MaxPool', hasRested: true, before: 'ReLU' });
  const expected = readFileSync(join(ROOT, 'tests/fixtures/digit-7-scores.npy')).subarray(-40);
  assert.equal(scores.length, 10);
  for (const [index, score] of scores.entries()) assert(Math.abs(score - expected.readFloatLE(4 * index)) < 1e-4);
});
