export type Pair = [key: string, value: string];

/** The values that go with each key, in their order. */
export function listsByKey(pairs: Iterable<Pair>): Map<string, string[]> {
  const lists = new Map<string, string[]>();
  for (const [key, value] of pairs) {
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key)?.push(value);
  }
  return lists;
}
