// Paints the SVG of src/scene/svg.cpp on a canvas. A browser would do that only for an image from a blob: or data:
// address, which `default-src 'self'` forbids.

function outlineOf(element: Element): Path2D {
  if (element instanceof SVGPathElement) return new Path2D(element.getAttribute('d') ?? '');
  if (!(element instanceof SVGRectElement)) throw new Error(`<${element.localName}> cannot be painted`);
  // The background is in percent of the picture.
  const length = (name: string) => {
    const text = element.getAttribute(name);
    return Number(text === '100%' ? element.ownerSVGElement?.getAttribute(name) : text);
  };
  const outline = new Path2D();
  outline.roundRect(length('x'), length('y'), length('width'), length('height'), length('rx'));
  return outline;
}

export function paintSvg(svg: Element, context: OffscreenCanvasRenderingContext2D, fontFamily: string): void {
  for (const element of svg.querySelectorAll(':not(g)')) {
    const value = (name: string) => element.getAttribute(name) ?? '';
    context.fillStyle = value('fill');
    if (element instanceof SVGTextElement) {
      context.font = `${value('font-weight')} ${value('font-size')}px "${fontFamily}", sans-serif`;
      context.textAlign = (value('text-anchor').replace('middle', 'center') || 'start') as CanvasTextAlign;
      context.fillText(element.textContent ?? '', Number(value('x')), Number(value('y')));
      continue;
    }
    const outline = outlineOf(element);
    if (value('fill') !== 'none') context.fill(outline);
    if (Number(value('stroke-width')) === 0) continue;
    context.strokeStyle = value('stroke');
    context.lineWidth = Number(value('stroke-width'));
    context.stroke(outline);
  }
}
