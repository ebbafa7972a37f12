// From a caller's tensors to those of a message.
import { Failure } from '../message.ts';
import { ARRAYS } from '../tensors.ts';
import type { InputTensor } from './index.d.ts';

type Numbers = Float64Array<ArrayBuffer>;

interface Header {
  name: string;
  dtype: string;
  shape: readonly number[];
  buffer: number;
  strings?: string[];
}

/** The type whose array holds this one's values. The executor narrows them again. */
function arrayTypeOf(dtype: string): string | undefined {
  if (Object.hasOwn(ARRAYS, dtype)) return dtype;
  if (dtype === 'int2' || dtype === 'int4') return 'int8';
  if (dtype === 'int48') return 'int64';
  if (/^uint[1-6]$/.test(dtype)) return 'uint8';
  return /^(b?float16|float[468]_e\w+|nf4|mxint8)$/.test(dtype) ? 'float32' : undefined;
}

/** Always a copy, so that the caller keeps the array and may change it at once. */
function bufferOf(arrayType: string, data: InputTensor['data'], refuse: (cause: string) => never): ArrayBuffer {
  const Elements = ARRAYS[arrayType] as unknown as Float64ArrayConstructor;
  if (ArrayBuffer.isView(data)) {
    const given = (data as Numbers)[Symbol.toStringTag].replace('Clamped', '');
    if (given !== Elements.name) refuse(`${arrayType} needs a ${Elements.name} or a plain array, not a ${given}`);
    return new Elements(data as Numbers).buffer;
  }
  const isWhole = !/^(float|complex)/.test(arrayType);
  const hasBigInts = isWhole && arrayType.endsWith('64');
  const values = Array.from(data as ArrayLike<unknown>, (value) => {
    const isNumber = ['number', 'bigint', 'boolean'].includes(typeof value);
    if (!isNumber || (isWhole && !Number.isInteger(Number(value)))) refuse(`${String(value)} is no ${arrayType}`);
    return hasBigInts ? BigInt(value as number) : Number(value);
  });
  const elements = Elements.from(values as number[]);
  const misfit = isWhole ? values.find((value, index) => value !== elements[index]) : undefined;
  if (misfit !== undefined) refuse(`${misfit} is no ${arrayType}`);
  return elements.buffer;
}

export function inputFields(inputs: Readonly<Record<string, InputTensor>>) {
  const buffers: ArrayBuffer[] = [];
  const tensors = Object.entries(inputs ?? {}).map(([name, tensor]): Header => {
    const refuse = (cause: string): never => {
      throw new Failure('usage', `input ${name}: ${cause}`);
    };
    if (!Array.isArray(tensor?.shape) || typeof tensor.data !== 'object') refuse('a tensor has dtype, shape and data');
    const { dtype, shape, data } = tensor;
    if (!shape.every((dim) => Number.isSafeInteger(dim) && dim >= 0)) refuse(`[${shape.map(String)}] is no shape`);
    const count = shape.reduce((product, dim) => product * dim, /^complex/.test(dtype) ? 2 : 1);
    if (data?.length !== count) refuse(`[${shape}] needs ${count} values, but data has ${data?.length}`);
    const header = { name, dtype, shape: [...shape], buffer: buffers.length };
    if (dtype === 'string') return { ...header, strings: Array.from(data as string[], String) };
    const arrayType = arrayTypeOf(dtype) ?? refuse(`${dtype} is no element type`);
    buffers.push(bufferOf(arrayType, data, refuse));
    return { ...header, dtype: arrayType };
  });
  return { tensors, buffers };
}
