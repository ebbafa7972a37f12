import { Failure } from '../message.ts';
import type * as Api from './index.d.ts';

export class TensorloupeError extends Error implements Api.TensorloupeError {
  override readonly name = 'TensorloupeError';
  readonly kind: Api.ErrorKind;

  constructor(kind: Api.ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** What a caller is given for whatever went wrong. */
export function publicError(error: unknown, signal: AbortSignal | undefined): unknown {
  if (signal?.aborted) return signal.reason;
  const { kind, message } = Failure.of(error);
  return new TensorloupeError(kind, message);
}
