// The files of the element, which the site and the packages both hold.
import { readdir, readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { FONT_FILES } from '../../web/font_files.ts';
import { chunkFile, SIMD_BUILDS } from '../../web/simd.ts';
import { FORMATS } from '../chunks/formats.ts';
import { catalogChunks } from './catalogs.ts';
import { Folder } from './folder.ts';
import { fontSubset } from './fonts.ts';
import { notices } from './notices.ts';

export const root = join(import.meta.dirname, '../..');
export const web = join(root, 'web');
export const modules = join(root, 'build/wasm/modules');
const WORKERS = ['engine', 'search'];
// Vite turns a smaller file into a data: address, which a strict policy forbids.
const SMALLEST_KEPT_FILE = 4096;

const OPTIONS = {
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  loader: { '.css': 'text' },
  alias: { 'wasm:viewer': join(modules, 'viewer.mjs'), 'wasm:engine': join(modules, 'baseline/engine.mjs') },
} satisfies BuildOptions;

/** The entry and all that it imports, as one script. */
export async function script(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({ ...OPTIONS, ...options, entryPoints: [join(web, entry)], write: false });
  return outputFiles[0]?.text ?? '';
}

/** Supplies a module that web/ambient.d.ts declares. */
export function generated(name: string, value: string): Plugin {
  return {
    name,
    setup(build) {
      build.onResolve({ filter: RegExp(`^${name}$`) }, () => ({ path: name, namespace: name }));
      build.onLoad({ filter: /./, namespace: name }, () => ({ contents: `export default ${value};` }));
    },
  };
}

/** `urls` holds, by name, the source of an expression that gives each asset's URL. */
export function assetTables(urls: [string, string][]): Plugin[] {
  return [
    generated('asset:table', `{${urls.map(([name, url]) => `${JSON.stringify(name)}: ${url}`)}}`),
    generated('asset:formats', JSON.stringify(FORMATS)),
  ];
}

/** Leaves the session out of a script, to be imported from that path when it is needed. */
export function lazySession(path: string): Plugin {
  return {
    name: 'lazy session',
    setup: (build) => build.onResolve({ filter: /^\.\/session\.ts$/ }, () => ({ path, external: true })),
  };
}

async function engineChunks(simd: string): Promise<[string, Uint8Array][]> {
  const loaderOf = (build: string) => readFile(join(modules, build, 'engine.mjs'), 'utf8');
  if ((await loaderOf(simd)) !== (await loaderOf('baseline'))) throw new Error('the builds cannot share one loader');
  const folder = join(modules, simd, 'chunks');
  return Promise.all(
    (await readdir(folder)).map(async (name) => [
      chunkFile(parse(name).name, simd),
      await readFile(join(folder, name)),
    ]),
  );
}

/** What the session fetches, by name. */
export async function assets(builds: readonly string[] = SIMD_BUILDS): Promise<Map<string, string | Uint8Array>> {
  const files = new Map<string, string | Uint8Array>();
  // Emscripten's loader wants an address to find its wasm by, which it is handed instead.
  const classic = { format: 'iife', define: { 'import.meta.url': '"about:blank"' } } satisfies BuildOptions;
  for (const name of WORKERS) files.set(`${name}.js`, await script(`workers/${name}.ts`, classic));
  files.set('viewer.wasm', await readFile(join(modules, 'viewer.wasm')));
  const chunks = [...catalogChunks(root), ...(await Promise.all(builds.map(engineChunks))).flat()];
  for (const [name, content] of chunks) files.set(name, content);
  for (const name of FONT_FILES) files.set(`fonts/${name}`, await fontSubset(name));
  for (const name of (await readdir(join(web, 'samples'))).sort()) {
    files.set(`samples/${name}`, await readFile(join(web, 'samples', name)));
  }
  return files;
}

export interface Element {
  /** The path in the folder of each file, by name. */
  paths: Map<string, string>;
  /** Gives the tables by which a script in the folder's assets finds the files whose names match. */
  tablesFor(names: RegExp): Plugin[];
}

/** Writes element.js and what it loads. */
export async function addElement(folder: Folder, { isBundled } = { isBundled: false }): Promise<Element> {
  const paths = new Map<string, string>();
  const urls: [string, string][] = [];
  for (const [name, content] of await assets()) {
    // People link to the samples.
    const path = await (name.startsWith('samples/') ? folder.add(name, content) : folder.addAsset(name, content));
    const query = isBundled && /\.(js|wasm)$/.test(name) && content.length < SMALLEST_KEPT_FILE ? '?no-inline' : '';
    paths.set(name, path);
    // Other bundlers copy a file whose address is spelled so.
    urls.push([name, `new URL(${JSON.stringify(folder.fromAssets(path) + query)}, import.meta.url)`]);
  }
  const tablesFor = (names: RegExp) => assetTables(urls.filter(([name]) => names.test(name)));
  const session = await folder.addAsset('session.js', await script('session.ts', { plugins: tablesFor(/./) }));
  await folder.add('element.js', await script('element.ts', { plugins: [lazySession(`./${session}`)] }));
  await folder.add('LICENSE', await readFile(join(root, 'LICENSE')));
  await folder.add('NOTICES.txt', await notices(root));
  return { paths: paths.set('session.js', session), tablesFor };
}

/** For a package, whose version tells releases apart: every file has its plain name. */
export function writeElement(path: string): Promise<Element> {
  return addElement(new Folder(path, { hashes: false }), { isBundled: true });
}
