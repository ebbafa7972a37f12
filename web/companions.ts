// The files that a model names, such as its weights, fetched from beside it.
import { NotFound } from './download.ts';
import { Failure } from './message.ts';
import type { ModelFile } from './remote_file.ts';

export interface Companions {
  files: ModelFile[];
  /** Why one could not be had, unless it is simply not there: the viewer marks that by itself. */
  shortfall?: Failure;
}

/** Stays inside the model's folder, so that a model cannot send us elsewhere. */
export function addressBeside(model: URL, name: string): URL {
  const parts = name.split(/[/\\]/).filter((part) => part !== '.');
  if (parts.some((part) => part === '' || part === '..')) throw new NotFound('usage', `${name} is in another folder`);
  const path = parts.map(encodeURIComponent).join('/');
  // A blob: or data: address has no folder.
  if (!URL.canParse(path, model)) throw new NotFound('usage', `${name} is missing`);
  const address = new URL(path, model);
  // It may hold a version or a token that is meant for the whole folder.
  address.search = model.search;
  return address;
}

/** A file from a subfolder is named by its path, which tells it from its namesakes in others. */
export function withFolder<Named extends { name: string }>(file: Named, wanted: string): Named {
  const name = wanted.replace(/^\.\//, '');
  if (!name.includes('/')) return file;
  return file instanceof Blob ? (new File([file], name) as File & Named) : { ...file, name };
}

/** Without its weights a model still opens, so this never throws. */
export async function gatherCompanions(
  names: string[],
  get: (name: string) => Promise<ModelFile>,
): Promise<Companions> {
  const companions: Companions = { files: [] };
  for (const name of names) {
    try {
      companions.files.push(withFolder(await get(name), name));
    } catch (error) {
      if (!(error instanceof NotFound)) return { ...companions, shortfall: Failure.of(error) };
    }
  }
  return companions;
}
