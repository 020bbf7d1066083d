/** These tests hold for every runner. One Vitest project runs them on Node's in process, and another on Python's. */
import { inject } from "vitest";
import type { Client } from "../support/dap";
import type { Language } from "../support/language";

declare module "vitest" {
  export interface ProvidedContext {
    isPython?: boolean;
  }
}

/** LangChain's `create_agent` came with langgraph 1. */
export const HAS_CREATE_AGENT = !inject("isPython") || process.env.TEST_STACK !== "oldest";

export const RUNNERS: Language<Client>[] = [
  inject("isPython") ? (await import("../support/python")).PYTHON : (await import("../support/in-process")).IN_PROCESS,
];
