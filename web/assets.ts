// The files that lie beside our script. Each is fetched once, however many elements a page has.
import { download } from './download.ts';
import { Failure } from './message.ts';

export const FONT_FILES = ['IBMPlexSans-Regular.ttf', 'IBMPlexSans-SemiBold.ttf', 'SourceCodePro-Regular.ttf'];

const loads = new Map<string, Promise<unknown>>();

function once<Result>(name: string, load: () => Promise<Result>): Promise<Result> {
  const result = (loads.get(name) as Promise<Result> | undefined) ?? load();
  loads.set(name, result);
  result.catch(() => loads.delete(name));
  return result;
}

export function assetUrl(name: string): URL {
  return new URL(name, import.meta.url);
}

export function compiledModule(name: string): Promise<WebAssembly.Module> {
  return once(name, () =>
    WebAssembly.compileStreaming(fetch(assetUrl(`${name}.wasm`))).catch((error: Error) => {
      throw new Failure('network', `${name}.wasm could not be loaded: ${error.message}`);
    }),
  );
}

/** Also gives the regular face to the page, for the text fields. */
export function fontFiles(): Promise<ArrayBuffer[]> {
  return once('fonts', () =>
    Promise.all(
      FONT_FILES.map(async (name, index) => {
        const bytes = await (await download(assetUrl(`fonts/${name}`))).arrayBuffer();
        if (index === 0) document.fonts.add(new FontFace('Tensorloupe Sans', bytes));
        return bytes;
      }),
    ),
  );
}
