// What the binary has in the place of gpt-tokenizer/encoding/o200k_base. That module spends a third of a budgeted
// prompt's time on putting 200,000 tokens in a Map. Here the same encoder starts with the few that stand for bytes,
// and finds the rest in an index. This reaches into the encoder, so the binary inlines the version that was tested.
import { readFileSync } from "node:fs";
import { GptEncoding } from "gpt-tokenizer/GptEncoding";
import { readIndex } from "./token-index.js";

const ranks = new Array<string | number[]>(200_000);
for (const [rank, token] of JSON.parse(readFileSync(`${__dirname}/o200k.json`, "utf8"))) ranks[rank] = token;
const encoding = GptEncoding.getEncodingApi("o200k_base", () => ranks);

const { bytePairStringRankEncoder: known } = Reflect.get(encoding, "bytePairEncodingCoreProcessor");
const [inMap, inIndex] = [known.get.bind(known), readIndex(readFileSync(`${__dirname}/o200k.bin`))];
known.get = (token: string) => inMap(token) ?? inIndex(token);

export const { countTokens } = encoding;
