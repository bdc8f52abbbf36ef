import type { Feature, FeatureChild } from "@cucumber/messages";
import type { Outline, Reader } from "iori-prompt";
import { load } from "./load.js";

type Part = Pick<Feature, "keyword" | "name" | "location"> & Partial<Pick<Feature, "tags">>;

/** A part starts at its tags, which often hold the IDs of what it tests. */
const headingOf = ({ keyword, name, location, tags = [] }: Part, level: number) => ({
  line: tags[0]?.location.line ?? location.line,
  level,
  text: name ? `${keyword}: ${name}` : keyword,
});

const headingsOf = (children: readonly FeatureChild[], level: number): Outline["headings"] =>
  children.flatMap(({ rule, background, scenario }) => [
    headingOf((rule ?? background ?? scenario) as Part, level),
    ...headingsOf(rule?.children ?? [], level + 1),
  ]);

export const gherkin: Reader = {
  name: "gherkin",
  files: "*.feature",
  read(text) {
    const { AstBuilder, GherkinClassicTokenMatcher, Parser }: typeof import("@cucumber/gherkin") =
      load("@cucumber/gherkin");
    const { feature } = new Parser(new AstBuilder(() => ""), new GherkinClassicTokenMatcher()).parse(text);
    return (
      feature && {
        title: feature.name || undefined,
        headings: [headingOf(feature, 1), ...headingsOf(feature.children, 2)],
      }
    );
  },
};
