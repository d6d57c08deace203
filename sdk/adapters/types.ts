import type { Signalbox } from "../signalbox";
import type { Call, RunDefinition, Tool } from "../types";

/** What Signalbox should know about a tool, beyond what the framework's own definition says. */
export type ToolSettings = Omit<Tool, "name" | "description" | "input_schema"> & Pick<Call, "lease_s">;

/** `Context` is what the framework tells a tool about the invocation that it runs in. */
export interface SupervisorOptions<Context> extends Omit<RunDefinition, "goal" | "tools" | "external_id"> {
  /** By default, the first thing that the user said. */
  goal?: string;
  /** Your own id for the conversation, by which its run is found again after a restart. */
  external_id?: string | ((context: Context) => string | undefined);
  /** Waits through the framework's own pause, so that the process may end meanwhile. */
  pause?: boolean;
  /** False keeps the conversation from Signalbox. */
  shareConversation?: boolean;
  /** How long Signalbox may take to answer before a call fails without running. 5,000 by default. */
  timeoutMs?: number;
  /** By default, a client for `SIGNALBOX_URL` and `SIGNALBOX_KEY`. */
  signalbox?: Signalbox;
}

/** A message of any framework. The result of a tool has the role `tool` and names its call. */
export interface Message {
  role: string;
  text: string;
  callId?: string;
}
