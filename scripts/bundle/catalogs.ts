// Packs each family's catalog and wire schemas, as web/catalog_chunk.ts reads them.
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogChunk, swapTravelForm } from '../../web/catalog_chunk.ts';

const EMPTY_MODULE = Buffer.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
const CUSTOM_SECTION = Buffer.from([0]);

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}

function sized(...contents: Buffer[]): Buffer {
  const whole = Buffer.concat(contents);
  return Buffer.concat([Buffer.from(leb128(whole.length)), whole]);
}

function filesIn(folder: string, pattern: string): [string, Buffer][] {
  return globSync(pattern, { cwd: folder })
    .sort()
    .map((name) => [name, readFileSync(join(folder, name))]);
}

/** Strings and numbers keep their spelling, which JSON.parse would not grant 1.0 or a long integer. */
function withoutSpaces([name, json]: [string, Buffer]): [string, Buffer] {
  return [name, Buffer.from(json.toString().replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1'))];
}

/** By the names of the files. */
export function catalogChunks(root: string): [string, Buffer][] {
  const catalogs = join(root, 'schemas/catalog');
  return readdirSync(catalogs).map((family) => {
    const files = [
      ...filesIn(catalogs, `${family}/*.json`).map(withoutSpaces),
      ...filesIn(join(root, 'build/wasm/src/catalog'), `${family}{,_*}.bfbs`),
    ];
    files.push(['index', Buffer.from(files.map(([name]) => name).join('\n'))]);
    const sections = files.flatMap(([name, content]) => [
      CUSTOM_SECTION,
      sized(sized(Buffer.from(name)), Buffer.from(swapTravelForm(name, Uint8Array.from(content).buffer))),
    ]);
    return [`${catalogChunk(family)}.wasm`, Buffer.concat([EMPTY_MODULE, ...sections])];
  });
}
