/** A graph as a thread's session knows it: what it is, and where its code runs. */
import type { Project } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { CodeState, Status } from "../../protocol/client/status";
import type { TurnSettings } from "../../protocol/client/turns";
import type { GraphDescription } from "../../protocol/graph";
import type { Secrets } from "../credentials/secrets";
import type { Runner } from "./runner-connection";
import type { Registration, RunHandler } from "./runs";

export interface Target {
  readonly secrets: Secrets;
  readonly project: Pick<Project, "cwd" | "file" | "graphId" | "checkpointer">;
  readonly description: GraphDescription;
  readonly files: string[];
  readonly fingerprint: string | undefined;
  readonly identity: Status["graph"];
  /** `changed` names what differs on disk, as of the last look. */
  readonly code: { is: CodeState; changed: string[]; failure: Status["reloadError"] };
  /** The last load made calls, or the next one would. */
  readonly loadMakesCalls: boolean;
  /** Only an application can run it, and that no longer has the call. */
  readonly needsApplication?: boolean;
  /** Unlike `runner`, it starts none. */
  readonly liveRunner: Runner | undefined;

  /** Notes in `code` what has changed on disk. */
  lookAtDisk(): void;
  /** Looks at the disk. After a failed load anything may be the cure, such as a file that did not exist. */
  needsLoad(settings?: TurnSettings): boolean;
  /**
   * Loads the code in a new runner. The old one stays in use, with the old launch, unless that works. `allowCalls`
   * holds for later loads too.
   */
  load(launch?: Launch, allowCalls?: boolean): Promise<void>;
  /** As `load`, but it makes no call and asks no question, or auto save would at each pause. Says whether it loaded. */
  loadUnasked(): Promise<boolean>;
  /** For a look at values. It is started again after a crash, once however many ask. */
  runner(): Promise<Runner>;
  /** For running the user's code: it has what is on disk now, and a graph that a factory made from these settings. */
  freshRunner(settings?: TurnSettings): Promise<Runner>;
  /** The graph as a file gives it, outside any application. */
  fromFile(): Promise<FileTarget>;
  /** The handler gets the runner's messages of that id, until the run is removed. Only an application's call brings its id. */
  addRun(handler: RunHandler, runId?: number): Registration;
}

export interface FileTarget extends Target {
  readonly project: Project;
}
