// A small network for a waiting decoder to practise on. Browsers compile each wasm function when it is first called,
// and optimise it once it is hot; so the user's file meets code that is ready, and a catalog that is parsed.

const BLOCKS = 150;
const DIMS = '<dim>1</dim><dim>8</dim><dim>16</dim><dim>16</dim>';

export function rehearsalModel(): File {
  const layers: string[] = [];
  const edges: string[] = [];
  const add = (type: string, data: string, ...inputs: number[]): number => {
    const id = layers.length;
    const port = (index: number) => `<port id="${index}" precision="FP32">${DIMS}</port>`;
    layers.push(
      `<layer id="${id}" name="block/${id}" type="${type}" version="opset1"><data ${data}/>` +
        `<input>${inputs.map((_, index) => port(index + 1)).join('')}</input><output>${port(0)}</output></layer>`,
    );
    for (const [index, from] of inputs.entries()) {
      edges.push(`<edge from-layer="${from}" from-port="0" to-layer="${id}" to-port="${index + 1}"/>`);
    }
    return id;
  };
  let last = add('Parameter', 'shape="1,8,16,16" element_type="f32"');
  for (let block = 0; block < BLOCKS; block++) {
    const weights = add('Const', `element_type="f32" shape="8,8,1,1" offset="${256 * block}" size="256"`);
    last = add('Add', '', add('ReLU', '', add('Convolution', 'strides="1,1"', last, weights)), last);
  }
  return new File(
    [`<net version="11"><layers>${layers.join('')}</layers><edges>${edges.join('')}</edges></net>`],
    'a.xml',
  );
}
