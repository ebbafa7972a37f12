// What each format's download.json says: the usual endings of its files, and the catalogs that it loads.
import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const FORMATS: Record<string, { endings: string[]; catalogs: string[] }> = Object.fromEntries(
  globSync(join(import.meta.dirname, '../../src/formats/*/download.json'))
    .sort()
    .map((path) => [basename(dirname(path)), JSON.parse(readFileSync(path, 'utf8'))]),
);
