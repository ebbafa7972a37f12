// A folder of static files as it is being written.
import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';

type Content = string | Uint8Array;

const HASH_LENGTH = 10;

export class Folder {
  /** The paths that stay the same from release to release. */
  readonly plain: string[] = [];
  /** The paths that change with their content. */
  readonly hashed: string[] = [];
  readonly #path: string;
  readonly #hashes: boolean;
  readonly #whole = createHash('sha256');

  constructor(path: string, { hashes }: { hashes: boolean }) {
    this.#path = path;
    this.#hashes = hashes;
  }

  /** A hash of everything that has been added. */
  get version(): string {
    return this.#whole.copy().digest('hex').slice(0, HASH_LENGTH);
  }

  async add(path: string, content: Content): Promise<string> {
    this.plain.push(path);
    return this.#write(path, content);
  }

  /** Gives the path that it got. */
  async addAsset(name: string, content: Content): Promise<string> {
    if (!this.#hashes) return this.add(name, content);
    const { name: stem, ext } = posix.parse(name);
    const path = `assets/${stem}-${createHash('sha256').update(content).digest('hex').slice(0, HASH_LENGTH)}${ext}`;
    this.hashed.push(path);
    return this.#write(path, content);
  }

  /** The address by which a script that is an asset reaches the path. */
  fromAssets(path: string): string {
    const relative = posix.relative(this.#hashes ? 'assets' : '', path);
    return relative.startsWith('../') ? relative : `./${relative}`;
  }

  async #write(path: string, content: Content): Promise<string> {
    this.#whole.update(path).update(content);
    await mkdir(dirname(join(this.#path, path)), { recursive: true });
    await writeFile(join(this.#path, path), content);
    return path;
  }
}
