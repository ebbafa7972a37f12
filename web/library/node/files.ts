// Files as Node's threads pass them to one another, and read them.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { NotFound } from '../../download.ts';
import { Failure } from '../../message.ts';

export type NodeFile = { name: string; size: number } & (
  | { path: string; modified: number }
  // Shared, so that posting it copies nothing.
  | { memory: SharedArrayBuffer }
);

export async function fileOnDisk(path: string): Promise<NodeFile> {
  const facts = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new Failure('usage', `${path} cannot be read: ${error.code === 'ENOENT' ? 'it does not exist' : error.code}`);
  });
  if (!facts.isFile()) throw new Failure('usage', `${path} is not a file`);
  return { name: basename(path), size: facts.size, path, modified: facts.mtimeMs };
}

/** Letter case may differ. Only a folder's own entries are compared with a part, so a name cannot lead out of it. */
export async function findInFolder(folder: string, name: string): Promise<string | undefined> {
  let found = folder;
  for (const part of name.split('/').filter((each) => each !== '.')) {
    const entries = await readdir(found).catch((): string[] => []);
    const match = entries.includes(part) ? part : entries.find((entry) => entry.toLowerCase() === part.toLowerCase());
    if (!match) return undefined;
    found = join(found, match);
  }
  return found;
}

/** By the rules of src/api/open_path.cpp: not even a link takes a name that the model chose out of its folder. */
export async function fileBesidePath(model: string, name: string): Promise<NodeFile> {
  const path = await findInFolder(dirname(model), name);
  const real = path && (await realpath(path).catch(() => ''));
  if (!real || !(await stat(real)).isFile()) throw new NotFound('usage', `${name} is missing`);
  const liesWithModel =
    real.startsWith(join(await realpath(dirname(model)), sep)) || dirname(real) === dirname(await realpath(model));
  if (name.includes('/') && !liesWithModel) {
    throw new Failure('invalid', `${name} is a link that leads out of the model's folder; list it to have it read`);
  }
  return fileOnDisk(path);
}

export async function fileInMemory(blob: Blob, name: string): Promise<NodeFile> {
  const memory = new SharedArrayBuffer(blob.size);
  new Uint8Array(memory).set(new Uint8Array(await blob.arrayBuffer()));
  return { name, size: blob.size, memory };
}

/** Throws if the file is no longer the one that was opened. */
export function readInto(file: NodeFile, offset: number, destination: Uint8Array): void {
  if ('memory' in file) {
    destination.set(new Uint8Array(file.memory, offset, destination.length));
    return;
  }
  const descriptor = openSync(file.path, 'r');
  try {
    const { size, mtimeMs } = fstatSync(descriptor);
    if (size !== file.size || mtimeMs !== file.modified) throw new Error('it was changed');
    for (let done = 0; done < destination.length; ) {
      const count = readSync(
        descriptor,
        destination,
        done,
        Math.min(destination.length - done, 1 << 30),
        offset + done,
      );
      if (count === 0) throw new Error('it ends early');
      done += count;
    }
  } finally {
    closeSync(descriptor);
  }
}
