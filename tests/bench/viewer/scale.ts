// Opens generated graphs in our page and in Netron, and prints the tables of docs/viewer-performance.md.
// Usage: node scale.ts CHROMIUM PYTHON NETRON_FOLDER

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { context } from 'esbuild';
import { printTable } from '../table.ts';
import { type FrameCosts, frameCosts, ZOOMS } from './frames.ts';
import { HOST, Tab } from './tab.ts';
import { netron, settled, tensorloupe, type Viewer } from './viewers.ts';

const SHAPES = ['resnet', 'transformer', 'dense'];
const SIZES = [1000, 5000, 50_000, 100_000].filter(
  (nodes) => nodes <= Number(process.env.TENSORLOUPE_BENCH_NODES ?? nodes),
);
const LARGEST = SIZES.at(-1) ?? 0;
const NETRON_MOST_NODES = 5000;
const PATIENCE_SECONDS = 120;

interface Load {
  seconds: number;
  megabytes: number;
  frames?: FrameCosts;
}

const [chromiumPath = '', python = '', netronFolder = ''] = process.argv.slice(2);

function generated(shape: string, nodes: number, gibibytes = 0): string[] {
  const stem = resolve('build/bench/graphs', `${shape}_${nodes}_${gibibytes}`);
  const options = [shape, `--nodes=${nodes}`, `--bin-gib=${gibibytes}`, `--out=${stem}`];
  if (!existsSync(`${stem}.bin`)) execFileSync(python, [join(import.meta.dirname, 'generate_graph.py'), ...options]);
  return [`${stem}.xml`, `${stem}.bin`];
}

async function served(folder: string): Promise<string> {
  const { port } = await (await context({})).serve({ servedir: folder, host: HOST });
  return `http://${HOST}:${port}/`;
}

const ours = tensorloupe(await served('build/site'));
const theirs = netron(await served(netronFolder));

async function measure(viewer: Viewer, files: string[], withFrames = false): Promise<Load> {
  const tab = await Tab.launch(chromiumPath);
  try {
    await viewer.start(tab);
    const seconds = await Promise.race([
      viewer.load(tab, files),
      setTimeout(1000 * PATIENCE_SECONDS, PATIENCE_SECONDS),
    ]);
    // Shapes, checks and costs follow our first frame, and their memory counts.
    if (viewer === ours) await settled(tab);
    const megabytes = await tab.peakMegabytes();
    return { seconds, megabytes, ...(withFrames ? { frames: await frameCosts(tab) } : {}) };
  } finally {
    await tab.close();
  }
}

function best(loads: Load[]): Load {
  const least = (figure: 'seconds' | 'megabytes') => Math.min(...loads.map((load) => load[figure]));
  return { ...loads[0], seconds: least('seconds'), megabytes: least('megabytes') };
}

const secondsText = ({ seconds }: Load) =>
  seconds < PATIENCE_SECONDS ? `${seconds.toFixed(2)} s` : `over ${seconds} s`;
const memoryText = ({ megabytes }: Load) => `${Math.round(megabytes).toLocaleString('en')} MB`;

const loadRows: (string | number)[][] = [];
const frames = new Map<string, FrameCosts[]>();
for (const shape of SHAPES) {
  for (const nodes of SIZES) {
    console.error(`${shape}, ${nodes} nodes`);
    const files = generated(shape, nodes);
    const ourLoads = [await measure(ours, files, nodes === SIZES[0] || nodes === LARGEST)];
    const peerLoads: Load[] = [];
    for (let round = 0; nodes <= NETRON_MOST_NODES && round < (nodes === SIZES[0] ? 2 : 1); round += 1) {
      peerLoads.push(await measure(theirs, files));
      ourLoads.push(await measure(ours, files));
    }
    const [own, peer] = [best(ourLoads), best(peerLoads)];
    const ratio = `${(peer.seconds / own.seconds).toFixed(1)}×`;
    const peerCells = peerLoads.length > 0 ? [secondsText(peer), memoryText(peer), ratio] : ['', '', ''];
    loadRows.push([shape, nodes, secondsText(own), memoryText(own), ...peerCells]);
    if (own.frames) frames.set(shape, [...(frames.get(shape) ?? []), own.frames]);
  }
}
const version = /name="version" content="([^"]*)"/.exec(readFileSync(join(netronFolder, 'index.html'), 'utf8'))?.[1];
printTable('Opening', ['Graph', 'Nodes', 'Time', 'Memory', `Netron ${version}`, 'Memory', 'Speed-up'], loadRows);

const pairsOf = (text: (costs: FrameCosts) => unknown) =>
  SHAPES.map((shape) => frames.get(shape)?.map(text).join(' / ') ?? '');
printTable(
  `CPU time of a frame, in ms, at ${SIZES[0]?.toLocaleString('en')} / ${LARGEST.toLocaleString('en')} nodes`,
  ['Zoom', ...SHAPES],
  [
    ...ZOOMS.map(({ name }, zoom) => [name, ...pairsOf(({ milliseconds }) => milliseconds[zoom]?.toFixed(2))]),
    ['Frames in an idle second', ...pairsOf(({ idleFrames }) => idleFrames)],
  ],
);

const weights = [0, 3].map((gibibytes) => ({ gibibytes, loads: [] as Load[] }));
for (let round = 0; round < 3; round += 1) {
  for (const { gibibytes, loads } of weights) loads.push(await measure(ours, generated('resnet', 1000, gibibytes)));
}
printTable(
  'Large weights, on the resnet of 1,000 nodes',
  ['Weights', 'Time', 'Memory'],
  weights.map(({ gibibytes, loads }) => [
    gibibytes > 0 ? `${gibibytes} GiB` : 'Small',
    secondsText(best(loads)),
    memoryText(best(loads)),
  ]),
);
// The servers and the timers would keep the process alive.
process.exit();
