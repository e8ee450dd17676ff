// The packages are found through NODE_PATH, which .ci/lint sets.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { sourceType: "commonjs", globals: globals.node } }];
