// In the page: takes the measurements for one network.
import { floatsOf, liteRt, type Network, onnxRuntime, ourLibrary, ourModule, ours, type Run } from './contenders.ts';

const ROUNDS = 25;
// So that the clock's grain does not show.
const LEAST_SAMPLE_MILLISECONDS = 5;

export interface Race {
  /** The least time of a run, by contender. */
  milliseconds: Record<string, number>;
  /** From the oracle's output, or else LiteRT.js's, as a share of its largest element. */
  errors: Record<string, number>;
  /** Multiply-adds in a millisecond. */
  peak: number;
  profile: string;
}

async function sample(run: Run): Promise<number> {
  const start = performance.now();
  let runs = 0;
  for (; performance.now() - start < LEAST_SAMPLE_MILLISECONDS; runs++) await run();
  return (performance.now() - start) / runs;
}

/** Our contenders are named by their files' endings. Those `withOracle` have an expected output beside them. */
async function race(network: Network, endings: string[], withOracle: string[]): Promise<Race> {
  const relaxed = await ourModule('relaxed');
  const peer = await liteRt(network);
  const runs = new Map([['litert', peer]]);
  if (endings.includes('onnx')) runs.set('ort', await onnxRuntime(network));
  const main = await ours(relaxed, network, 'tflite');
  for (const ending of endings) {
    runs.set(ending, (ending === 'tflite' ? main : await ours(relaxed, network, ending)).run);
  }
  runs.set('baseline', (await ours(await ourModule('baseline'), network, 'tflite')).run);

  const result: Race = { milliseconds: {}, errors: {}, peak: 0, profile: '' };
  const oracleOf = (ending: string) => floatsOf(`${network.name}.${ending}.expected`);
  const common = withOracle.includes('tflite') ? await oracleOf('tflite') : (await peer()).slice();
  for (const [name, run] of runs) {
    const expected = withOracle.includes(name) ? await oracleOf(name) : common;
    const output = await run();
    const differences = expected.map((value, index) => Math.abs(value - (output[index] ?? Number.NaN)));
    result.errors[name] = Math.max(...differences) / Math.max(...expected.map(Math.abs));
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of runs) {
      result.milliseconds[name] = Math.min(result.milliseconds[name] ?? Infinity, await sample(run));
    }
    const start = performance.now();
    result.peak = Math.max(result.peak, relaxed._run_peak() / (performance.now() - start));
  }
  return { ...result, profile: main.profile() };
}

/** From before the library is imported. */
async function firstResult(network: Network, contender: string): Promise<number> {
  const start = performance.now();
  const prepare = contender === 'litert' ? liteRt : contender === 'ort' ? onnxRuntime : ourLibrary;
  await (await prepare(network))();
  return performance.now() - start;
}

export const measures = { race, firstResult };
