// What our page's frames cost, once a graph is open.

import { setTimeout } from 'node:timers/promises';
import type { Tab } from './tab.ts';
import { settled } from './viewers.ts';

const FRAMES = 12;

/** In steps of Ctrl+wheel from 100%, each a factor of e^0.25. Zooming out stops when the whole graph is in sight. */
export const ZOOMS = [
  { name: '212%', steps: 3 },
  { name: '100%', steps: 0 },
  { name: '47%', steps: -3 },
  { name: '14%', steps: -8 },
  { name: '2%', steps: -16 },
  { name: 'Whole graph', steps: -60 },
];

export interface FrameCosts {
  /** For each of ZOOMS. */
  milliseconds: number[];
  idleFrames: number;
}

/** Runs in the page: turns the wheel near the top of the graph, a frame for each list of turns. */
async function turnWheel(frames: WheelEventInit[][]): Promise<void> {
  const canvas = document.querySelector('tensor-loupe')?.shadowRoot?.querySelector('canvas');
  for (const turns of frames) {
    for (const turn of turns) canvas?.dispatchEvent(new WheelEvent('wheel', { clientX: 540, clientY: 100, ...turn }));
    await new Promise(frameOfPage);
  }
}

declare global {
  var frameOfPage: typeof requestAnimationFrame;
  var framesAsked: number;
}

function countFrames(): void {
  globalThis.frameOfPage = requestAnimationFrame.bind(window);
  globalThis.framesAsked = 0;
  globalThis.requestAnimationFrame = (draw) => {
    framesAsked += 1;
    return frameOfPage(draw);
  };
}

export async function frameCosts(tab: Tab): Promise<FrameCosts> {
  await tab.run(countFrames);
  const pans = Array.from({ length: FRAMES }, (_, frame) => [{ deltaY: frame % 2 === 0 ? 20 : -20 }]);
  const milliseconds: number[] = [];
  let zoom = 0;
  for (const { steps } of ZOOMS) {
    const turn = { ctrlKey: true, deltaY: 25 * Math.sign(zoom - steps) };
    await tab.run(turnWheel, [Array.from({ length: Math.abs(zoom - steps) }, () => turn)]);
    zoom = steps;
    await settled(tab);
    const [busy, frames] = [await tab.busyMilliseconds(), await tab.run(() => framesAsked)];
    await tab.run(turnWheel, pans);
    await settled(tab);
    milliseconds.push(((await tab.busyMilliseconds()) - busy) / ((await tab.run(() => framesAsked)) - frames));
  }
  const frames = await tab.run(() => framesAsked);
  await setTimeout(1000);
  return { milliseconds, idleFrames: (await tab.run(() => framesAsked)) - frames };
}
