// From an empty page to the first output, through each runtime's npm package: the time, and what is downloaded.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { ROOT } from '../../browser/support/site.ts';
import { printTable } from '../table.ts';
import { has, INT8, networkNamed, openStage, ratio, size, TITLES, time } from './stage.ts';

const CONTENDERS = { ort: 'onnxruntime-web', litert: 'LiteRT.js', ours: 'Tensorloupe' };
const TRIES = 5;

const stage = await openStage();
const compressedSizes = new Map<string, number>();

function compressedSize(path: string): number {
  const bytes = compressedSizes.get(path) ?? brotliCompressSync(readFileSync(join(ROOT, path))).length;
  compressedSizes.set(path, bytes);
  return bytes;
}

/** What the last page and its workers asked for, but for the benchmark's own files and the model. */
function fetchedFiles(): string[] {
  const paths = new Set(stage.requests.map((request) => request.split('?')[0] as string));
  return [...paths].filter((path) => path !== '/' && !/^\/build\/bench\/(networks\/|page\.js)/.test(path));
}

const times: string[][] = [];
const downloads: string[][] = [];
try {
  for (const name of [...Object.keys(INT8), 'squeezenet'].filter((name) => has(`${name}.json`))) {
    const contenders = Object.keys(CONTENDERS).filter((contender) => contender !== 'ort' || has(`${name}.onnx`));
    const least: Record<string, number> = {};
    const files: Record<string, string[]> = {};
    for (let i = 0; i < TRIES; i++) {
      for (const contender of contenders) {
        const milliseconds = await stage.measure<number>('firstResult', networkNamed(name), contender);
        least[contender] = Math.min(least[contender] ?? Infinity, milliseconds);
        files[contender] = fetchedFiles();
      }
    }
    const row = (figures: (number | undefined)[], text: (figure: number) => string) => {
      const [ort = Infinity, litert = Infinity, ours] = figures;
      const cells = figures.map((figure) => (figure ? text(figure) : ''));
      return [TITLES[name] as string, ...cells, ratio(ours, Math.min(ort, litert))];
    };
    const bytesOf = (contender: string) => files[contender]?.reduce((sum, path) => sum + compressedSize(path), 0);
    const leastOf = (contender: string) => least[contender];
    times.push(row(Object.keys(CONTENDERS).map(leastOf), time));
    downloads.push(row(Object.keys(CONTENDERS).map(bytesOf), size));
  }
} finally {
  await stage.close();
}

const header = ['Network', ...Object.values(CONTENDERS), 'Ratio to the better peer'];
printTable('First result', header, times);
printTable('Download up to the first result, in brotli', header, downloads);
