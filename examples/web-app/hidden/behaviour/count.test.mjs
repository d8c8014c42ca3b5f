import assert from "node:assert/strict";
import test from "node:test";
import { render } from "./dist/view.js";

const text = (...done) =>
  render(done.map((done) => ({ title: "Errand", done }))).replace(/<[^>]*>/g, " ");

test("counts the errands that are not done", () => assert.match(text(false, true, false), /\b2 left/));
test("counts an empty list", () => assert.match(text(), /\b0 left/));
