// What the viewer, the page and the workers say to each other. src/viewer/message is the other side.

export interface Message {
  type: string;
  buffers?: ArrayBuffer[];
  /** Joins a request to its reply and its reports of progress. */
  ticket?: number;
  [field: string]: unknown;
}

export type ErrorKind = 'invalid' | 'unsupported' | 'over-limit' | 'unpredictable' | 'usage' | 'network';

export class Failure extends Error {
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }

  static of(error: unknown): Failure {
    if (error instanceof Failure) return error;
    return new Failure('unsupported', error instanceof Error ? error.message : String(error));
  }

  toMessage(ticket?: number): Message {
    return { type: 'failure', ticket, kind: this.kind, message: this.message };
  }
}

export function firstBuffer(message: Message): ArrayBuffer {
  return message.buffers?.[0] ?? new ArrayBuffer(0);
}
