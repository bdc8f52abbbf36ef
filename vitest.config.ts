import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "#precomputed": resolve(import.meta.dirname, "src") } },
  test: {
    include: ["test/**/*.test.js"],
    globalSetup: "test/global-setup.js",
    // The tests run the built package as Node loads it, and many start the binary.
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
