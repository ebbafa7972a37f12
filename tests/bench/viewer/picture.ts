// Reads the SVG that `tensorloupe render` writes back into geometry, so that the picture is judged, not the layout's
// own account of it.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A tensor: the boxes that it joins, and the lines that show it. */
export interface Tensor {
  source: number;
  targets: number[];
  lines: Point[][];
}

export interface Picture {
  boxes: Box[];
  tensors: Tensor[];
}

const CURVE_STEPS = 12;

function pointsOf(path: string): Point[] {
  return Array.from(path.matchAll(/(-?[\d.]+) (-?[\d.]+)/g), ([, x, y]) => ({ x: Number(x), y: Number(y) }));
}

function flattened(points: Point[]): Point[] {
  const [a, b, c, d] = points;
  if (!a || !b || !c || !d) return points;
  return Array.from({ length: CURVE_STEPS + 1 }, (_, step) => {
    const t = step / CURVE_STEPS;
    const s = 1 - t;
    const blend = (axis: 'x' | 'y') => s ** 3 * a[axis] + 3 * s * t * (s * b[axis] + t * c[axis]) + t ** 3 * d[axis];
    return { x: blend('x'), y: blend('y') };
  });
}

/** A negative margin asks for points well inside. */
export function holds(box: Box, { x, y }: Point, margin = 0): boolean {
  return (
    x >= box.x - margin && x <= box.x + box.width + margin && y >= box.y - margin && y <= box.y + box.height + margin
  );
}

export function readPicture(svg: string): Picture {
  const boxPattern = /<g class="box"><rect x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"/g;
  const boxes = Array.from(svg.matchAll(boxPattern), ([, x, y, width, height]) => ({
    x: Number(x),
    y: Number(y),
    width: Number(width),
    height: Number(height),
  }));
  const boxAt = ([point]: Point[]) => boxes.findIndex((box) => point && holds(box, point));
  const pieces = (path: string) => path.split('M').slice(1).map(pointsOf);
  const edgePattern = /<g class="edge"><path d="([^"]*)"[^>]*><path d="([^"]*)"/g;
  const tensors = Array.from(svg.matchAll(edgePattern), ([, line = '', arrows = '']) => {
    const lines = pieces(line).map(flattened);
    return { source: lines.map(boxAt).find((box) => box >= 0) ?? -1, targets: pieces(arrows).map(boxAt), lines };
  });
  return { boxes, tensors };
}
