// A user's project: a folder outside the checkout, into which a test puts the manual's examples.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../../browser/support/site.ts';
import { elementsOf, fixture, sample, scratch } from '../../browser/support/suite.ts';

export const needsFull = { skip: !process.env.TENSORLOUPE_FULL && 'it builds a fresh clone; use --full' };
export const GIT_URL = `git+file://${ROOT}`;
/** What the classifier's training code gives for digit-7.npy. */
export const SCORES = elementsOf(fixture('digit-7-scores.npy'));
export const XML_LAYERS = readFileSync(sample('digits.xml'), 'utf8').match(/<layer /g)?.length;

export class Project {
  readonly folder: string;
  readonly environment: NodeJS.ProcessEnv = { ...process.env, NODE_TEST_CONTEXT: undefined };

  constructor(name: string) {
    this.folder = scratch(name);
    mkdirSync(this.folder);
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  read(path: string): string {
    return readFileSync(this.path(path), 'utf8');
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  addSamples(folder = '.'): void {
    cpSync(sample(''), this.path(folder), { recursive: true, filter: (path) => !path.endsWith('.md') });
  }

  addConsumer(name: string): void {
    cpSync(join(import.meta.dirname, '../consumers', name), this.folder, { recursive: true });
  }

  /** Each title is that of a code block in the page, and becomes the file's path. */
  addExamples(page: string, ...titles: string[]): void {
    const blocks = readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/^```\w+ title="(.+?)"\n(.*?)^```$/gms);
    const examples = new Map(Array.from(blocks, ([, title, code]) => [title, code]));
    for (const title of titles) this.write(title, examples.get(title) ?? assert.fail(`${page} has no ${title}`));
  }

  attempt(program: string, ...words: string[]) {
    const options = { cwd: this.folder, env: this.environment, encoding: 'utf8', maxBuffer: 1 << 26 } as const;
    const { status, stdout, stderr, error } = spawnSync(program, words, options);
    assert.ifError(error);
    return { status, stdout, output: stdout + stderr };
  }

  /** Requires that it succeeds, and gives its standard output. */
  run(program: string, ...words: string[]): string {
    const { status, stdout, output } = this.attempt(program, ...words);
    assert.equal(status, 0, output);
    return stdout;
  }
}
