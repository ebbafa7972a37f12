// Pages of someone else's that hold the element, each test with a server and a browser context of its own.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import type { BrowserContextOptions } from 'playwright-core';
import { App } from './app.ts';
import { type Hosting, ROOT, type Site, serveSite } from './site.ts';
import { browser, sample } from './suite.ts';

/** A node of every sample but the xmodel. */
export const NODE = 'stem/conv/product';
export const SCRIPT = '<script type="module" src="/tensorloupe/element.js"></script>';
const POSTER =
  '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><path d="M0 0h90v90H0z" fill="#f0f"/></svg>';
export const POSTER_COLOR = '255,0,255';

/** Has the element under /tensorloupe/, and /model.tosa, /model.xml with /model.bin, and /model.svg. */
export async function serveHost(context: TestContext, hosting: Hosting = {}, folder?: string): Promise<Site> {
  const host = await serveSite(folder, { under: '/tensorloupe/', ...hosting });
  for (const ending of ['tosa', 'xml', 'bin']) host.add(`/model.${ending}`, readFileSync(sample(`digits.${ending}`)));
  host.add('/model.svg', POSTER);
  context.after(() => host.close());
  return host;
}

export async function visitor(context: TestContext, host: Site, options: BrowserContextOptions = {}): Promise<App> {
  const app = await App.start(browser, host.url, { viewport: { width: 720, height: 520 }, ...options });
  context.after(() => app.page.context().close());
  return app;
}

export async function show(app: App, host: Site, body: string): Promise<void> {
  host.add('/index.html', `<!doctype html><meta charset="utf-8"><title>Host</title>${body}`);
  await app.page.goto(host.url);
}

/** Waits until that many models have been drawn since the page was opened. Any error fails. */
export async function loads(app: App, count = 1): Promise<void> {
  const isDone = (wanted: number) =>
    window.recorded.some(({ type }) => type === 'tl-error') ||
    window.recorded.filter(({ type }) => type === 'tl-load').length >= wanted;
  await app.page.waitForFunction(isDone, count, { polling: 25, timeout: 180_000 });
  assert.deepEqual(await errors(app), []);
  await app.settled();
}

export function errors(app: App): Promise<string[]> {
  return app.page.evaluate(() =>
    window.recorded.filter(({ type }) => type === 'tl-error').map(({ detail }) => detail.message),
  );
}

export function setAttributes(app: App, attributes: Record<string, string | null>): Promise<void> {
  return app.page
    .locator('tensor-loupe')
    .first()
    .evaluate((element, all) => {
      for (const [name, value] of Object.entries(all)) {
        if (value === null) element.removeAttribute(name);
        else element.setAttribute(name, value);
      }
    }, attributes);
}

/** How many of an element's pixels have each colour. Its round corners are not drawn alike twice, and are left out. */
export async function colorsOf(app: App, position = 0): Promise<Record<string, number>> {
  const element = app.page.locator('tensor-loupe').nth(position);
  await element.scrollIntoViewIfNeeded();
  const area = await element.boundingBox();
  assert(area);
  return app.colorsIn({ ...area, x: area.x + 10, width: area.width - 20 });
}

/** Waits for a state that is not the page's to tell. */
export async function until(holds: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await holds()); ) {
    assert(Date.now() < deadline, `never came true: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** The code blocks of a section of docs/embedding.md. */
export function examples(heading: string): string[] {
  const sections = readFileSync(join(ROOT, 'docs/embedding.md'), 'utf8').split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  assert(section, heading);
  return [...section.matchAll(/^```\w*\n(.*?)\n```$/gms)].map(([, code]) => code ?? '');
}
