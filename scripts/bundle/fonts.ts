// The fonts, cut down to Latin-1 and the signs that the viewer uses. The browser draws all others.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import subsetFont from 'subset-font';
import type { FONT_FILES } from '../../web/font_files.ts';
import { toolchain } from './notices.ts';

const ORIGINALS = {
  'regular.ttf': 'IBMPlexSans-Regular.ttf',
  'bold.ttf': 'IBMPlexSans-SemiBold.ttf',
  'monospace.ttf': 'SourceCodePro-Regular.ttf',
};
const RANGES: [number, number][] = [
  [0x20, 0x7e],
  [0xa0, 0xff],
];
const SIGNS = '–—‘’“”•…←↑→↓−∞≈≤≥Σ';
// ImGui neither hints nor kerns.
const OPTIONS = {
  targetFormat: 'sfnt',
  noLayoutClosure: true,
  noHinting: true,
  dropTables: ['GDEF', 'GPOS', 'GSUB', 'BASE'],
} as const;

/** The fonts' licence reserves their names for the unchanged files. Browsers need the table, but take an empty one. */
function withoutNames(font: Buffer): Buffer {
  const entry = font.indexOf('name');
  const start = font.readUInt32BE(entry + 8);
  font.fill(0, start, start + font.readUInt32BE(entry + 12)).writeUInt16BE(6, start + 4);
  return font;
}

export async function fontSubset(name: (typeof FONT_FILES)[number]): Promise<Uint8Array> {
  const letters = RANGES.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
  const original = await readFile(join(toolchain, 'fonts', ORIGINALS[name]));
  return withoutNames(await subsetFont(original, String.fromCodePoint(...letters) + SIGNS, OPTIONS));
}
