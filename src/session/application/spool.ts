/** A queue of bytes that keeps only its first few megabytes in memory. */
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MOST_IN_MEMORY = 4_000_000;
const MOST_ON_DISK = 2_000_000_000;

/** It has no name, so it goes with our process. Its bytes may hold credentials, and only that process has their key. */
class Overflow {
  private readonly descriptor: number;
  private readonly secret = ["aes-256-ctr", randomBytes(32), randomBytes(16)] as const;
  private readonly cipher = createCipheriv(...this.secret);
  private readonly decipher = createDecipheriv(...this.secret);
  private written = 0;
  private taken = 0;

  constructor() {
    const path = join(tmpdir(), `lgd-${randomUUID()}`);
    this.descriptor = openSync(path, "wx+", 0o600);
    rmSync(path);
  }

  /** Once it has thrown, it must be given no more. */
  add(bytes: Buffer): void {
    if (this.written > MOST_ON_DISK) throw new RangeError("The file is as large as it may be.");
    if (writeSync(this.descriptor, this.cipher.update(bytes), 0, bytes.length, this.written) < bytes.length)
      throw new RangeError("The disk is full.");
    this.written += bytes.length;
  }

  take(length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    this.taken += readSync(this.descriptor, bytes, 0, length, this.taken);
    return this.decipher.update(bytes);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export class Spool {
  /** A number is the length of one that is in the file. */
  private readonly chunks: (Buffer | number)[] = [];
  private inMemory = 0;
  private overflow?: Overflow;
  private lacksRoom = false;

  /** Nothing is lost by adding more, but it stays in memory. */
  get isFull(): boolean {
    return this.lacksRoom && this.chunks.length > 0;
  }

  add(chunk: Buffer): void {
    if (this.inMemory > MOST_IN_MEMORY && !this.lacksRoom) {
      try {
        (this.overflow ??= new Overflow()).add(chunk);
        return void this.chunks.push(chunk.length);
      } catch {
        this.lacksRoom = true;
      }
    }
    this.inMemory += chunk.length;
    this.chunks.push(chunk);
  }

  take(): Buffer | undefined {
    const next = this.chunks.shift();
    if (next === undefined) return void this.clear();
    if (typeof next === "number") return this.overflow!.take(next);
    this.inMemory -= next.length;
    return next;
  }

  clear(): void {
    this.overflow?.close();
    [this.overflow, this.lacksRoom, this.inMemory, this.chunks.length] = [undefined, false, 0, 0];
  }
}
