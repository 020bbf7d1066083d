/** Gemini signs the first call of a reply, and refuses a reply whose first call is not signed. */
import type { Fields, Value } from "../../../protocol/values";
import { GEMINI_SIGNATURES } from "../../conversation";
import { withMembers } from "../members";
import { listOf, partsOf } from "./blocks";

/** Google's documented stand-in, for a call that the model did not make. */
const UNSIGNED = "skip_thought_signature_validator";

/** Gives the signature to the call that is now first. Only @langchain/google, `provider`, has no stand-in of its own. */
export function withFirstCallSigned(was: Fields, reply: Fields, provider: string | undefined): Fields {
  const [oldId, id] = [was, reply].map(({ tool_calls }) => partsOf(listOf(tool_calls)[0]).id as string | undefined);
  if (id === undefined) return reply;
  const signatures = partsOf(partsOf(reply.additional_kwargs)[GEMINI_SIGNATURES]);
  const signature = signatures[id] ?? signatures[oldId ?? ""];
  if (signature !== undefined) {
    const signed = { [GEMINI_SIGNATURES]: { ...signatures, [id]: signature } };
    return { ...reply, additional_kwargs: withMembers(reply.additional_kwargs!, signed) };
  }
  const isCall = (block: Value): boolean => ["functionCall", "tool_call"].includes(partsOf(block).type as string);
  const blocks = listOf(reply.content);
  const first = blocks.findIndex(isCall);
  const signatureIn = (holder: Value | undefined): string | undefined => {
    const { thoughtSignature } = partsOf(holder);
    return typeof thoughtSignature === "string" ? thoughtSignature : undefined;
  };
  if (provider !== "google" || first < 0 || signatureIn(blocks[first])) return reply;
  const thoughtSignature =
    signatureIn(listOf(was.content).find(isCall)) ?? signatureIn(listOf(was.tool_calls)[0]) ?? UNSIGNED;
  return { ...reply, content: blocks.with(first, withMembers(blocks[first]!, { thoughtSignature })) };
}
