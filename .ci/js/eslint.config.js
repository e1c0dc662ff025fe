import js from "@eslint/js";

/** @type {import("eslint").Linter.Config[]} */
export default [js.configs.recommended, { languageOptions: { globals: { document: "readonly" } } }];
