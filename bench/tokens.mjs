// The error of skillc's token estimate against the o200k_base tokenizer. It needs Node 24, and the peers of `npm run bench`.
// Usage: node bench/tokens.mjs FILE...
import { readFileSync } from "node:fs";
import { estimateTokens } from "../src/util/tokens.ts";
import { encode } from "./peers/node_modules/gpt-tokenizer/esm/encoding/o200k_base.js";

const errors = process.argv
  .slice(2)
  .map((file) => readFileSync(file, "utf8"))
  .map((text) => estimateTokens(text) / encode(text).length - 1);
const sizes = errors.map(Math.abs).sort((a, b) => a - b);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const at = (share) => percent(sizes[Math.floor(sizes.length * share)]);
console.log(
  `${errors.length} texts: mean error ${percent(errors.reduce((a, b) => a + b) / errors.length)}, median size ${at(0.5)}, 95th percentile ${at(0.95)}`,
);
