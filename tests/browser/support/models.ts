// Small OpenVINO models with no weights, as text.

export interface Layer {
  name: string;
  type: string;
  /** Positions of earlier layers. */
  inputs?: number[];
  data?: string;
  /** Further XML inside the layer. */
  inside?: string;
}

/** The layers and edges of a graph in which every tensor has one shape. */
export function graphOf(layers: Layer[], shape: number[]): string {
  const port = (id: number) =>
    `<port id="${id}" precision="FP32">${shape.map((size) => `<dim>${size}</dim>`).join('')}</port>`;
  const parameter = `shape="${shape.map((size) => (size < 0 ? '?' : size))}" element_type="f32"`;
  const elements = layers.map(
    ({ name, type, inputs = [], data = type === 'Parameter' ? parameter : '', inside = '' }, id) => {
      const output = type === 'Result' ? '' : `<output>${port(inputs.length)}</output>`;
      const ports = `<input>${inputs.map((_, index) => port(index)).join('')}</input>${output}`;
      return `<layer id="${id}" name="${name}" type="${type}" version="opset1"><data ${data}/>${ports}${inside}</layer>`;
    },
  );
  const edges = layers.flatMap(({ inputs = [] }, to) =>
    inputs.map(
      (from, index) =>
        `<edge from-layer="${from}" from-port="${layers[from]?.inputs?.length ?? 0}" to-layer="${to}" to-port="${index}"/>`,
    ),
  );
  return `<layers>${elements.join('\n')}</layers><edges>${edges.join('\n')}</edges>`;
}

/** An input `x`, and then each step fed by the one before it. */
function chainOf(steps: Layer[]): Layer[] {
  const fed = [...steps, { name: 'y', type: 'Result' }].map((step, index) => ({
    ...step,
    inputs: step.type === 'MatMul' ? [index, 0] : [index],
  }));
  return [{ name: 'x', type: 'Parameter' }, ...fed];
}

export function chain(steps: Layer[], shape = [1, 4]): string {
  return `<?xml version="1.0"?>\n<net name="chain" version="11">${graphOf(chainOf(steps), shape)}</net>`;
}

export function relus(count: number): Layer[] {
  return Array.from({ length: count }, (_, index) => ({ name: `relu${index}`, type: 'ReLU' }));
}

/** A TensorIterator named `loop`, whose body has one operator, `inner`. */
export function loop(): string {
  const ports =
    '<port_map><input external_port_id="0" internal_layer_id="0" axis="0"/>' +
    '<output external_port_id="1" internal_layer_id="2" axis="0"/></port_map><back_edges/>';
  const body = `<body>${graphOf(chainOf([{ name: 'inner', type: 'Tanh' }]), [1, 4])}</body>`;
  return chain([{ name: 'loop', type: 'TensorIterator', inside: ports + body }]);
}
