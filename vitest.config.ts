import { defineConfig } from "vitest/config";
import { scripts, templates } from "./tools/plugins.ts";

export default defineConfig({
  plugins: [templates, { ...scripts, enforce: "pre" }],
  test: {
    globalSetup: "test/support/global-setup.ts",
    projects: [
      { extends: true, test: { name: "unit", include: ["test/*.test.ts"], testTimeout: 60_000 } },
      {
        extends: true,
        test: { name: "windows", include: ["test/windows/*.test.ts"], testTimeout: 120_000, hookTimeout: 240_000 },
      },
      {
        extends: true,
        test: {
          name: "clients",
          include: ["test/clients/*.test.ts"],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          maxConcurrency: 3,
        },
      },
    ],
  },
});
