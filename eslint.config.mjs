import { createRequire } from "node:module";

// scripts/lint installs the linters outside the checkout, and names their folder in NODE_PATH.
const js = createRequire(import.meta.url)("@eslint/js");

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals.
      "no-undef": "off",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
    },
  },
];
