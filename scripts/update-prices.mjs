#!/usr/bin/env node
// Writes prices.tsv from the version of genai-prices that is installed in tools/prices.
// docs/cost.md has the steps.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { calcPrice, findProvider } from "../tools/prices/node_modules/@pydantic/genai-prices/dist/index.js";

/** @import { ConditionalPrice, MatchLogic, ModelInfo, ModelPrice, TieredPrices } from "../tools/prices/node_modules/@pydantic/genai-prices/dist/index.js" */

const LIST = "@pydantic/genai-prices";
const INSTALLED = new URL(`../tools/prices/node_modules/${LIST}/`, import.meta.url);
const OUTPUT = new URL("../runtime/src/main/resources/prices.tsv", import.meta.url);

/** Each maker's own models. Those with open weights have no one price, since anyone may serve them. */
const MAKERS = { anthropic: /^claude-/, openai: /^(gpt-(?!oss)|o\d)/, google: /^gemini-/ };

/** Their tokens are not all text, and Assay counts only one kind. */
const OTHER_MEDIA = /audio|embedding|image|live|omni|realtime|transcribe|tts/;

/** Ids that agents send, and that the list has only as patterns. */
const VARIANTS = ["gemini-3.1-pro-preview-customtools"];

/**
 * The ids that a rule spells out. A prefix counts only as a whole id, or it would fit later models too.
 * @param {MatchLogic} rule
 * @returns {string[]}
 */
function idsIn(rule) {
  if ("or" in rule) return rule.or.flatMap(idsIn);
  if ("equals" in rule) return [rule.equals];
  return "starts_with" in rule && !/([-@]|-20\d\d)$/.test(rule.starts_with) ? [rule.starts_with] : [];
}

/**
 * The ids that the list itself prices as this model, with dots as hyphens, as Assay looks them up.
 * @param {string} providerId
 * @param {ModelInfo} model
 * @returns {string[]}
 */
function idsOf(providerId, model) {
  const ids = [model.id, ...idsIn(model.match), ...VARIANTS]
    .filter((id) => calcPrice({}, id, { providerId })?.model.id === model.id)
    .map((id) => id.toLowerCase().replaceAll(".", "-"));
  return [...new Set(ids)];
}

/**
 * The four prices, and then the size of prompt above which four others hold, if there is one.
 * @param {string} id
 * @param {ModelPrice} prices
 * @returns {number[]}
 */
function columnsOf(id, prices) {
  const { input_mtok: input, output_mtok: output } = prices;
  if (input === undefined || output === undefined) throw new Error(`${id} has no price for input or output`);
  /** @type {(number | TieredPrices)[]} */
  const four = [input, output, prices.cache_read_mtok ?? input, prices.cache_write_mtok ?? input];
  const sizes = new Set(four.flatMap((price) => (typeof price === "number" ? [] : price.tiers.map((tier) => tier.start))));
  if (sizes.size > 1) throw new Error(`${id} has more than two sizes of prompt`);
  const usual = four.map((price) => (typeof price === "number" ? price : price.base));
  const long = four.map((price) => (typeof price === "number" ? price : (price.tiers[0]?.price ?? price.base)));
  return sizes.size === 0 ? usual : [...usual, ...sizes, ...long];
}

/**
 * A row for the price on the list's date, and one for each change that is announced.
 * @param {string[]} ids
 * @param {ModelInfo} model
 * @param {string} date
 * @returns {string[]}
 */
function rowsOf(ids, model, date) {
  /** @type {ConditionalPrice[]} */
  const periods = Array.isArray(model.prices) ? model.prices : [{ prices: model.prices }];
  /** @type {Map<string, ModelPrice>} */
  const byStart = new Map();
  for (const { constraint, prices } of periods) {
    if (constraint?.type === "time_of_date") throw new Error(`${model.id} has prices by the time of day`);
    byStart.set(constraint && constraint.start_date > date ? constraint.start_date : "-", prices);
  }
  return [...byStart].map(([start, prices]) => [ids.join(" "), start, ...columnsOf(model.id, prices)].join("\t"));
}

/**
 * @param {string} date
 * @returns {string[]}
 */
function allRows(date) {
  return Object.entries(MAKERS).flatMap(([providerId, own]) => {
    const provider = findProvider({ providerId });
    if (!provider) throw new Error(`the list has no provider ${providerId}`);
    return provider.models
      .filter((model) => own.test(model.id) && !OTHER_MEDIA.test(model.id) && !model.deprecated)
      .flatMap((model) => {
        const ids = idsOf(providerId, model);
        return ids.length === 0 ? [] : rowsOf(ids, model, date);
      });
  });
}

/** @type {{ version: string, license: string, homepage: string }} */
const { version, license, homepage } = JSON.parse(readFileSync(new URL("package.json", INSTALLED), "utf8"));
/** @type {Record<string, string>} */
const released = JSON.parse(execFileSync("npm", ["view", LIST, "time", "--json"], { encoding: "utf8" }));
const date = released[version].slice(0, 10);
const header = [
  `genai-prices ${version} of ${date}, by Pydantic (${license} licence, ${homepage})`,
  "Written by scripts/update-prices.mjs. Do not edit it.",
  "",
  "Columns: the model's ids; the first day of the price, or -; US dollars for a million tokens of input,",
  "output, cache reads and cache writes; then perhaps a size of prompt, and the same four for any above it.",
  "",
  ...readFileSync(new URL("LICENSE", INSTALLED), "utf8").trim().split("\n"),
];
writeFileSync(OUTPUT, [...header.map((line) => `# ${line}`.trimEnd()), ...allRows(date), ""].join("\n"));
