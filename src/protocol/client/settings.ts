/** A turn's `configurable` and `context`: those in force at a checkpoint, and the named sets of them in the project. */
import * as z from "zod";
import type { SourceLocation } from "../graph";
import { jsonObject, type JsonObject } from "../values";
import type { KeyChange } from "./history";

/** Each part that is given replaces that part as a whole. `[hidden]` stands for the credential that is there. */
export const givenSettings = z.object({ configurable: jsonObject.optional(), context: jsonObject.optional() });
export type GivenSettings = z.infer<typeof givenSettings>;

const name = z.string().trim().min(1).max(100);

export const settingsArguments = {
  "langgraph/settings": z.object({ checkpointId: z.string().optional(), spelled: z.boolean().optional() }),
  "langgraph/settingSets": z.object({ spelled: z.boolean().optional() }),
  "langgraph/saveSettingSet": givenSettings.extend({ name, replace: z.boolean().optional() }),
  "langgraph/renameSettingSet": z.object({ name: z.string(), to: name }),
  "langgraph/deleteSettingSet": z.object({ name: z.string() }),
} as const;

/** A credential shows as `[hidden]`. */
export interface SettingsView extends GivenSettings {
  /** The edit that gave them, where they are not those that the turn began with. */
  changedAt?: { checkpointId: string; step: number };
  /** Of an edit or an undo: what it changed, by names such as `context.model`. */
  changes: KeyChange[];
  contextSchema?: JsonObject;
  /** As in `InputForm`. */
  contextDefaults?: JsonObject;
}

export interface SettingSet extends GivenSettings {
  name: string;
  line: number;
}

export interface SettingSets {
  /** It need not exist. */
  file: string;
  /** None while the file is damaged. */
  sets: SettingSet[];
  /** The file is damaged, or has a credential, which is not used. */
  problem?: { message: string; source: SourceLocation };
}

export interface SettingsBodies {
  "langgraph/settings": SettingsView;
  "langgraph/settingSets": SettingSets;
  "langgraph/saveSettingSet": { file: string; hidden: string[] };
  "langgraph/renameSettingSet": Record<string, never>;
  "langgraph/deleteSettingSet": Record<string, never>;
}
