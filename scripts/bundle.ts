// Makes build/site and build/npm from web/ and the wasm build. Run by scripts/build, with the toolchain's variables set.
import { chmod, cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { FONT_FILES } from '../web/assets.ts';
import { notices, toolchain } from './bundle/notices.ts';

const root = join(import.meta.dirname, '..');
const web = join(root, 'web');
const modules = join(root, 'build/wasm/modules');
const site = join(root, 'build/site');
const npm = join(root, 'build/npm');
const MODULES = ['viewer', 'decoder', 'executor'];

async function bundle(outdir: string, entries: string[]): Promise<void> {
  await build({
    entryPoints: entries.map((entry) => join(web, entry)),
    entryNames: '[name]',
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.css': 'text' },
    alias: Object.fromEntries(MODULES.map((name) => [`wasm:${name}`, join(modules, `${name}.mjs`)])),
  });
}

async function writeElement(folder: string): Promise<void> {
  await bundle(folder, ['element.ts', 'workers/decoder.ts', 'workers/executor.ts', 'workers/search.ts']);
  for (const name of MODULES) await cp(join(modules, `${name}.wasm`), join(folder, `${name}.wasm`));
  for (const name of FONT_FILES) await cp(join(toolchain, 'fonts', name), join(folder, 'fonts', name));
  await cp(join(web, 'samples'), join(folder, 'samples'), { recursive: true });
  await cp(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  await writeFile(join(folder, 'NOTICES.txt'), await notices(root));
}

async function writeSite(): Promise<void> {
  await writeElement(site);
  await bundle(site, ['page.ts']);
  for (const name of ['index.html', 'page.css', 'icon.svg']) await cp(join(web, name), join(site, name));
}

async function writePackage(): Promise<void> {
  await writeElement(npm);
  const command = 'bin/tensorloupe.cjs';
  await mkdir(join(npm, 'bin'));
  const script = await readFile(join(root, 'build/wasm', command), 'utf8');
  await writeFile(join(npm, command), `#!/usr/bin/env node\n${script.replace(/^#!.*\n/, '')}`);
  await chmod(join(npm, command), 0o755);
  await cp(join(root, 'build/wasm/bin/tensorloupe.wasm'), join(npm, 'bin/tensorloupe.wasm'));
  await cp(join(root, 'README.md'), join(npm, 'README.md'));

  const { name, version, description, license } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const manifest = {
    name,
    version,
    description,
    license,
    type: 'module',
    exports: { './element.js': './element.js' },
    bin: { tensorloupe: command },
    engines: { node: '>=20' },
  };
  await writeFile(join(npm, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

await rm(site, { recursive: true, force: true });
await writeSite();
// `--site` leaves out the package, which needs the command line to be built.
if (!process.argv.includes('--site')) {
  await rm(npm, { recursive: true, force: true });
  await writePackage();
}
