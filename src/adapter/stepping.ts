/** DAP's own requests that run the graph or move the cursor. */
import * as z from "zod";
import { launchAttributes } from "../protocol/client/launch";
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
  // An editor sends the launch configuration as it is now, which the user may have changed.
  restart: changing(z.object({ arguments: launchAttributes.optional().catch(undefined) }), ({ controls }, args) =>
    controls.restart(args.arguments),
  ),
  stepBack: changing(none, ({ controls }) => controls.stepBack()),
  reverseContinue: changing(none, ({ controls }) => controls.reverseContinue()),
};
