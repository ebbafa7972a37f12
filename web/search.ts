// The search of the Nodes panel: words that must all match, each a piece of text or a /regular expression/, and each
// in any field or in the one that it names, as in `type:conv`.

const FIELDS = ['name', 'type', 'attr', 'dtype', 'shape'];
const WORD = new RegExp(`(?:(${FIELDS.join('|')}):)?(?:/((?:\\\\.|[^/\\\\])+)/(?=\\s|$)|"([^"]*)"|(\\S+))`, 'g');

/** One string for each of FIELDS. Each item in it ends in a form feed. */
export type NodeText = string[];

/** Lets `1x3` find `1×3`, and `2,2` find `2, 2`. */
function normalized(text: string): string {
  return text.toLowerCase().replaceAll('×', 'x').replaceAll(', ', ',');
}

/** Reads what the decoder's `search-index` gives. */
export function readIndex(index: string): NodeText[] {
  return normalized(index)
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));
}

function testOf(field: string | undefined, pattern: string | undefined, text: string): (items: string) => boolean {
  if (pattern !== undefined) {
    const expression = new RegExp(pattern.replaceAll('×', 'x'), 'i');
    return (items) => items.split('\f').some((item) => item !== '' && expression.test(item));
  }
  const part = normalized(field === 'shape' ? text.replace(/[[\]() ]/g, '').replaceAll(',', 'x') : text);
  return (items) => items.includes(part);
}

/** The indices of the nodes that match. Throws for a regular expression that is not valid. */
export function findNodes(nodes: NodeText[], query: string): number[] {
  const words = [...query.matchAll(WORD)].map(([, field, pattern, quoted, plain]) => {
    const test = testOf(field, pattern, quoted ?? plain ?? '');
    const position = FIELDS.indexOf(field ?? '');
    return (node: NodeText) => (field ? test(node[position] ?? '') : node.some(test));
  });
  return nodes.flatMap((node, index) => (words.every((matches) => matches(node)) ? [index] : []));
}
