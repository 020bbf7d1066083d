/** The base class's `withStructuredOutput` parses only chunks, whoever gives the reply. */
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { z } from "zod";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

const extracting = (n: number) => ({ content: "", tool_calls: [{ id: "c", name: "extract", args: { n } }] });

test("a reply is parsed when it is made, reused or given by hand, and one that no parser waits for stays whole", async () => {
  let made = 0;
  const next = () => new ChatGenerationChunk({ text: "", message: new AIMessageChunk(extracting(++made)) });
  class OwnModel extends BaseChatModel {
    _llmType() {
      return "own";
    }
    override bindTools = () => this;
    async _generate() {
      return { generations: [next()] };
    }
    override async *_streamResponseChunks() {
      yield next();
    }
  }
  const [model, schema] = [new OwnModel({}), z.object({ n: z.number() })];
  const work = async () => {
    const plain = await model.withStructuredOutput(schema).invoke("One");
    const { parsed } = await model.withStructuredOutput(schema, { includeRaw: true }).invoke("Two");
    const isWhole = (await model.invoke("Three")).constructor === AIMessage;
    return { messages: [new AIMessage(JSON.stringify([plain, parsed, isWhole]))] };
  };
  const graph = new StateGraph(MessagesAnnotation).addNode("work", work).addEdge(START, "work").compile();
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "flows:graph", { streamTokens: true, reuseModelReplies: true }));
  await client.go("langgraph/send", { input: { messages: [] } });
  expect(await client.contents()).toEqual(['[{"n":1},{"n":2},true]']);

  await client.rewindTo("work");
  await client.go("continue");
  expect([await client.contents(), made]).toEqual([['[{"n":1},{"n":2},true]'], 3]);

  await client.rewindTo("work");
  await client.breakAt("model:*");
  await client.go("continue");
  for (const n of [7, 8, 9]) await client.go("langgraph/releaseCall", { output: extracting(n) });
  expect([await client.contents(), made]).toEqual([['[{"n":7},{"n":8},true]'], 3]);
});
