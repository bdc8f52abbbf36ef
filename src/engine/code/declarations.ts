// What the first line of a statement defines. That depends on where it stands: in a class, `size(x)` declares a method, and
// in a function it is a call.
import type { Language } from "./languages.js";
import type { Statement } from "./statements.js";

export type DefinitionKind = "function" | "type" | "constant" | "property";

/** What the statements inside another one are. A `list` holds the members of an enum or of Go's `const (…)`. */
export type DeclarationScope = "file" | "type" | "list" | "object" | "body";

export interface Declaration {
  readonly name?: string;
  readonly kind?: DefinitionKind;
  /** The scope of its children. */
  readonly inner: DeclarationScope;
}

const NAME = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`;
const pattern = (source: string) => new RegExp(source.replaceAll("NAME", () => NAME));

export const ANNOTATION =
  /^(?:@(?!interface\b)[\w.:]+(?:\((?:[^()]|\([^()]*\))*(?:\)|$))?|#?\[[A-Za-z].*?(?:\]+|$)|template ?<.*>)\s*/;
const MODIFIER =
  /^(?:export|default|declare|pub(?:\([\w ]+\))?|public|(?:file)?private(?:\(set\))?|protected|internal|static|final|abstract|sealed|open|override|virtual|async|suspend|inline|unsafe|extern(?: "")?|external|readonly|partial|data|value|inner|annotation|companion|const|constexpr|lateinit|late|lazy|weak|mutating|nonisolated|operator|infix|tailrec|actual|expect|required|convenience|indirect|base|factory|typedef|ref|get|set|local)\s+(?=[\w(*#@$~])/;
const NO_NAME =
  /^(?:if|for|foreach|while|switch|catch|return|await|new|throw|else|do|try|using|import|package|part|library|export|case|typeof|sizeof|function|lock|yield|break|continue|goto|friend|super|this|operator)\b(?!\w)/;

/** The name after a keyword, past a receiver, type parameters or an owner. */
const AFTER_KEYWORD = pattern(
  String.raw`^\*?\s*(?:\([^()]*\)\s*|<.*?>\s+|(?:class|struct|mut) )?(?:[\w.:]+(?:<.*?>)?\??(?:\.|::))?&?(NAME|\x60.+\x60)`,
);
const TYPED_FUNCTION = pattern(String.raw`^([^=(){};]*?)(NAME)\s*(?:<[^()=]*>)?\??\s*\(`);
const TYPED_VALUE = pattern(
  String.raw`^[^=(){};]*?[\w>\]?*&)][\s*&]+(?:\w+\.)?(NAME)\s*(?:\[[^\]]*\]\s*)*(?:async\s*)?(?:[=;{,]|$)`,
);
const ASSIGNED = pattern(
  String.raw`^#?(?:[\w?|]+ (?=\$)|(?:module\.)?exports\.|self\.)?\$?(NAME)[?!]?(?::(?!:)| : |\s*=(?![=~]))`,
);
const HOLDS_FUNCTION = /^[^=]*[=:]\s*(?:async\b|function\b|(?:<.*>)?\(.*\)[^=]*=>|\w+ =>|\(\{?$)/;

const OTHER: Declaration = { inner: "body" };

/** Strips annotations and modifiers, as far as a keyword that starts a definition. */
function keywordIn(head: string, { types, functions, values }: Language): { keyword?: string; rest: string } {
  const keywords = [types, functions, values];
  const wordOf = (text: string) => /^[#@]?\w+!?(?=[\s*<(]|$)/.exec(text)?.[0] ?? "";
  const isKeyword = (word: string) => keywords.some((words) => words.includes(word));
  for (let rest = head; ; ) {
    const word = wordOf(rest);
    const after = rest.slice(word.length).trimStart();
    // In `const fn`, `const enum` and `class func`, the second word says what it is.
    if (word === "enum" && after.startsWith("class ")) return { keyword: word, rest: after };
    const isModifier = isKeyword(wordOf(after)) && /^\w+ [\w<(]/.test(after) && word !== "record";
    if (isKeyword(word) && !isModifier) return { keyword: word, rest: after };

    const skipped = isKeyword(word) ? `${word} ` : (ANNOTATION.exec(rest) ?? MODIFIER.exec(rest))?.[0];
    if (!skipped) return { rest };
    rest = rest.slice(skipped.length).trimStart();
  }
}

function valueDeclaration(name: string, text: string, scope: DeclarationScope): Declaration {
  if (HOLDS_FUNCTION.test(text)) return { name, kind: "function", inner: "body" };
  const isCapitals = /^[A-Z][A-Z\d_]+$/.test(name);
  if (scope === "body" && !isCapitals) return OTHER;
  const kind = scope === "file" || scope === "list" || isCapitals ? "constant" : "property";
  return { name, kind, inner: /[=:]\s*(?:Object\.freeze\()?\{$/.test(text) ? "object" : "body" };
}

function byKeyword(
  keyword: string,
  rest: string,
  scope: DeclarationScope,
  language: Language,
): Declaration | undefined {
  if (rest === "(") return { inner: scope === "body" && keyword !== "type" ? "body" : "list" };
  const isType = language.types.includes(keyword) || keyword === "enum";
  const [found = "", name] = AFTER_KEYWORD.exec(rest) ?? [];
  // These only add members to a type that is defined elsewhere, or that has no name.
  if (isType && (!name || keyword === "impl")) return { inner: keyword === "enum" ? "list" : "type" };
  if (!name) return undefined;
  if (language.functions.includes(keyword))
    return keyword === "func" && !/^\s*[(<[]/.test(rest.slice(found.length))
      ? OTHER
      : { name, kind: "function", inner: "body" };
  // A class of JavaScript has no `const`, so one that is not at the top is a local variable.
  if (!isType) return valueDeclaration(name, rest, language.members === "method" && scope !== "file" ? "body" : scope);
  // `struct pond *find(…)` only uses the type, and `type Pond,` imports one.
  const isUse = /^(?:,| as |$)/.test(rest.slice(found.length)) && keyword === "type";
  if (
    isUse ||
    (keyword === "struct" &&
      language.members === "typed" &&
      /^(?:;|[ *]+(?!where|final)\w)/.test(rest.slice(found.length)))
  )
    return undefined;
  return {
    name,
    kind: "type",
    inner: keyword === "enum" ? "list" : keyword === "namespace" || keyword === "mod" ? "file" : "type",
  };
}

function byShape(text: string, scope: DeclarationScope, { members }: Language): Declaration | undefined {
  if (NO_NAME.test(text)) return undefined;
  // A type may have brackets of its own.
  const plain = members === "typed" ? text.replace(/Function(?:<.*?>)?\([^()]*\)|(?<=^|<)\([^()]*\)/g, "T") : text;
  const [, before = "", called] = TYPED_FUNCTION.exec(plain) ?? [];
  const isMember = scope === "type" || scope === "list";
  const opensBody = /\)(?::.*)? \{$/.test(text) && !/=> \{$|function/.test(text);
  const isFunction =
    members === "typed"
      ? isMember ||
        (scope === "file" ? /[\s*&:~]$/.test(before) || opensBody : /^[\w<>[\], ]+ $/.test(before) && /\{$/.test(text))
      : members === "method"
        ? /^[*#]?$/.test(before) && (isMember || scope === "object" || opensBody)
        : isMember && called === "init";
  if (called && isFunction) return { name: called, kind: "function", inner: "body" };
  const [, name] = ((members === "typed" && TYPED_VALUE.exec(plain)) || ASSIGNED.exec(text)) ?? [];
  return name && scope !== "body" ? valueDeclaration(name, text, scope) : undefined;
}

export function declarationOf(
  { head, bracket, children: [next] }: Statement,
  scope: DeclarationScope,
  language: Language,
): Declaration {
  if (language.members === "key") {
    const name = /^(?:\[+([\w.-]+)\]+$|["']?([\w.-]+)["']?\s*[:=])/.exec(head)?.slice(1).find(Boolean);
    return { name, kind: name ? "property" : undefined, inner: scope };
  }
  const { keyword, rest } = keywordIn(head.replace(/^# +/, "#"), language);
  const declared = keyword && byKeyword(keyword, rest, scope, language);
  if (declared) return declared;
  const member = scope === "list" && /^(?:case )?([A-Za-z]\w*)\s*(?:[,;=({]|$|[\w.[\]*]+ *(?:=|$))/.exec(rest)?.[1];
  if (member && !NO_NAME.test(member) && !(language.members === "typed" && /^\S+ +\w/.test(rest)))
    return { name: member, kind: "constant", inner: "body" };
  // Parameters and the items of a list define nothing.
  if (bracket === "(" || bracket === "[") return OTHER;
  const isTransparent = /^(?:(?:public|private|protected):|private$|#|"" \{|global \{|<script|class <<)/.test(rest);
  if (isTransparent || (scope === "file" && /^(?:if|try)\b.*:$/.test(rest))) return { inner: scope };
  const text = keyword ? `${keyword} ${rest}` : rest;
  // A long return type may have a line of its own.
  const goesOn =
    language.members === "typed" && scope !== "body" && next?.bracket === bracket && /^\w+\(/.test(next.head);
  return byShape(goesOn ? `${text} ${next.head}` : text, scope, language) ?? OTHER;
}
