// Looking at a project's site as its reader does.
import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import type { BrowserContextOptions } from 'playwright-core';
import { App } from '../../browser/support/app.ts';
import { serveSite } from '../../browser/support/site.ts';
import { browser } from '../../browser/support/suite.ts';

export async function served(t: TestContext, folder: string): Promise<string> {
  const server = await serveSite(folder);
  t.after(() => server.close());
  return server.url;
}

/** `requests` gathers the address of each, a worker's too. */
export async function reader(t: TestContext, url: string, options: BrowserContextOptions = {}) {
  const app = await App.start(browser, url, { viewport: { width: 1280, height: 800 }, ...options });
  const requests: string[] = [];
  app.page.context().on('request', (request) => requests.push(request.url()));
  t.after(() => app.page.context().close());
  return { app, requests };
}

export async function loaded(app: App, action: () => Promise<unknown>): Promise<void> {
  await action();
  await app.page.waitForFunction(() => window.recorded.some(({ type }) => /^tl-(load|error)$/.test(type)), undefined, {
    timeout: 60_000,
  });
  assert.deepEqual(await app.page.evaluate(() => window.recorded.filter(({ type }) => type === 'tl-error')), []);
  await app.settled();
}

/** With the mouse. The node must be in view. */
export async function clickNode(app: App, id: string): Promise<void> {
  const { type, detail } = await app.awaiting('tl-select', () => app.clickOn(app.box(id)));
  assert.deepEqual([type, detail.id], ['tl-select', id]);
}
