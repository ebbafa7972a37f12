// What the engine's functions are: who calls each, and which source file it comes from.
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listsByKey, type Pair } from './lists.ts';
import { binaryen, outputOf } from './tools.ts';

/** Every function that the module defines, with those that call it directly. */
export function callersOf(wasm: string): Map<string, string[]> {
  const graph = binaryen('wasm-opt', wasm, '--print-call-graph');
  const imports = graph.matchAll(/^ {2}"(.+)" \[style="filled", fillcolor="turquoise"\]/gm);
  const defined = graph.matchAll(/^ {2}"(.+)" \[style="filled", fillcolor="white"\]/gm);
  const callers = new Map([...defined].map(([, name]) => [name as string, [] as string[]]));
  for (const [, name] of imports) callers.delete(name as string);
  for (const [, caller, callee] of graph.matchAll(/^ {2}"(.+)" -> "(.+)";/gm)) {
    callers.get(callee as string)?.push(caller as string);
  }
  return callers;
}

/** The functions whose address is taken. One that stands for several of the same code is there once for each. */
export function tableOf(wasm: string): string[] {
  const entries = binaryen('wasm-opt', wasm, '--print').match(/^ \(elem .*?\) (.*)\)$/m)?.[1] ?? '';
  return entries.split(' ').map((entry) => entry.slice(1));
}

/** The objects that define each symbol, by paths such as `src/api/open`, or `src/formats/tosa/lower` for a folder. */
export function definingObjects(build: string): Map<string, string[]> {
  const objects = readdirSync(build, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(src|CMakeFiles\/(flatbuffers|zlib)\.dir)\/.*\.o$/.test(path))
    .map((path) => join(build, path));
  const listing = outputOf('llvm-nm', ['--print-file-name', '--defined-only', ...objects]);
  const pathOf = (object: string) => relative(build, object).replace(/CMakeFiles\/[^/]+\/(Unity\/unity_)?/, '');
  const symbols = [...listing.matchAll(/^(.+)(?:\.c|\.cpp|_cxx\.cxx)\.o: \S+ [TtWw] (.+)$/gm)];
  const pairs = symbols.map(([, object, name]): Pair => [name as string, pathOf(object as string)]);
  return listsByKey(pairs.filter(([, path]) => !/^src\/(cli|viewer|bindings\/viewer)\//.test(path)));
}
