/** Prints Markdown. The first column is text; the others are figures. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]) => `| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`;
  const rule = `|---|${'--:|'.repeat(header.length - 1)}`;
  console.log([`### ${title}`, '', line(header), rule, ...rows.map(line), ''].join('\n'));
}
