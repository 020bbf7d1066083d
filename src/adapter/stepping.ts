/** DAP's own requests that run the graph or move the cursor. */
import { z } from "zod";
import { changing, type Handlers } from "./handlers";

const none = z.object({});

export const steppingHandlers: Handlers = {
  continue: changing(none, async ({ controls }) => {
    await controls.step("continue");
    return { allThreadsContinued: true };
  }),
  next: changing(none, ({ controls }) => controls.step("next")),
  stepIn: changing(none, ({ controls }) => controls.step("stepIn")),
  stepOut: changing(none, ({ controls }) => controls.step("stepOut")),
  pause: changing(none, ({ controls }) => controls.pause()),
  restart: changing(none, ({ controls }) => controls.restart()),
  stepBack: changing(none, ({ controls }) => controls.stepBack()),
  reverseContinue: changing(none, ({ controls }) => controls.reverseContinue()),
};
