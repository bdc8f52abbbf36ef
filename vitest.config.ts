import { defineConfig } from "vitest/config";

/** The tests of the main entry run as on an edge runtime, where no text can become code. */
const MAIN_ENTRY = [
  "test/{bundle,presets,replies}/*.test.js",
  "test/store/{load-preset,loader}.test.js",
  "test/templates/templates.test.js",
  "test/schema/schemas.test.js",
  "test/providers/sdks.test.js",
];

const shared = {
  // The tests run the built package as Node loads it, and many start the binary.
  test: {
    server: { deps: { external: [/\/dist\//], inline: [/\.json$/] } },
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
};

export default defineConfig({
  test: {
    // Most tests wait on other processes, so no core is kept free.
    maxWorkers: "100%",
    globalSetup: "test/global-setup.js",
    projects: [
      {
        ...shared,
        test: {
          ...shared.test,
          name: "main",
          include: MAIN_ENTRY,
          execArgv: ["--disallow-code-generation-from-strings"],
        },
      },
      {
        ...shared,
        test: {
          ...shared.test,
          name: "rest",
          include: ["test/**/*.test.js"],
          exclude: [...MAIN_ENTRY, "**/node_modules/**"],
        },
      },
    ],
  },
});
