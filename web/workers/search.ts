// A regular expression can take for ever, so matching has a worker that the page can end.
import { Failure, firstBuffer, type Message } from '../message.ts';
import { findNodes, type NodeText, readIndex } from '../search.ts';

let nodes: NodeText[] = [];

self.onmessage = ({ data: request }: MessageEvent<Message>) => {
  try {
    if (request.type === 'index') nodes = readIndex(new TextDecoder().decode(firstBuffer(request)));
    const buffers = request.type === 'find' ? [Uint32Array.from(findNodes(nodes, String(request.query))).buffer] : [];
    self.postMessage({ type: 'reply', ticket: request.ticket, buffers }, { transfer: buffers });
  } catch (error) {
    self.postMessage(Failure.of(error).toMessage(request.ticket));
  }
};
