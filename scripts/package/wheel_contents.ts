// The viewer as the Python package holds it: as files for a site, and as one script for a notebook.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root, script, writeElement } from '../bundle/element.ts';

export async function writeWheelContents(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await writeElement(join(folder, 'element'));
  const alias = { 'standalone:element': join(root, 'build/standalone/standalone.js') };
  await writeFile(join(folder, 'widget.js'), await script('python/widget.ts', { alias }));
}
