// What we know of how source code is laid out, in any language. Globs are on paths, as in `Conventions`.

import { wordList } from "../../core/base/text.js";

export const CODE_CONVENTIONS = {
  /** Others' code, what a tool wrote, and local settings. Each goes by why it is skipped. */
  notOurs: {
    vendored: wordList("third_party third-party thirdparty bower_components .yarn .venv venv site-packages"),
    generated:
      wordList(`__generated__ __snapshots__ *.min.* *.bundle.* *.{js,mjs,cjs,ts,css}.map *.snap *.generated.* *_generated.* *.gen.*
      *.g.* *.freezed.* *.pb.* *_pb2.* *.designer.* *.pbxproj`),
    "lock file":
      wordList(`*.lock *.lockb *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum
      package.resolved .terraform.lock.hcl iori-prompt.lock.json`),
    "our own report": ["iori-prompt.audit.json"],
  },
  /** A folder of such a name is a tool's where it stands beside a manifest or among assets. Elsewhere it is a package like any other. */
  toolFolders: {
    vendor: "vendored",
    vendors: "vendored",
    vendored: "vendored",
    pods: "vendored",
    dist: "generated",
    generated: "generated",
    coverage: "generated",
  },
  manifests: wordList(
    "package.json go.mod composer.json Gemfile Cargo.toml pyproject.toml setup.py Podfile pubspec.yaml pom.xml build.gradle build.gradle.kts",
  ),
  assetFolders: /^(?:static|assets|public|wwwroot|resources|js|javascripts?|css|lib|libs)$/,
  /** A file that makes its folder a package of the project's own. */
  packageFile: /^__init__\.py$|^mod\.rs$|\.(?:go|java|kt|cs)$/,

  /** Ours, but settings and no code. */
  notCode: wordList(".gitignore .gitattributes .gitmodules .env.* *.pem *.key iori_spec_config.*"),
  /** How a tool says so in a comment at the top of a file. It speaks of the file, and not of what the file makes. */
  generatedMark:
    /^\W*(?:@generated\b(?!\w)|auto-?generated(?:\W*$| (?:file|code|by|from|with)\b)|generated (?:by|from|with|code|file)\b.{0,160}do not (?:edit|modify)|(?:code|file) (?:auto-?)?generated (?:by|from)\b|(?:\w+[:!] )?this (?:\w+ )?(?:file|code) (?:is|was|has been) (?:auto-?|automatically )?generated\b|(?:automatically )?generated (?:by|code)\b[^\n]*\n?[^\n]*do not (?:edit|modify)|do not (?:edit|modify)\b.{0,80}generated\b)/im,
  /** These are not even opened. */
  noText:
    /\.(?:png|jpe?g|gif|webp|avif|ico|icns|svg|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|zip|gz|tgz|xz|bz2|7z|jar|wasm|so|dll|dylib|exe|bin|class|pyc|db|sqlite3?|xlsx?|docx?|pptx?|csv|tsv|log(?:\.\w+)?|jsonl)$/i,
  /** Data and prose, which have the work's words more often than they have its logic. */
  noLogic: /\.(?:json[c5]?|ya?ml|toml|xml|txt|rst|html?|arb|po|ini|plist|strings|properties)$|(?:^|\/)[^./]*$/i,
  /** A file is a test by the folder that it stands in, or by how its name starts or ends. */
  test: /(?:^|\/)(?:[Tt]ests?(?:[-_](?:utils?|helpers?|support|data))?|__tests__|e2e|cypress|spec(?=\/.*\.rb$)|fixtures?|testdata|mocks?|__mocks__|\w+[._-][Tt]ests?|\w+[a-z]Tests?|integration_test)\/|(?:^|\/)(?:test[_-][^/]*|conftest\.py|tests?\.\w+)$|[._-](?:tests?|spec|integ|e2e|cy)(?:-d)?\.\w+$|\.(?:feature|bats)$/,
  /** A class may be called so too, but not among the main sources of a build that keeps tests apart. */
  testClass: /^(?!(?:.*\/)?src\/\w*[mM]ain\/).*[a-z\d](?:Tests?|IT|Spec)\.\w+$/,
  /** The rest of the file is its tests. */
  inlineTests: /^#\[cfg\((?:all\()?test\b.*\n(?:#.*\n)*(?:pub\S* )?mod \w+ \{/m,
  prose: /\.(?:rst|txt|adoc|asciidoc|org|textile|tex)$|(?:^|\/)(?:licen[cs]e|copying|notice|authors)$/i,
  /** The last two are a row of a list of imports. */
  importLine:
    /^\s*(?:import|from|use|pub use|using|package|mod|require|#include|\} from)\b|= require\(|^\s+(?:\w+ )?"[\w./-]+"$|^\s+(?:type )?\w+,$/,
  /** Stems that say nothing of a file, so that its folder names it. */
  plainStems: /^(?:index|mod|lib|main|__init__|page|route)$/,
};
