/** Tells by its name whether a setting is a secret, which must never be written down. */
const CREDENTIAL =
  /(api|access|secret|private)[_-]?key|^key$|secret|password|credential|authorization|headers|(?<!(stop|eos|bos|pad)_?)token$/i;

export function isCredential(name: string): boolean {
  return CREDENTIAL.test(name);
}
