import { IoriPromptError, lines } from "../../core/base/error.js";
import { MASK } from "../../core/base/text.js";
import type { Item } from "../../core/contracts/context.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { isSeed } from "../../core/select/via.js";
import type { PresetContext, SpecSummary } from "../presets/plugin.js";
import { hasLines } from "../presets/renderers.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { TemplateStack } from "../presets/template-stack.js";
import { renderStack } from "../presets/template-stack.js";
import { type Environment, variablesOf } from "../templates/environment.js";

const summary = ({ id, title, role, kind, scope, file, focus, sections }: Item): SpecSummary => ({
  id,
  title,
  role,
  kind,
  scope,
  file,
  focus,
  ...((focus.includes(MASK) || sections.some(({ body }) => body.includes(MASK))) && { masked: true }),
});

/** Renders a preset's templates. `now` is set if one used the time. */
export function renderInstructions(preset: ResolvedPreset, context: PresetContext, environment: Environment) {
  const { language, items, inputs, work } = context;
  const seeds = items.filter(isSeed).map(summary);
  const specs = items.map(summary);
  let now: string | undefined;
  const noteTime = (datetime: string) => {
    now = datetime;
  };
  const render = (stack: TemplateStack) =>
    renderStack(stack, language, (parentText) => {
      const variables = {
        ...{
          preset: preset.name,
          language,
          seeds,
          specs,
          work,
          lines_shown: (preset.renderer === "cited" || preset.renderer === "compact") && items.some(hasLines),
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
  const [system, user] = [render(preset.templates.system_template), render(preset.templates.user_template)];
  const examples = preset.exampleTemplates.flatMap((example, place) => {
    const pair = (["user", "assistant"] as const).map((role): Turn => ({ role, content: render(example[role]) }));
    const said = pair.filter(({ content }) => content !== "");
    if (said.length !== 1) return said;
    const headline = `examples[${place}] of preset ${preset.name} has only its ${said[0]?.role} text`;
    throw new IoriPromptError(
      "TEMPLATE_RENDER",
      lines(headline, "An example is left out only where both of its texts are empty."),
    );
  });
  return { system, examples, user, now };
}
