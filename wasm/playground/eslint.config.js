import shared from "../eslint.config.js";

export default [
  { ignores: ["site"] },
  ...shared,
  { languageOptions: { parserOptions: { tsconfigRootDir: import.meta.dirname } } },
];
