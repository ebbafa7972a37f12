// The npm package: the element, the library with its types, and the command line.
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Element, root, script, web, writeElement } from '../bundle/element.ts';

// Nothing is downloaded, and Node prints the whole line on which an uncaught error was thrown.
const FOR_NODE = { platform: 'node', target: 'node20', minify: false } as const;
const EXECUTABLE = { mode: 0o755 };

async function writeLibrary(folder: string, element: Element): Promise<void> {
  const plugins = element.tablesFor(/^(engine\.js|[^-]+-.+\.wasm)$/);
  await writeFile(join(folder, 'index.js'), await script('library/browser.ts', { plugins }));
  await writeFile(join(folder, 'node.js'), await script('library/node/index.ts', FOR_NODE));
  await writeFile(join(folder, 'node-worker.js'), await script('library/node/worker.ts', FOR_NODE));
  for (const name of ['index.d.ts', 'element.d.ts']) await cp(join(web, 'library', name), join(folder, name));
}

async function writeCommand(folder: string): Promise<void> {
  const built = join(root, 'build/wasm/bin');
  await mkdir(folder);
  await writeFile(join(folder, 'tensorloupe.js'), await script('command/tensorloupe.ts', FOR_NODE), EXECUTABLE);
  const loader = (await readFile(join(built, 'tensorloupe.cjs'), 'utf8')).replace(/^#!.*\n/, '');
  await writeFile(join(folder, 'tensorloupe.cjs'), `#!/usr/bin/env node\n${loader}`, EXECUTABLE);
  await cp(join(built, 'tensorloupe.wasm'), join(folder, 'tensorloupe.wasm'));
}

/** The checkout's own manifest serves an install from git, so its paths lead into this folder. */
async function writeManifest(folder: string): Promise<void> {
  const text = (await readFile(join(root, 'package.json'), 'utf8')).replaceAll('build/npm/', '');
  const { name, version, description, license, type, types, exports, bin, engines } = JSON.parse(text);
  const manifest = { name, version, description, license, type, types, exports, bin, engines };
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

export async function writeNpmPackage(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await writeLibrary(folder, await writeElement(folder));
  await writeCommand(join(folder, 'bin'));
  await writeManifest(folder);
  await cp(join(root, 'README.md'), join(folder, 'README.md'));
}
