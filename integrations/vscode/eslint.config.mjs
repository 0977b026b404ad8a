import typescript from "typescript-eslint";

export default [
  ...typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  // The parts of the HTML report's script share one scope.
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
];
