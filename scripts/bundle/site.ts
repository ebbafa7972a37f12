// The hosted page: the element, and what makes a page of it that can be installed and used offline.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { addElement, generated, lazySession, script, web } from './element.ts';
import { Folder } from './folder.ts';

export async function writeSite(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true });
  const site = new Folder(path, { hashes: true });
  const source = (name: string) => readFile(join(web, name), 'utf8');
  const { paths } = await addElement(site);
  const session = lazySession(site.fromAssets(paths.get('session.js') as string));
  paths.set('page.js', await site.addAsset('page.js', await script('page.ts', { plugins: [session] })));
  paths.set('page.css', await site.addAsset('page.css', await source('page.css')));
  for (const name of ['icon.svg', 'manifest.json']) await site.add(name, await source(name));
  const withHashes = (_: string, attribute: string, name: string) => `${attribute}="${paths.get(name) ?? name}"`;
  await site.add('index.html', (await source('index.html')).replace(/(src|href)="([^"]+)"/g, withHashes));

  // Some hosts serve neither, and one missing file would keep the whole site from being stored.
  const plain = site.plain.filter((path) => path !== 'LICENSE' && !path.endsWith('.md'));
  const release = JSON.stringify({ version: site.version, hashed: site.hashed, plain });
  const plugins = [generated('asset:release', release)];
  await site.add('service-worker.js', await script('workers/offline.ts', { format: 'iife', plugins }));
}
