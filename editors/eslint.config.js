"use strict";

const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "commonjs" },
    // The type checker knows Node's globals, and finds undefined names.
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", strict: "error" },
  },
];
