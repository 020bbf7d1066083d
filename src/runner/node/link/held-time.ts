/** Stops the clock of `AbortSignal.timeout`, which is behind every `timeout` in a config, while a call of the run is held. */

export class HeldTime {
  private calls = 0;
  private since = 0;
  private total = 0;

  get milliseconds(): number {
    return this.total + (this.calls > 0 ? performance.now() - this.since : 0);
  }

  async during<Result>(wait: () => Promise<Result>): Promise<Result> {
    if (this.calls++ === 0) this.since = performance.now();
    try {
      return await wait();
    } finally {
      if (--this.calls === 0) this.total += performance.now() - this.since;
    }
  }
}

let isHooked = false;
let heldTimeHere = (): HeldTime | undefined => undefined;

/** `find` gives that of the calling code's run. */
export function knowHeldTimeBy(find: typeof heldTimeHere): void {
  heldTimeHere = find;
}

/** Only once the user may be shown a call. */
export function hookTimeouts(): void {
  if (isHooked) return;
  isHooked = true;
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (delay) => {
    const held = heldTimeHere();
    const plain = timeout(delay);
    if (!held) return plain;
    const controller = new AbortController();
    let granted = held.milliseconds;
    const expire = (): void => {
      const owed = held.milliseconds - granted;
      granted += owed;
      if (owed > 0) setTimeout(expire, owed).unref();
      else controller.abort(plain.reason);
    };
    plain.addEventListener("abort", expire);
    return controller.signal;
  };
}
