import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import { noImportCircles } from "./scripts/lib/no-import-circles.mjs";

/** What each folder of src may import besides itself and protocol. */
const layers = {
  protocol: [],
  values: [],
  project: [],
  runner: ["values"],
  store: ["values"],
  session: ["values", "store", "project"],
  adapter: ["session"],
  mcp: ["session", "store", "project"],
  cli: ["adapter", "mcp", "session", "store", "project"],
  extension: ["project"],
};

function importsOf(layer) {
  const closed = Object.keys(layers).filter((other) => ![layer, "protocol", ...layers[layer]].includes(other));
  // The protocol has a folder `runner` of its own.
  const up = layer === "protocol" ? "{2,}" : "+";
  const patterns = [{ regex: `^(\\.\\./)${up}(${closed.join("|")})/`, message: "Imports point one way." }];
  if (layer !== "extension") patterns.push({ regex: "^vscode$", message: "Only src/extension imports vscode." });
  if (layer === "runner") {
    patterns.push({ regex: "^@langchain/", allowTypeImports: true, message: "A runner uses the user's own copy." });
  }
  return { files: [`src/${layer}/**/*.ts`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

/** The test client's requests, and the assertions that take time. */
const UNAWAITED = [
  "[callee.property.name=/^(go|where|request|launch|stopped|until|rewindTo|newThread|breakAt|waitFor|waitUntil)$/]",
  "[callee.name=/^(debug|delay)$/]",
  " > MemberExpression.callee:has(MemberExpression[property.name=/^(rejects|resolves|poll)$/])",
];

export default defineConfig(
  { ignores: ["dist", ".scratch", ".vscode-test"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }] },
  },
  {
    files: ["src/**/*.ts", "webview/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["{src,webview,test}/**/*.{ts,tsx}"],
    ignores: ["test/{fixtures,e2e/graphs}/**"],
    plugins: { local: { rules: { "no-import-circles": noImportCircles } } },
    rules: { "local/no-import-circles": "error" },
  },
  {
    // Oxlint leaves these out, as the types of their graphs are slow to work out. Here a promise is known by its name.
    files: ["test/**/*.{ts,tsx}"],
    ignores: ["test/{fixtures,e2e}/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...UNAWAITED.map((call) => ({ selector: `ExpressionStatement > CallExpression${call}`, message: "Await it." })),
      ],
    },
  },
  Object.keys(layers).map(importsOf),
  {
    files: ["webview/**/*.{ts,tsx}"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "/src/(?!protocol/)", message: "Webviews know only src/protocol." }] },
      ],
    },
  },
);
