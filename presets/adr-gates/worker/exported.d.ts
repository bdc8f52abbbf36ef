// What `iori-prompt presets --export` writes before a deploy.
declare module "*/presets.json" {
  const exported: import("iori-prompt").StoredPreset[];
  export default exported;
}
