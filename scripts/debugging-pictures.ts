// Takes the pictures of docs/debugging.md from build/site: `node scripts/debugging-pictures.ts FOLDER`, where the folder
// holds the two landmarks-regression models under their names in the corpus.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from '../tests/browser/support/app.ts';
import { launchChromium, ROOT, serveSite } from '../tests/browser/support/site.ts';

// A screenshot has few colours, and with a palette takes a third of the bytes.
const TO_PALETTE =
  'import sys; from PIL import Image; Image.open(sys.stdin.buffer).convert("RGB").quantize(256).save(sys.argv[1], optimize=True)';

const PIXELS =
  'import sys, numpy as np; np.save(sys.argv[1], np.random.default_rng(0).uniform(0, 255, (1, 3, 48, 48)).astype("float32"))';

const python = process.env.PYTHON ?? 'python3';
const folder = mkdtempSync(join(tmpdir(), 'tensorloupe-'));
const pixels = join(folder, 'pixels.npy');
execFileSync(python, ['-c', PIXELS, pixels]);

const filesOf = (precision: string) =>
  ['xml', 'bin'].map((ending) =>
    join(process.argv[2] ?? '', `v11_landmarks-regression-retail-0009_${precision}.${ending}`),
  );

const site = await serveSite();
const browser = await launchChromium();
try {
  const app = await App.start(browser, site.url, { viewport: { width: 1280, height: 760 } });
  const take = async (name: string) => {
    await app.page.mouse.move(600, 20);
    await app.settled();
    const path = join(ROOT, `docs/images/compare-${name}.png`);
    execFileSync(python, ['-c', TO_PALETTE, path], { input: await app.page.screenshot() });
  };
  await app.visit();
  await app.open(...filesOf('FP32'), ...filesOf('INT8'));
  await app.control('option').first().waitFor();
  await app.clickOn(app.control('option', '68/WithoutBiases'));
  await take('changes');
  await app.drop(pixels);
  await app.control('heading', 'Run').waitFor();
  await app.showPanel('Compare');
  await app.click('button', 'Values');
  await app.click('button', 'Run both');
  await app.click('option');
  await take('values');
  await app.click('button', 'Sort by Own SQNR');
  await app.click('option');
  await take('own-error');
} finally {
  await browser.close();
  site.close();
  rmSync(folder, { recursive: true });
}
