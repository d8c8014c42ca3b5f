import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // The page joins its scripts into one, so they share names. The type checker sees them together.
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["scripts/*.mjs"],
    languageOptions: { sourceType: "module" },
    rules: { "no-unused-vars": ["error", { vars: "all" }] },
  },
];
