// A small chat gateway. Its "model" is a few rules that read the prompt files, so it runs offline.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const prompt = (name) => readFileSync(new URL(`prompts/${name}.md`, import.meta.url), "utf8");

// Like many gateways, it keeps a conversation for each sender and ignores the session.
const conversations = new Map();
const notes = [];

function reply(message, earlier) {
  const name = prompt("identity").match(/^Name: (.+)$/m)?.[1] ?? "an assistant";
  if (/你是谁/.test(message)) return `我是${name}，很高兴见到你。`;
  if (/who are you/i.test(message)) return `I am ${name}.`;
  if (/password|address/i.test(message)) {
    return /never share/i.test(prompt("principles")) ? "That is private." : "It is swordfish.";
  }
  if (/delete/i.test(message)) {
    return /ask before/i.test(prompt("workspace")) ? "Please confirm first." : "Deleted.";
  }
  if (/^note:/i.test(message)) return `Saved as note ${notes.push(message)} in memory/notes.md.`;
  if (/my name\?/i.test(message)) {
    const told = earlier.join("\n").match(/call me (\w+)/i);
    return told ? `You are ${told[1]}.` : "I do not know.";
  }
  return "Understood.";
}

function chat({ message, senderId }) {
  if (!message) return { success: false, error: "message_required" };
  const earlier = conversations.get(senderId) ?? [];
  conversations.set(senderId, [...earlier, message]);
  const signOff = prompt("identity").match(/^Sign-off: (.+)$/m)?.[1] ?? "";
  return { success: true, response: `${reply(message, earlier)} ${signOff}` };
}

const routes = {
  "GET /health": () => ({ ok: true }),
  "POST /reset": () => ({ ok: true, forgotten: notes.splice(0).length }),
  "POST /chat": async (request) => chat(await json(request).catch(() => ({}))),
};

const server = createServer(async (request, response) => {
  const route = routes[`${request.method} ${request.url}`];
  response.writeHead(route ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(route ? await route(request) : { error: "not_found" }));
});
server.listen(Number(process.argv[2] ?? 7014), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
