// Lays out every model of the corpus with dagre, from the same boxes as ours, and counts the faults of both pictures.
// Usage: node crossings.ts TENSORLOUPE CORPUS

import { spawnSync } from 'node:child_process';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import dagre from '@dagrejs/dagre';
import { printTable } from '../table.ts';
import { type Box, holds, type Picture, type Point, readPicture } from './picture.ts';

// Smaller graphs have nothing to cross; on larger ones dagre takes minutes.
const FEWEST_BOXES = 10;
const MOST_BOXES = 2500;

interface Segment {
  top: Point;
  bottom: Point;
  tensor: number;
}

function segmentsOf(picture: Picture): Segment[] {
  return picture.tensors.flatMap(({ lines }, tensor) =>
    lines.flatMap((line) =>
      line.slice(1).map((point, i) => {
        const before = line[i] ?? point;
        return before.y <= point.y ? { top: before, bottom: point, tensor } : { top: point, bottom: before, tensor };
      }),
    ),
  );
}

function xAt({ top, bottom }: Segment, y: number): number {
  return y === bottom.y ? bottom.x : top.x + ((bottom.x - top.x) * (y - top.y)) / (bottom.y - top.y);
}

/** Lines of one tensor may cross one another free of charge: that misleads no reader. */
function countCrossings(picture: Picture): number {
  let open: Segment[] = [];
  let crossings = 0;
  const segments = segmentsOf(picture).filter(({ top, bottom }) => top.y < bottom.y);
  for (const segment of segments.sort((a, b) => a.top.y - b.top.y)) {
    open = open.filter((other) => other.bottom.y > segment.top.y);
    for (const other of open) {
      const [a, b] = other.tensor < segment.tensor ? [other, segment] : [segment, other];
      const isLeft = (y: number) => xAt(a, y) < xAt(b, y) - 1e-6;
      if (a.tensor !== b.tensor && isLeft(segment.top.y) !== isLeft(Math.min(a.bottom.y, b.bottom.y))) crossings += 1;
    }
    open.push(segment);
  }
  return crossings;
}

function countOverlaps({ boxes }: Picture): number {
  const overlap = (a: Box, b: Box) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  return boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other))).length;
}

function countPiercedBoxes(picture: Picture): number {
  const segments = segmentsOf(picture);
  const pierces = (segment: Segment, box: Box) => {
    const from = Math.max(segment.top.y, box.y);
    const to = Math.min(segment.bottom.y, box.y + box.height);
    const heights = from < to ? [0.1, 0.5, 0.9].map((share) => from + share * (to - from)) : [];
    return heights.some((y) => holds(box, { x: xAt(segment, y), y }, -2));
  };
  return picture.boxes.filter((box) => segments.some((segment) => pierces(segment, box))).length;
}

/** With the spacing that Netron gives it. */
function dagrePicture({ boxes, tensors }: Picture): Picture {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 20, ranksep: 20 });
  for (const [box, { width, height }] of boxes.entries()) graph.setNode(`${box}`, { width, height });
  const edges = tensors.map(({ source, targets }, tensor) =>
    targets.map((target) => ({ v: `${source}`, w: `${target}`, name: `${tensor}` })),
  );
  for (const edge of edges.flat()) graph.setEdge(edge, {});
  dagre.layout(graph);
  return {
    boxes: boxes.map((box, index) => {
      const { x, y } = graph.node(`${index}`);
      return { ...box, x: x - box.width / 2, y: y - box.height / 2 };
    }),
    tensors: tensors.map((tensor, index) => ({
      ...tensor,
      lines: (edges[index] ?? []).map((edge) => graph.edge(edge).points),
    })),
  };
}

function* corpusPictures(program: string, corpus: string): Generator<[string, Picture]> {
  const folder = mkdtempSync(join(tmpdir(), 'tensorloupe-'));
  const output = join(folder, 'graph.svg');
  for (const name of globSync('**/*.{ms,xml,xmodel,tosa,tflite,onnx}', { cwd: corpus }).sort()) {
    if (spawnSync(program, ['render', join(corpus, name), '--output', output]).status !== 0) continue;
    const picture = readPicture(readFileSync(output, 'utf8'));
    if (picture.boxes.length >= FEWEST_BOXES && picture.boxes.length <= MOST_BOXES) yield [name, picture];
  }
  rmSync(folder, { recursive: true });
}

const [program = '', corpus = ''] = process.argv.slice(2);
const results = Array.from(corpusPictures(program, corpus), ([name, ours]) => {
  const theirs = dagrePicture(ours);
  const faults = [countCrossings, countPiercedBoxes, countOverlaps].flatMap((count) => [count(ours), count(theirs)]);
  return { name, figures: [ours.boxes.length, ...faults] };
});
const totals = results.reduce<number[]>((sums, { figures }) => figures.map((n, i) => n + (sums[i] ?? 0)), []);
printTable(
  'Layout',
  ['Model', 'Boxes', 'Crossings', 'dagre', 'Boxes with an edge through them', 'dagre', 'Overlapping boxes', 'dagre'],
  [
    ...results.filter(({ figures }) => figures[1] || figures[2]).map(({ name, figures }) => [name, ...figures]),
    [`All ${results.length} models`, ...totals],
  ],
);
