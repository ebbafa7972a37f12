// Compiles only if the package's types are exact: each marked line must be an error.
import { open } from 'tensorloupe';
import 'tensorloupe/element.js';

const model = await open(['a.xml', new Uint8Array()]);
const { y } = await model.run({ x: { dtype: 'float32', shape: [1], data: [1] } });
export const longs: BigInt64Array | undefined = y?.dtype === 'int64' ? y.data : undefined;
// @ts-expect-error
await open(7);
// @ts-expect-error
await model.run({ x: new Float32Array() });

const element = document.createElement('tensor-loupe');
element.open([new File([], 'a.tosa')]);
element.addEventListener('tl-select', ({ detail }) => detail.id?.length);
// @ts-expect-error
element.addEventListener('tl-select', ({ detail }) => detail.outputs);
