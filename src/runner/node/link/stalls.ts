/**
 * Tells when code waits for a listener that was there before it, which nothing in Node shows. It is taken to do so
 * when it has nothing else to wait for: no timer, request or program has been added since it began.
 */

export class Stalls {
  private before: string[] = [];

  begin(): void {
    this.before = process.getActiveResourcesInfo();
  }

  get isStalled(): boolean {
    const old = [...this.before];
    return process.getActiveResourcesInfo().every((kind) => old.includes(kind) && old.splice(old.indexOf(kind), 1));
  }
}
