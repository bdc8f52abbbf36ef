import type { DataMap, JsonSchema } from "../../core/base/data.js";
import type { Workspace } from "../../project/workspace.js";
import type { Environment } from "../../prompt/templates/environment.js";

/** What a request is served with. */
export interface Serving {
  readonly workspace: Workspace;
  readonly environment: Environment;
  /** The budget of a result whose call names none, where the server was started with one. */
  readonly maxTokens?: number;
}

/** A tool. Its description is for the model, and says when to use it. */
export interface ToolSpec {
  readonly description: string;
  readonly properties: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  /** It writes the audit record, which is the only file that a tool may write. */
  readonly writes?: true;
  /** The arguments have been checked, and have their defaults. */
  run(serving: Serving, args: DataMap): Promise<string>;
}
