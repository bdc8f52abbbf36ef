// The public `cosmiconfig()` first reads, and may run, `.config/config.js` in the working folder, and lets that file
// change where we search. Its Explorer does neither. That is not public API, so package.json pins the exact version.

declare module "cosmiconfig/dist/ExplorerSync.js" {
  import type { OptionsSync, PublicExplorerSync } from "cosmiconfig";

  export const ExplorerSync: new (options: Partial<OptionsSync> & { moduleName: string }) => PublicExplorerSync;
}
