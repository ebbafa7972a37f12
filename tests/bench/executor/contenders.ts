// In the page: each runtime behind one function that takes the input in and brings the output back.
export type Run = () => Promise<Float32Array>;

export interface Network {
  name: string;
  /** With the channels last. */
  shape: number[];
}

interface BenchModule {
  FS: { writeFile(path: string, bytes: Uint8Array): void; unlink(path: string): void };
  HEAPF32: Float32Array;
  ccall(name: string, result: string, types: string[], values: unknown[]): unknown;
  _run_subject(subject: number): number;
  _output_size(subject: number): number;
  _run_peak(): number;
}

const bytesOf = async (file: string) => (await fetch(`/build/bench/networks/${file}`)).arrayBuffer();
export const floatsOf = async (file: string) => new Float32Array(await bytesOf(file));

export async function ourModule(simd: string): Promise<BenchModule> {
  return (await import(`${location.origin}/build/wasm/bench/bench_${simd}.mjs`)).default();
}

export async function ours(
  module: BenchModule,
  { name }: Network,
  ending: string,
): Promise<{ run: Run; profile: () => string }> {
  const model = `${name}.${ending}`;
  const input = `${name}.${/onnx$|xml$/.test(ending) ? 'first' : 'last'}`;
  for (const file of new Set([model, input, model.replace(/xml$/, 'bin')])) {
    module.FS.writeFile(file, new Uint8Array(await bytesOf(file)));
  }
  const subject = module.ccall('open_subject', 'number', ['string', 'string'], [model, input]) as number;
  return {
    async run() {
      const first = module._run_subject(subject) >>> 2;
      return module.HEAPF32.slice(first, first + module._output_size(subject));
    },
    profile: () => module.ccall('profile_subject', 'string', ['number', 'number'], [subject, 15]) as string,
  };
}

/** The npm package, with its workers. */
export async function ourLibrary({ name, shape }: Network): Promise<Run> {
  const { open } = await import(`${location.origin}/build/npm/index.js`);
  const [model, data] = await Promise.all([open(`/build/bench/networks/${name}.tflite`), floatsOf(`${name}.last`)]);
  const { inputs, outputs } = model.graphs[0];
  return async () => (await model.run({ [inputs[0].name]: { dtype: 'float32', shape, data } }))[outputs[0].name].data;
}

export async function liteRt({ name, shape }: Network): Promise<Run> {
  const library: typeof import('@litertjs/core') = await import(`${location.origin}/build/bench/litert.js`);
  await library.loadLiteRt('/node_modules/@litertjs/core/wasm/');
  const model = await library.loadAndCompile(`/build/bench/networks/${name}.tflite`, { accelerator: 'wasm' });
  const data = await floatsOf(`${name}.last`);
  return async () => {
    const input = new library.Tensor(data, shape);
    const outputs = await model.run([input]);
    const result = (await outputs[0]?.data()) as Float32Array;
    for (const tensor of [input, ...outputs]) tensor.delete();
    return result;
  };
}

export async function onnxRuntime({ name, shape }: Network): Promise<Run> {
  const library = await import(`${location.origin}/node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs`);
  library.env.wasm.numThreads = 1;
  const session = await library.InferenceSession.create(`/build/bench/networks/${name}.onnx`);
  const data = await floatsOf(`${name}.first`);
  const sizes = shape.length === 4 ? [shape[0], shape[3], shape[1], shape[2]] : shape;
  return async () => (await session.run({ input: new library.Tensor(data, sizes) }))[session.outputNames[0]].data;
}
