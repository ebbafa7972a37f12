// The toolchain's programs, as scripts/setup/env.sh provides them.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

// Reference types are left out: with them, wasm-split keeps a stub in the root for every function of the table.
const FEATURES = [
  'bulk-memory',
  'exception-handling',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'relaxed-simd',
  'sign-ext',
  'simd',
].map((feature) => `--enable-${feature}`);

export function outputOf(program: string, options: string[]): string {
  return execFileSync(program, options, { encoding: 'utf8', maxBuffer: 1 << 30 });
}

export function binaryen(program: string, ...options: string[]): string {
  const path = join(process.env.EM_BINARYEN_ROOT ?? '', 'bin', program);
  return outputOf(path, [...options, ...FEATURES, '--disable-reference-types', '--no-validation', '--quiet']);
}
