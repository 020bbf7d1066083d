/** Vitest runs this before each test file. */
import { afterAll } from "vitest";
import { cleanUpFile } from "./after-file";

afterAll(cleanUpFile);
