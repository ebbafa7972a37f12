// Models that come in a folder or a zip archive, or with files that are not quite what they should be.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { before, test } from 'node:test';
import { errors } from './support/hosting.ts';
import { app, assertClose, elementsOf, fixture, python, sample, scratch } from './support/suite.ts';

const [XML, BIN] = [readFileSync(sample('digits.xml')), readFileSync(sample('digits.bin'))];

before(() => app.visit());

function folderOf(name: string, files: Record<string, string | Uint8Array>): string {
  mkdirSync(scratch(name));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(scratch(`${name}/${path}`)), { recursive: true });
    scratch(`${name}/${path}`, content);
  }
  return scratch(name);
}

const zipOf = (folder: string) =>
  python<string>('import shutil\nresult = shutil.make_archive(args[0], "zip", args[0])', folder);

async function assertIsTheSample(): Promise<void> {
  assert.deepEqual(await errors(app), []);
  await app.drop(sample('digit-7.npy'));
  await app.control('button', /^Remove /).waitFor();
  assertClose((await app.run())[0], elementsOf(fixture('digit-7-scores.npy')));
}

async function refusalOf(path: string): Promise<string> {
  return (await app.awaiting('tl-load', () => app.drop(path))).detail.message;
}

test('a dropped folder or zip opens its model with its own weights, whatever else it holds', async () => {
  // A browser lists a folder in batches of a hundred.
  const pictures = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`ir/${index}.png`, '']));
  const folder = folderOf('net', {
    ...pictures,
    'config.json': '{"steps": 3}',
    'old/model.bin': Buffer.alloc(BIN.length),
    'ir/MODEL.XML': XML,
    'ir/._MODEL.XML': XML,
    'ir/model (1).bin': BIN,
  });
  for (const path of [folder, zipOf(folder)]) {
    await app.open(path);
    await assertIsTheSample();
  }
});

test('a folder or zip with no model is named, and the open model stays', async () => {
  await app.open(sample('digits.tosa'));
  const notes = folderOf('notes', { 'a.md': '# A' });
  assert.match(await refusalOf(notes), /^notes holds no TOSA/);
  assert.match(await refusalOf(zipOf(notes)), /^notes\.zip holds no TOSA/);
  assert.match(await refusalOf(folderOf('void', {})), /the folder void is empty/);
  assert.match(await refusalOf(scratch('latin.txt', Buffer.from('Käse\nBrot', 'latin1'))), /latin\.txt.*UTF-8/);
  assert.equal(await app.control('heading', 'digits.tosa').count(), 2);
});

test('weights that are a Git LFS pointer are named as such, and the real ones can follow under another name', async () => {
  await app.open(scratch('MODEL.XML', XML), scratch('model.bin', 'version https://git-lfs.github.com/spec/v1\n'));
  await app.showPanel('Problems');
  assert.match((await app.labels('paragraph')).join(), /model\.bin: this is a Git LFS pointer/);
  await app.open(scratch('model (1).bin', BIN));
  await assertIsTheSample();
});

test('a folder and a zip that are dropped together are compared', async () => {
  const files = { 'm.xml': XML, 'm.bin': BIN };
  await app.open(folderOf('a', files), zipOf(folderOf('b', { ...files, 'm.bin': Buffer.alloc(BIN.length) })));
  await app
    .control('option', /stem\/conv\/product/)
    .first()
    .waitFor();
  assert.deepEqual(await errors(app), []);
});
