// Connects the product's chat loop to Assay's events. docs/application.md has the protocol.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { chat } from "./app.mjs";

const emit = (type, fields) => console.log(JSON.stringify({ type, ...fields }));
const { history, system } = JSON.parse(readFileSync(process.env.ASSAY_CONTEXT, "utf8"));
const messages = [...history, { role: "user", text: await text(process.stdin) }];

emit("start", { protocol: 1, version: "1.0", tools: ["find_order"] });
const answer = await chat(system ?? "", messages, (name, args, result) =>
  emit("tool", { name, arguments: args, result }),
);
emit("message", { text: answer });
emit("end");
