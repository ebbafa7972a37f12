// Decides which chunk each function goes to. A poor choice costs a download, never a fault: whatever chunk is missing
// when one of its functions is called is fetched then.
import { FORMATS } from './formats.ts';
import { listsByKey, type Pair } from './lists.ts';

/** The chunks that are at hand when this one is, and then itself. The root, which always is, is the empty list. */
type Place = string[];

const DRAWING = ['drawing'];
const ANALYSIS = ['analysis'];
const EXECUTOR = [...ANALYSIS, 'executor'];
// The library needs none of these three.
const PANELS = [...DRAWING, ...ANALYSIS, 'panels'];
const INSPECTION = [...PANELS, 'executor', 'inspection'];
const COMPARISON = [...INSPECTION, 'comparison'];
const SELDOM = [...ANALYSIS, 'seldom'];
const ARCHIVES = ['archives'];
// Only a model in its JSON form needs FlatBuffers' parser, and only that needs streams and locales.
const PARSER = ['flatbuffer-json'];

// Primitives that are rare, or whose plain loops are, since they have a tuned kernel.
const SELDOM_PLAIN = [
  'Conv(E|Transpose)|MatMul|Pool|\\w*Resize|Fourier|Scatter|Gather[A-Z][a-z]|NonZero|TopK|Cumulative',
  'NonMax|Detection|Proposal|\\w*Roi|GridSample|Ctc|SearchSorted|Unique',
].join('|');

/** What few models need stays out of its callers' chunks. These patterns are those of mangled names. */
const SELDOM_CALLED: [RegExp, Place][] = [
  [/^_ZN11flatbuffers6Parser|^_ZN2tl10flatbuffer6Buffer10parse_json/, PARSER],
  [/^_ZNK?St3__2\d+(money|time_|num_|messages|collate|codecvt|ctype|locale|basic_\w*(stream|buf))/, PARSER],
  [/^_ZNK?2tl(12_GLOBAL__N_1)?\d+(Zip|Npz|read_np[yz]|write_npy|files_in_zip|read_zip)/, ARCHIVES],
  [/^_ZNK?4pugi/, ['openvino']],
  [RegExp(`^_ZN2tl7runtime8evaluateERKNS_4prim\\d+(${SELDOM_PLAIN})`), SELDOM],
  [/^_ZN2tl\d+(einsum|deformable_convolve|local_response|batch_to_space|space_to_batch)/, SELDOM],
];

/** For a function that is called through the table: a request, a virtual function or a lambda. The first match holds. */
const PLACES: [RegExp, Place][] = [
  [/compare/, COMPARISON],
  [/^src\/(bindings\/executor\/run_requests|api\/inspected_run)/, INSPECTION],
  [/^src\/(bindings\/executor|runtime|kernels|api\/(session|exchange_run))/, EXECUTOR],
  [/^src\/(scene|layout|bindings\/decoder\/open_request)/, DRAWING],
  [/^src\/bindings\/(decoder\/(model|tensor|input)_requests|requested_inputs)/, PANELS],
  [/^src\/(api\/open|formats\/(format|document|flatbuffer))/, []],
  [/^src\/(bindings\/decoder|api|analysis|program|formats\/[^/]+$)/, ANALYSIS],
  [/flatbuffers\/src\/(idl_parser|util)/, PARSER],
  [/zlib/, ARCHIVES],
];

function placeOf(name: string, object: string): Place {
  if (name.includes('15lay_out_request')) return DRAWING;
  const format = object.match(/^src\/formats\/([^/]+)\//)?.[1] ?? '';
  if (!(format in FORMATS)) return PLACES.find(([pattern]) => pattern.test(object))?.[1] ?? [];
  // These are asked of every format.
  if (/Format(5sniff|4name)E/.test(name)) return [];
  const lowering = [...ANALYSIS, format, `${format}-lowering`];
  if (object.endsWith('/seldom')) return [...lowering, 'seldom', `${format}-seldom`];
  const isAfterDrawing = /\/lower$/.test(object) || /Format(5lower|5check|18runnable_operators)E/.test(name);
  return isAfterDrawing ? lowering : [format];
}

function shared(a: Place, b: Place): Place {
  return a.filter((chunk) => b.includes(chunk));
}

/** The functions of each chunk. A chunk comes before those that count on it. */
export function assignChunks(
  callers: Map<string, string[]>,
  table: string[],
  definers: Map<string, string[]>,
): Map<string, string[]> {
  const callees = listsByKey([...callers].flatMap(([callee, list]) => list.map((caller): Pair => [caller, callee])));
  const fixedPlace = (name: string) => SELDOM_CALLED.find(([pattern]) => pattern.test(name))?.[1];
  const namedPlace = (name: string): Place => {
    // Binaryen numbers local functions that have one name.
    const objects = definers.get(name) ?? definers.get(name.replace(/[_.]\d+$/, '')) ?? [];
    const [first = [], ...others] = objects.map((object) => placeOf(name, object));
    return others.reduce(shared, first);
  };
  // The name of a function that stands for several tells of only one. The table keeps an object's functions together, so
  // the neighbours of each of its slots tell of the others.
  const slots = listsByKey(table.map((name, slot): Pair => [name, String(slot)]));
  const isSingle = (name: string) => slots.get(name)?.length === 1;
  const ownPlace = (name: string): Place => {
    const around = (slot: number) => [table.slice(0, slot).findLast(isSingle), table.slice(slot).find(isSingle)];
    const neighbours = (slots.get(name) ?? []).flatMap((slot) => around(Number(slot)));
    return [name, ...(isSingle(name) ? [] : neighbours)].map((each) => namedPlace(each ?? name)).reduce(shared);
  };

  // A function goes to the last chunk that all of its callers have at hand.
  const places = new Map<string, Place>();
  const spreadFrom = (seed: string) => {
    const waiting: [string, Place][] = [[seed, ownPlace(seed)]];
    for (const [name, wanted] of waiting) {
      const known = places.get(name);
      const place = fixedPlace(name) ?? shared(known ?? wanted, wanted);
      if (known?.length === place.length) continue;
      places.set(name, place);
      for (const callee of callees.get(name) ?? []) waiting.push([callee, place]);
    }
  };
  for (const [name, list] of callers) if (slots.has(name) || list.every((caller) => caller === name)) spreadFrom(name);
  for (const name of callers.keys()) if (!places.has(name)) spreadFrom(name);

  const outsideRoot = [...places].filter(([, place]) => place.length > 0).sort(([, a], [, b]) => a.length - b.length);
  return listsByKey(outsideRoot.map(([name, place]): Pair => [place.at(-1) as string, name]));
}
