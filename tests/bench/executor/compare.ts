// Races the executor against its peers in Chromium, and prints the tables of docs/performance.md.
// Usage: compare.ts [NETWORK]...
import { strict as assert } from 'node:assert';
import { printTable } from '../table.ts';
import type { Race } from './page.ts';
import { FLOAT, has, INT8, networkNamed, openStage, ratio, size, TITLES, time } from './stage.ts';

const FORMATS = { tflite: 'TFLite', onnx: 'ONNX', xml: 'IR', ms: 'Lite', tosa: 'TOSA', xmodel: 'xmodel' };
const QUANTIZED = ['fq.xml', 'fix.xmodel'];

const chosen = process.argv.slice(2);
for (const name of chosen) assert(name in TITLES, `there is no network ${name}; choose from ${Object.keys(TITLES)}`);

function tolerance(network: string, contender: string): number {
  if (!(network in INT8)) return 1e-4;
  // LiteRT.js's int8 kernels are not the exact ones.
  return contender === 'litert' ? 0.25 : 0;
}

const stage = await openStage();
const races = new Map<string, Race>();
try {
  for (const name of (chosen.length ? chosen : Object.keys(TITLES)).filter((name) => has(`${name}.json`))) {
    const endings = [...Object.keys(FORMATS), ...QUANTIZED].filter((ending) => has(`${name}.${ending}`));
    const withOracle = endings.filter((ending) => has(`${name}.${ending}.expected`));
    const race = await stage.measure<Race>('race', networkNamed(name), endings, withOracle);
    for (const [contender, error] of Object.entries(race.errors)) {
      assert(error <= tolerance(name, contender), `${name}: ${contender} is ${error} away from its oracle`);
    }
    races.set(name, race);
  }
} finally {
  await stage.close();
}

function rows(names: Record<string, string>, cells: (race: Race) => string[]): string[][] {
  return [...races].flatMap(([name, race]) => (names[name] ? [[names[name], ...cells(race)]] : []));
}

printTable(
  'Latency',
  ['Network', 'onnxruntime-web', 'LiteRT.js', 'Tensorloupe', 'Ratio to LiteRT.js', 'Without relaxed SIMD'],
  rows(TITLES, ({ milliseconds: { ort, litert, tflite, baseline } }) => [
    ...[ort, litert, tflite].map(time),
    ratio(tflite, litert),
    time(baseline),
  ]),
);
const logs = Object.keys(FLOAT).map((name) => {
  const { tflite = 0, litert = 0 } = races.get(name)?.milliseconds ?? {};
  return Math.log(tflite / litert);
});
const mean = Math.exp(logs.reduce((a, b) => a + b) / logs.length);
if (mean > 0) console.log(`Geometric mean of the float ratios: ${mean.toFixed(2)}\n`);

printTable(
  'Formats, as ratios to the fastest',
  ['Network', ...Object.values(FORMATS), 'FakeQuantize, to IR', '`fix`, to xmodel'],
  rows(FLOAT, ({ milliseconds }) => {
    const times = Object.keys(FORMATS).map((ending) => milliseconds[ending]);
    const fastest = Math.min(...times.map((one) => one ?? Infinity));
    return [
      ...times.map((one) => ratio(one, fastest)),
      ratio(milliseconds['fq.xml'], milliseconds.xml),
      ratio(milliseconds['fix.xmodel'], milliseconds.xmodel),
    ];
  }),
);

const fieldsOf = (race: Race) => race.profile.split('\n').map((line) => line.split('\t'));
printTable(
  'Memory',
  ['Network', 'Arena', 'Ratio to the live peak', 'Scratch'],
  rows(TITLES, (race) => {
    const [arena = 0, live = 0, scratch = 0] = fieldsOf(race)[0]?.map(Number) ?? [];
    return [size(arena), ratio(arena, live), size(scratch)];
  }),
);

for (const [name, race] of races) {
  const layers = fieldsOf(race).flatMap(([id = '', type = '', milliseconds, products]) => {
    const share = Number(products) / Number(milliseconds) / race.peak;
    return share > 0 && share < Infinity
      ? [[`${id} (${type})`, time(Number(milliseconds)), `${Math.round(100 * share)}%`]]
      : [];
  });
  printTable(
    `Layers of ${TITLES[name]}, against a peak of ${(race.peak * 2e-6).toFixed(1)} GFLOP/s`,
    ['Layer', 'Time', 'Share of the peak'],
    layers,
  );
}
