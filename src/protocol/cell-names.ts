/** The file name by which Python knows the code of a notebook's cell. */

export function cellFileName(notebook: string, cell: number): string {
  return `${notebook}#cell${cell}`;
}

/** Any other file is its own path. */
export function cellOfFileName(name: string): { path: string; cell?: number } {
  const [, path, cell] = /^(.*\.ipynb)#cell(\d+)$/is.exec(name) ?? [];
  return path ? { path, cell: Number(cell) } : { path: name };
}
