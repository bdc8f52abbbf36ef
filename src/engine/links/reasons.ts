// Why a text and a piece of code are linked. The engine passes these on as data, and results put them in words.
export type Reason =
  | { readonly kind: "cited"; readonly at: string; readonly how?: "ambiguous" | "verdict" }
  | { readonly kind: "named"; readonly by: string }
  | { readonly kind: "words"; readonly terms: readonly string[]; readonly inContext?: boolean }
  | { readonly kind: "changedTogether"; readonly feature?: string }
  | { readonly kind: "changedLately" | "inDiff" | "modelTest" }
  | { readonly kind: "defines" | "calls" | "watched" | "usedDefinition"; readonly name: string }
  | { readonly kind: "tests" | "testedBy"; readonly file: string }
  | { readonly kind: "oldValue"; readonly value: string }
  | { readonly kind: "likely"; readonly id: string; readonly as: "code" | "test" }
  | { readonly kind: "commit"; readonly commit: string }
  | { readonly kind: "ranker"; readonly name: string };

function describe(reason: Reason): string {
  switch (reason.kind) {
    case "cited":
      if (reason.how === "verdict") return `${reason.at} is the evidence of its verdict`;
      return `${reason.at} cites ${reason.how ? "its ID, perhaps of another feature" : "it"}`;
    case "named":
      return `named by ${reason.by}`;
    case "words":
      return `${reason.inContext ? "its tasks and design match" : "matches"} ${reason.terms.slice(0, 4).join(", ")}`;
    case "changedTogether":
      return `changed with ${reason.feature ?? "this feature"}`;
    case "changedLately":
      return "changed lately";
    case "inDiff":
      return "changed by the diff";
    case "modelTest":
      return "is a test to go by";
    case "defines":
    case "calls":
      return `${reason.kind} ${reason.name}`;
    case "watched":
      return `its verdict relies on ${reason.name}`;
    case "usedDefinition":
      return `defines ${reason.name}, which other shown code uses`;
    case "tests":
      return `tests ${reason.file}`;
    case "testedBy":
      return `is tested by ${reason.file}`;
    case "oldValue":
      return `still has ${reason.value}`;
    case "likely":
      return `likely ${reason.as === "code" ? "builds" : "tests"} ${reason.id}`;
    case "commit":
      return `changed by commit ${reason.commit.slice(0, 8)}, which ticked its task`;
    case "ranker":
      return `scored by the ranker ${reason.name}`;
  }
}

export const describeReasons = (reasons: readonly Reason[]): string[] => [...new Set(reasons.map(describe))];
