import type { Item } from "../contracts/context.js";
import type { TemplateKey } from "../presets/layer.js";
import type { PresetContext, SpecSummary } from "../presets/plugin.js";
import { hasLines } from "../presets/renderers.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import { renderStack } from "../presets/template-stack.js";
import { isSeed } from "../select/via.js";
import { type Environment, variablesOf } from "../templates/environment.js";

const summary = ({ id, title, role, kind, scope, file, focus }: Item): SpecSummary => ({
  id,
  title,
  role,
  kind,
  scope,
  file,
  focus,
});

/** Renders a preset's two templates. `now` is set if either used the time. */
export function renderInstructions(preset: ResolvedPreset, context: PresetContext, environment: Environment) {
  const { language, items, inputs, work } = context;
  const seeds = items.filter(isSeed).map(summary);
  const specs = items.map(summary);
  let now: string | undefined;
  const noteTime = (datetime: string) => {
    now = datetime;
  };
  const render = (key: TemplateKey) =>
    renderStack(preset.templates[key], language, (parentText) => {
      const variables = {
        ...{
          preset: preset.name,
          language,
          seeds,
          specs,
          work,
          lines_shown: preset.renderer === "cited" && items.some(hasLines),
        },
        get parent() {
          return parentText();
        },
      };
      return variablesOf(
        environment,
        Object.defineProperties(variables, Object.getOwnPropertyDescriptors(inputs)),
        noteTime,
      );
    });
  const [system, user] = [render("system_template"), render("user_template")];
  return { system, user, now };
}
