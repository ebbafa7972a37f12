// Gathers a model's files, and has the decoder describe them.
import { withFolder } from '../companions.ts';
import { NotFound } from '../download.ts';
import { Failure, firstBuffer } from '../message.ts';
import { publicError } from './error.ts';
import type * as Api from './index.d.ts';
import { modelOf } from './model.ts';
import { ModelWorker } from './model_worker.ts';
import type { Platform, PlatformFile } from './platform.ts';

/** A source is an address or some content, which has a name only if it is a File. */
function normalized(platform: Platform, source: Api.Source): URL | Blob {
  if (typeof source === 'string') return platform.urlOf(source);
  if (source instanceof URL || source instanceof Blob) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return new Blob([source as BufferSource]);
  throw new Failure('usage', `a model comes from a URL, a path, a File or bytes, not from ${String(source)}`);
}

function hasName(source: URL | Blob | undefined): boolean {
  return source instanceof URL || source instanceof File;
}

async function openWith(platform: Platform, decoder: ModelWorker, sources: (URL | Blob)[], signal?: AbortSignal) {
  decoder.expect(sources.map((source) => (source instanceof URL ? source.pathname : ((source as File).name ?? ''))));
  const files: PlatformFile[] = await Promise.all(
    sources.map((source, position) => {
      if (source instanceof URL) return platform.fileAt(source, signal);
      return platform.fileOf(
        source,
        source instanceof File ? source.name : position ? `file ${position + 1}` : 'model',
      );
    }),
  );
  let reply = await decoder.ask({ type: 'describe', asksForMissing: true }, [...files], signal);
  if (reply.missing) {
    const missing = reply.missing as string[];
    const nameless = ((reply.unused ?? []) as number[]).filter((position) => !hasName(sources[position]));
    const [position] = nameless;
    if (position !== undefined && nameless.length === 1 && missing.length === 1) {
      files[position] = await platform.fileOf(sources[position] as Blob, missing.pop()?.replace(/.*\//, '') as string);
    }
    const address = sources.find((source) => source instanceof URL);
    for (const name of address ? missing : []) {
      try {
        files.push(withFolder(await platform.fileBeside(address as URL, name, signal), name));
      } catch (error) {
        // Without its weights a model still opens, and says so in a diagnostic.
        const isOutOfReach = error instanceof NotFound || (error instanceof Failure && error.kind === 'network');
        if (!isOutOfReach || signal?.aborted) throw error;
      }
    }
    reply = await decoder.ask({ type: 'describe' }, files, signal);
  }
  decoder.turnIntoExecutor();
  return modelOf(platform, files, JSON.parse(new TextDecoder().decode(firstBuffer(reply))), decoder);
}

export function openerFor(platform: Platform): typeof Api.open {
  return async (source, { signal } = {}) => {
    const decoder = new ModelWorker(platform, 'decoder');
    try {
      const sources = [source].flat().map((each) => normalized(platform, each));
      return await openWith(platform, decoder, sources, signal);
    } catch (error) {
      decoder.end();
      throw publicError(error, signal);
    }
  };
}
