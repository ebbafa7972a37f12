// Messages to and from one instance of a wasm module. src/bindings/door.cpp is the other side.
import type { Message } from './message.ts';

export interface Instance {
  HEAPU8: Uint8Array<ArrayBuffer>;
  _stage_part(size: number): number;
  _deliver(): void;
}

export type ModuleFactory = <Exports>(options: object) => Promise<Instance & Exports>;

export interface DoorOptions {
  create: ModuleFactory;
  instantiate(imports: WebAssembly.Imports): Promise<WebAssembly.Instance>;
  /** Called in the middle of a call into the module, so it must not call into the module itself. */
  onMessage(message: Message): void;
  /** The further functions that the module calls. */
  host: object;
  canvas?: HTMLCanvasElement;
}

export class Door<Exports = unknown> {
  readonly instance: Instance & Exports;

  private constructor(instance: Instance & Exports) {
    this.instance = instance;
  }

  static open<Exports>({ create, instantiate, onMessage, host, canvas }: DoorOptions): Promise<Door<Exports>> {
    let door: Door<Exports>;
    const parts: ArrayBuffer[] = [];
    const takePart = (address: number, size: number) => parts.push(door.bytes(address, size).slice().buffer);
    const takeMessage = () => {
      const [fields, ...buffers] = parts.splice(0);
      onMessage({ ...JSON.parse(new TextDecoder().decode(fields)), buffers });
    };
    return new Promise((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
        instantiate(imports).then(done, reject);
      };
      create<Exports>({ canvas, instantiateWasm, host: { ...host, takePart, takeMessage } }).then((instance) => {
        door = new Door(instance);
        resolve(door);
      }, reject);
    });
  }

  /** Holds only until the module's memory next grows. */
  bytes(address: number, size: number): Uint8Array<ArrayBuffer> {
    return this.instance.HEAPU8.subarray(address, address + size);
  }

  send({ buffers = [], ...fields }: Message): void {
    const header = new TextEncoder().encode(JSON.stringify(fields));
    for (const part of [header, ...buffers.map((buffer) => new Uint8Array(buffer))]) {
      const address = this.instance._stage_part(part.length) >>> 0;
      this.bytes(address, part.length).set(part);
    }
    this.instance._deliver();
  }
}
