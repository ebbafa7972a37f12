// Tensors as JavaScript holds them.
import type { Message } from './message.ts';

export interface Tensor {
  dtype: string;
  shape: number[];
  data: ArrayLike<number> | ArrayLike<bigint> | string[];
}

export const ARRAYS: Record<string, new (buffer: ArrayBuffer) => Tensor['data']> = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

/** By name. Their types must already be widened to those that have an array. */
export function tensorsOf(message: Message): Record<string, Tensor> {
  type Header = Omit<Tensor, 'data'> & { name: string; buffer: number; strings?: string[] };
  const entries = ((message.tensors ?? []) as Header[]).map(({ name, dtype, shape, buffer, strings }) => {
    const data = strings ?? new (ARRAYS[dtype] ?? Uint8Array)(message.buffers?.[buffer] as ArrayBuffer);
    return [name, { dtype, shape, data }];
  });
  return Object.fromEntries(entries);
}
