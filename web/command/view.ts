// `tensorloupe view`: serves the element and one model on loopback, and opens them in the browser.
import { spawn } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type * as Library from '../library/index.d.ts';
import { findInFolder } from '../library/node/files.ts';
import { type Content, serveContents } from './server.ts';

const PACKAGE = new URL('..', import.meta.url);
const USAGE = `Open a model in the browser

tensorloupe view FILE [WEIGHTS] [--port N]

  WEIGHTS   Where they do not lie beside the model
  --port N  On 127.0.0.1; any free one if left out`;
const EXIT_STATUSES: Partial<Record<Library.ErrorKind, number>> = { invalid: 3, unsupported: 4, 'over-limit': 5 };
const WRONG_CALL = 2;
const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

const PAGE_STYLE = 'html,body{height:100%;margin:0}tensor-loupe{width:100%;height:100%;border:0;border-radius:0}';

function pageOf(paths: string[]): string {
  const [src, weights] = paths.map((path) => `model/${encodeURIComponent(basename(path))}`);
  const title = basename(paths[0] ?? '').replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title} · Tensorloupe</title>
<link rel="icon" href="data:,"><style>${PAGE_STYLE}</style><script type="module" src="element.js"></script>
<tensor-loupe controls loading="eager" src="${src}"${weights ? ` weights="${weights}"` : ''}></tensor-loupe>`;
}

async function contentsOf(paths: string[]): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  const folder = fileURLToPath(PACKAGE);
  for (const entry of await readdir(folder, { recursive: true })) {
    contents.set(`/${entry.replaceAll(sep, '/')}`, { path: join(folder, entry) });
  }
  // Opening it here refuses a bad file in the terminal, and tells which others belong to it.
  const { open }: typeof Library = await import(new URL('node.js', PACKAGE).href);
  const model = await open(paths);
  const home = dirname(paths[0] ?? '');
  const beside: string[] = [];
  const isArchive = !paths.some((path) => basename(path) === model.files[0]?.name);
  for (const { name, missing } of isArchive ? [] : model.files.slice(1)) {
    const path = !missing && (await findInFolder(home, name));
    if (!path) continue;
    contents.set(`/model/${name}`, { path });
    if (relative(home, path) === basename(path)) beside.push(path);
  }
  // Named outright, weights are found whatever their letter case.
  const named = paths.length === 1 && model.files.length === 2 ? [...paths, ...beside] : paths;
  for (const path of named) contents.set(`/model/${basename(path)}`, { path });
  return contents.set('/', { html: pageOf(named) });
}

function showInBrowser(url: string): void {
  const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
  // The address is printed, so a machine with no browser loses nothing.
  opener.on('error', () => {}).unref();
}

export async function view(words: string[]): Promise<void> {
  try {
    const options = { port: { type: 'string', default: '0' }, help: { type: 'boolean', short: 'h' } } as const;
    const { values, positionals } = parseArgs({ args: words, options, allowPositionals: true });
    if (values.help) return console.log(USAGE);
    if (positionals.length < 1 || positionals.length > 2)
      throw new Error(`give a model, and at most one file of weights\n\n${USAGE}`);
    const url = await serveContents(await contentsOf(positionals.map((path) => resolve(path))), Number(values.port));
    console.log(url);
    console.error('Press Ctrl+C to stop.');
    if (process.stdout.isTTY) showInBrowser(url);
  } catch (error) {
    const { kind, message } = error as Library.TensorloupeError;
    // A message may quote the model, which must not steer the terminal.
    console.error(`${kind in EXIT_STATUSES ? kind : 'error'}: ${message.replace(/[^\P{Cc}\n]/gu, '\uFFFD')}`);
    process.exitCode = EXIT_STATUSES[kind] ?? WRONG_CALL;
  }
}
