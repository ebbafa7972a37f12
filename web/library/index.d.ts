// The types of the npm package's main entry. The implementation is held to them.

/** A URL, a `File` or `Blob`, or bytes. In Node, a string that is no URL is a path. */
export type Source = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export interface Options {
  /** Ends the work, even in the middle of an operator. The promise then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Decodes a model. Its weights are found beside a URL or path; a list gives them outright, after the model. */
export function open(source: Source | readonly Source[], options?: Options): Promise<Model>;

export type ErrorKind = 'invalid' | 'unsupported' | 'over-limit' | 'unpredictable' | 'usage' | 'network';

/** Its message names the file, the node and the cause. */
export class TensorloupeError extends Error {
  constructor(kind: ErrorKind, message: string);
  readonly kind: ErrorKind;
}

export interface Model extends Description {
  /** Takes every input of the entry graph, and gives its outputs, by name. Calls take their turns. */
  run(inputs: Readonly<Record<string, InputTensor>>, options?: Options): Promise<Record<string, Tensor>>;
  /** The elements of a constant as they are stored, so not dequantised. */
  constant(name: string, options?: Options): Promise<Tensor>;
  /** A stateful model keeps its state from run to run until this. */
  reset(): void;
  /** Ends the model's workers, and with them any call that is under way. */
  close(): void;
}

/** Complex numbers are pairs. A type with no array of its own, such as int4 or float16, travels as a wider one. */
export interface Elements {
  bool: Uint8Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  float32: Float32Array;
  float64: Float64Array;
  complex64: Float32Array;
  complex128: Float64Array;
  string: string[];
}

/** Dense and row-major. */
export type Tensor = {
  [Type in keyof Elements]: { dtype: Type; shape: number[]; data: Elements[Type] };
}[keyof Elements];

export interface InputTensor {
  dtype: string;
  shape: readonly number[];
  /** The typed array of `dtype`, or a plain array. */
  data: ArrayLike<number> | ArrayLike<bigint> | readonly boolean[] | readonly string[];
}

/** NaN, the infinities and integers beyond 2^53 are strings. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What `tensorloupe inspect --json` prints. */
export interface Description {
  format: string;
  version: string;
  name: string;
  metadata: Record<string, Json>;
  /** The model's own file, then those of its weights. */
  files: { name: string; missing: boolean }[];
  /** The entry graph comes first. */
  graphs: Graph[];
  cost?: Cost;
  groups?: { name: string; parent: number | null; device?: string; annotations?: Record<string, Json> }[];
  /** In an op-info file. */
  operators?: Record<string, Json>[];
  diagnostics: Diagnostic[];
}

export interface Graph {
  name: string;
  inputs: Value[];
  outputs: Value[];
  nodes: Node[];
  /** All of its tensors. */
  values: Value[];
  annotations?: Record<string, Json>;
}

export interface Node {
  /** Unique in the model, and the same from run to run. */
  id: string;
  name: string;
  type: string;
  version?: string;
  /** Names of values; null for an operand that is left out. */
  inputs: (string | null)[];
  outputs: (string | null)[];
  attributes: Record<string, Json>;
  cost: Cost;
  annotations?: Record<string, Json>;
  /** Indices into `graphs`. */
  subgraphs?: number[];
  /** An index into `groups`. */
  group?: number;
}

export interface Value {
  name: string;
  dtype: string;
  /** Null for an unknown rank or dimension. */
  shape: (number | null)[] | null;
  aliases?: string[];
  layout?: string;
  constant?: true;
  state?: true;
  /** real = (stored − zero_point) × scale + offset */
  quantization?: { scale: number[]; zero_point: number[]; offset?: number[]; axis: number | null };
  annotations?: Record<string, Json>;
}

/** A figure is null where an unknown shape or operator leaves it open. */
export interface Cost {
  parameters: number | null;
  weight_bytes: number | null;
  multiply_accumulates: number | null;
  peak_activation_bytes: number | null;
}

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  /** A node's id. */
  node: string | null;
  message: string;
}
