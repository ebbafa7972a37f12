// Takes the chunks out of the module one by one: when wasm-split takes several at once, it leaves no placeholders.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { binaryen } from './tools.ts';

/**
 * What wasm-split will call each function of a module that has no names: its position among those that are not imported.
 * With names kept, it would export each function under its whole name.
 */
function numbersIn(symbolMap: string, imports: number): Map<string, string> {
  const lines = readFileSync(symbolMap, 'utf8').matchAll(/^(\d+):(.+)$/gm);
  return new Map([...lines].map(([, index, name]) => [name as string, String(Number(index) - imports)]));
}

/** Leaves NAME.wasm for each chunk, and engine.wasm. That imports a placeholder for each function that it lost. */
export function split(wasm: string, chunks: Map<string, string[]>, folder: string): void {
  const scratch = join(folder, 'scratch');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(scratch, { recursive: true });
  const [root, list] = [join(scratch, 'root.wasm'), join(scratch, 'functions.txt')];
  let rest = [...chunks];
  let input = wasm;
  while (rest.length > 0) {
    const [[chunk, functions], ...later] = rest as [[string, string[]], ...typeof rest];
    const output = join(scratch, `${chunk}.wasm`);
    writeFileSync(list, functions.join('\n'));
    const names = ['--import-namespace', 'root', '--placeholder-namespace', chunk, '--symbolmap'];
    binaryen('wasm-split', input, '--split-funcs', `@${list}`, '-o1', root, '-o2', output, ...names);
    renameSync(output, join(folder, `${chunk}.wasm`));
    const imported = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(root)));
    const numbers = numbersIn(`${root}.symbols`, imported.filter(({ kind }) => kind === 'function').length);
    rest = later.map(([name, members]) => [name, members.flatMap((member) => numbers.get(member) ?? [])]);
    input = root;
  }
  renameSync(root, join(folder, 'engine.wasm'));
  rmSync(scratch, { recursive: true });
}
