// The networks, and the browser in whose pages they are measured.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { launchChromium, ROOT, serveSite } from '../../browser/support/site.ts';
import type { Network } from './contenders.ts';

export const FLOAT: Record<string, string> = {
  mobilenet_v2: 'MobileNetV2',
  resnet18: 'ResNet-18',
  squeezenet: 'SqueezeNet 1.1',
  encoder: 'Encoder',
};
export const INT8: Record<string, string> = { kws: 'KWS', resnet8: 'ResNet-8', vww: 'VWW' };
export const TITLES = { ...FLOAT, ...INT8 };

const folder = join(ROOT, 'build/bench');

export const has = (file: string) => existsSync(join(folder, 'networks', file));
export const networkNamed = (name: string): Network => ({
  name,
  shape: JSON.parse(readFileSync(join(folder, 'networks', `${name}.json`), 'utf8')),
});

export const time = (milliseconds?: number) => (milliseconds ? `${Number(milliseconds.toPrecision(3))} ms` : '');
export const size = (bytes: number) => `${Math.round(bytes / 1000).toLocaleString('en')} kB`;
export const ratio = (a?: number, b?: number) => (a && b ? (a / b).toFixed(2) : '');

export async function openStage() {
  const entryPoints = { page: join(import.meta.dirname, 'page.ts'), litert: '@litertjs/core' };
  await build({ entryPoints, outdir: folder, bundle: true, minify: true, format: 'esm', absWorkingDir: ROOT });
  // An isolated page has a finer clock.
  const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
  const site = await serveSite(ROOT, { headers, types: { '.mjs': 'text/javascript' } });
  site.add('/index.html', '<!doctype html><link rel="icon" href="data:,">');
  const browser = await launchChromium();

  /** With nothing cached. */
  async function inNewPage<Result>(use: (page: Page) => Promise<Result>): Promise<Result> {
    const context = await browser.newContext({ serviceWorkers: 'block' });
    const page = await context.newPage();
    site.requests.length = 0;
    await page.goto(site.url);
    return use(page).finally(() => context.close());
  }

  return {
    /** Of the last measurement. */
    requests: site.requests,
    /** Calls one of page.ts's measures. */
    measure<Result>(name: string, ...values: unknown[]): Promise<Result> {
      const call = `({ measures }) => measures.${name}(...${JSON.stringify(values)})`;
      return inNewPage((page) => page.evaluate(`import('/build/bench/page.js').then(${call})`));
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
