// The element's own files. Each is fetched once, however many elements a page has.
import table from 'asset:table';
import { fileOf, request } from './download.ts';
import { FONT_FILES } from './font_files.ts';
import { Failure } from './message.ts';

/** Our sans-serif, as the page knows it once `fontFiles` has given it. */
export const FONT_FAMILY = 'Tensorloupe Sans';
const FONT_WEIGHTS = ['400', '600'];
const WASM = 'application/wasm';

const loads = new Map<string, Promise<unknown>>();

function once<Result>(name: string, load: () => Promise<Result>): Promise<Result> {
  const result = (loads.get(name) as Promise<Result> | undefined) ?? load();
  loads.set(name, result);
  result.catch(() => loads.delete(name));
  return result;
}

/** On the site the address has a hash in it, and in a self-contained script it holds the file itself. */
export function assetUrl(name: string): URL {
  const url = table[name];
  if (!url) throw new Failure('usage', `${name} is not one of the viewer's files`);
  return url;
}

export function isPacked(url: URL): boolean {
  return url.href.startsWith('data:application/gzip');
}

async function fetchAsset(name: string): Promise<Response> {
  const url = assetUrl(name);
  const response = await request(url, {}, name);
  return isPacked(url) ? new Response(response.body?.pipeThrough(new DecompressionStream('gzip'))) : response;
}

export async function assetFile(name: string): Promise<File> {
  return fileOf(await fetchAsset(name), name.slice(name.lastIndexOf('/') + 1));
}

export function compiledModule(name: string): Promise<WebAssembly.Module> {
  return once(name, async () => {
    const response = await fetchAsset(name);
    // Many hosts do not know the type. Browsers keep the compiled code only of a response that is passed on as it is.
    const isTyped = response.headers.get('content-type') === WASM;
    const typed = isTyped ? response : new Response(response.body, { headers: { 'content-type': WASM } });
    return WebAssembly.compileStreaming(typed).catch((error: Error) => {
      throw new Failure('network', `${name} could not be loaded: ${error.message}`);
    });
  });
}

/** Also gives the sans-serif to the page, for the text fields and for PNGs. */
export function fontFiles(): Promise<ArrayBuffer[]> {
  return once('fonts', () =>
    Promise.all(
      FONT_FILES.map(async (name, index) => {
        const bytes = await (await assetFile(`fonts/${name}`)).arrayBuffer();
        const weight = FONT_WEIGHTS[index];
        if (weight) document.fonts.add(new FontFace(FONT_FAMILY, bytes, { weight }));
        return bytes;
      }),
    ),
  );
}
