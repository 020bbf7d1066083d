/**
 * Gives the very promise back, with listeners that come before its awaiter. A promise in its place would settle a few
 * turns later, which changes the order of the events that an application streams.
 */
export function listened<Result>(
  promise: Promise<Result>,
  onResult: (result: Result) => void,
  onError: (error: unknown) => void = () => {},
): Promise<Result> {
  void promise.then(onResult, onError);
  return promise;
}
