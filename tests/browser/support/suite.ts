// Importing this gives a test file one server, one browser and one page, and ends them after its last test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { App } from './app.ts';
import { launchChromium, ROOT, serveSite } from './site.ts';

export const site = await serveSite();
export const browser = await launchChromium();
export const app = await App.start(browser, site.url);
const scratchFolder = mkdtempSync(join(tmpdir(), 'tensorloupe-'));

after(async () => {
  await browser.close();
  site.close();
  rmSync(scratchFolder, { recursive: true });
});

const corpusFolder = process.env.TENSORLOUPE_CORPUS ?? join(ROOT, '../shared/corpus');
/** Options for a test that reads the corpus. */
export const needsCorpus = { skip: !existsSync(corpusFolder) && `no corpus at ${corpusFolder}` };

export const corpus = (path: string) => join(corpusFolder, path);
export const sample = (name: string) => join(ROOT, 'web/samples', name);
export const fixture = (path: string) => join(ROOT, 'tests/fixtures', path);

/** The path of a file that lasts as long as the tests. */
export function scratch(name: string, content?: string | Uint8Array): string {
  const path = join(scratchFolder, name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

/** Runs the code with NumPy as `np` and the arguments as `args`, and gives what it leaves in `result`. */
export function python<Result>(code: string, ...args: string[]): Result {
  const script = `import json, sys\nimport numpy as np\nargs = sys.argv[1:]\nresult = None\n${code}\nprint(json.dumps(result))`;
  return JSON.parse(
    execFileSync(process.env.PYTHON ?? 'python3', ['-c', script, ...args], { encoding: 'utf8', maxBuffer: 1 << 26 }),
  );
}

export function elementsOf(npy: string): number[] {
  return python('result = np.load(args[0]).ravel().tolist()', npy);
}

export function assertClose(actual: number[] | undefined, expected: number[], tolerance = 1e-4): void {
  assert.equal(actual?.length, expected.length);
  expected.forEach((value, index) => {
    assert(
      Math.abs(Number(actual?.[index]) - value) <= tolerance,
      `element ${index} is ${actual?.[index]}, not ${value}`,
    );
  });
}
