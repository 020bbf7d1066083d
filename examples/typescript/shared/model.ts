/** The examples' chat model: ChatOpenAI when there is a key, else the stand-in. */
import type { StructuredToolInterface } from "@langchain/core/tools";
import { StandInModel } from "./stand-in.js";

export async function chatModel(tools: StructuredToolInterface[] = []) {
  const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL } = process.env;
  if (!OPENAI_API_KEY) return new StandInModel({}).bindTools(tools);

  const { ChatOpenAI } = await import("@langchain/openai");
  const model = new ChatOpenAI({
    model: OPENAI_MODEL || "gpt-4o-mini",
    configuration: { baseURL: OPENAI_BASE_URL || undefined },
  });
  return tools.length > 0 ? model.bindTools(tools) : model;
}
