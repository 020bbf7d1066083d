/** What differs between the runners in the protocol suite. */
import type { LaunchAttributes } from "../../src/protocol/client/launch";

export interface Language {
  name: string;
  extension: string;
  launch: Partial<LaunchAttributes>;
  /** An expression for the length of a list in the state. */
  lengthOf(key: string): string;
  /** An expression that adds an item to a list in the state. */
  append(key: string): string;
  /** How the language prints `true` and `false`. */
  text(value: boolean): string;
}
