// What we know of how source code is laid out, in any language. Globs are on paths, as in `Conventions`.

import { wordList } from "../../core/base/text.js";

export const CODE_CONVENTIONS = {
  /** Others' code, what a tool wrote, an agent's or a toolkit's own files, and local settings. */
  notOurs:
    wordList(`vendor vendors vendored third_party third-party thirdparty bower_components pods .yarn .venv venv site-packages
    dist generated __generated__ __snapshots__ coverage *.min.* *.bundle.* *.map *.snap *.generated.* *_generated.* *.gen.*
    *.g.* *.freezed.* *.pb.* *_pb2.* *.designer.* *.pbxproj .gitignore .gitattributes .gitmodules .env .env.* *.env .envrc *.pem *.key
    .specify .kiro .claude .cursor .codex .gemini .agents .windsurf .opencode .serena .bmad* _bmad .openspec.yaml
    iori_spec_config.* iori-prompt.lock.json`),
  /** How a tool says so at the top of a file. */
  generatedMark:
    /@generated|(?:auto-?|automatically )generated|generated (?:by|code|file).{0,120}do not (?:edit|modify)/is,
  /** These are not even opened. */
  noText:
    /\.(?:png|jpe?g|gif|webp|avif|ico|icns|svg|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|zip|gz|tgz|xz|bz2|7z|jar|wasm|so|dll|dylib|exe|bin|class|pyc|db|sqlite3?|xlsx?|docx?|pptx?|csv|tsv|log|jsonl|ipynb)$/i,
  /** Data and prose, which have the work's words more often than they have its logic. */
  noLogic: /\.(?:json[c5]?|ya?ml|toml|xml|txt|rst|html?|arb|po|ini|plist|strings|properties)$|(?:^|\/)[^./]*$/i,
  test: /(?:^|[/._-])(?:tests?|__tests__|e2e|fixtures?|testdata|mocks?|__mocks__)[/._-]|[._](?:spec|integ)\.\w+$|[a-z](?:Tests?|IT)(?:\.\w+$|\/)/,
  asksForTest: /\b(?:tests?|testing|e2e)\b|[._](?:test|spec)\.|テスト/i,
  /** Stems that say nothing of a file, so that its folder names it. */
  plainStems: /^(?:index|mod|lib|main|__init__|page|route)$/,
};
