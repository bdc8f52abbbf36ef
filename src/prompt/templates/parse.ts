import lexer from "nunjucks/src/lexer.js";
import parser, { type Node } from "nunjucks/src/parser.js";
import { messageOf, raise } from "../../core/base/error.js";
import { placeOf, TemplateFault } from "./fault.js";

const AS_TEXT = "To print such text as it is, put it between {% raw %} and {% endraw %}.";

/** The syntax tree of a template. The overrides catch the faults that Nunjucks lets pass, or leaves without a place. */
export function parse(source: string, file: string): Node {
  const tokens = lexer.lex(source, { trimBlocks: true, lstripBlocks: true });
  const reader = new parser.Parser(tokens);
  const fault = (message: string, at: { lineno: number; colno: number }, hint?: string) =>
    new TemplateFault("TEMPLATE_SYNTAX", `syntax error (${message})`, placeOf(file, at), hint);

  let lastOpened = { lineno: 0, colno: 0 };
  const nextToken = tokens.nextToken.bind(tokens);
  tokens.nextToken = () => {
    if (!tokens.in_code && source[tokens.index] === "{") {
      lastOpened = { lineno: tokens.lineno, colno: tokens.colno };
      // `{#anchor}` and `${#list[@]}` would open a comment, and the text up to a later `#}` would vanish.
      if (/^\{#[^\s-]/.test(source.slice(tokens.index, tokens.index + 3))) {
        throw fault('"{#" opens a comment, and a space must follow it', lastOpened, AS_TEXT);
      }
    }
    return nextToken();
  };

  const open: { value: string; lineno: number; colno: number }[] = [];
  const parseStatement = reader.parseStatement.bind(reader);
  reader.parseStatement = () => {
    open.push({ value: `${reader.peekToken()?.value}`, ...lastOpened });
    const statement = parseStatement();
    open.pop();
    return statement;
  };

  const parseAggregate = reader.parseAggregate.bind(reader);
  reader.parseAggregate = () => {
    const token = reader.peekToken();
    return parseAggregate() ?? raise(fault(`unexpected token: ${token?.value}`, token ?? tokens));
  };

  // Only `raw` calls this. Unanchored, its pattern is quadratic, and an unclosed block would pass in silence.
  const extractRegex = tokens._extractRegex.bind(tokens);
  tokens._extractRegex = (pattern) => {
    const found = extractRegex(new RegExp(`^${pattern.source}`));
    if (!found) throw fault("{% raw %} is never closed", lastOpened);
    return found;
  };

  try {
    return reader.parseAsRoot();
  } catch (error) {
    if (error instanceof TemplateFault || error instanceof RangeError) throw error;
    const { lineno, colno } = error as { lineno?: number; colno?: number };
    const reason = messageOf(error).replace(/^\w+: /, "");
    if (lineno && colno) throw fault(reason, { lineno: lineno - 1, colno: colno - 1 });
    if (reason === "unexpected end of comment") throw fault('"#}" closes no comment', tokens, AS_TEXT);
    if (tokens.index < source.length) throw fault(error instanceof TypeError ? "a malformed tag" : reason, tokens);
    const block = tokens.in_code || reason.includes("comment") ? undefined : open.at(-1);
    if (block) throw fault(`{% ${block.value} %} is never closed`, block, `End it with {% end${block.value} %}.`);
    throw fault("a tag is never closed", lastOpened, AS_TEXT);
  }
}
