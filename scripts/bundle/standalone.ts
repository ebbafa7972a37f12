// The element as one script that needs no other file: for notebooks, and for the pages that `render` writes.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { assets, assetTables, root, script, web } from './element.ts';
import { notices } from './notices.ts';

// A worker's script is read by the browser itself, which would not unpack it.
function dataUrlOf(name: string, content: string | Uint8Array): string {
  if (name.endsWith('.js')) return `data:text/javascript;base64,${Buffer.from(content).toString('base64')}`;
  return `data:application/gzip;base64,${gzipSync(content).toString('base64')}`;
}

/** A build of the command line embeds the report, and need not link again if it is the same. */
async function writeIfChanged(path: string, content: string): Promise<void> {
  if (content !== (await readFile(path, 'utf8').catch(() => ''))) await writeFile(path, content);
}

export async function writeStandalone(folder: string): Promise<void> {
  const urls = [...(await assets(['baseline']))].map(([name, content]): [string, string] => [
    name,
    `new URL("${dataUrlOf(name, content)}")`,
  ]);
  const licences = `${await notices(root)}\n${await readFile(join(root, 'LICENSE'), 'utf8')}`;
  const options = { plugins: assetTables(urls), footer: { js: licences.replace(/^/gm, '// ') } };
  await mkdir(folder, { recursive: true });
  await writeIfChanged(join(folder, 'standalone.js'), await script('element.ts', options));

  const code = await script('report.ts', options);
  if (/<\/script|<!--/i.test(code)) throw new Error('the script of the report would end its own element');
  const styles = await readFile(join(web, 'page.css'), 'utf8');
  await writeIfChanged(
    join(folder, 'report.html'),
    `<style>\n${styles}</style>\n<script type="module">\n${code}</script>\n`,
  );
}
