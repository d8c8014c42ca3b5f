// A product's own chat loop and tools. It knows nothing of Assay, and its "model" is a few rules.
const orders = new Map([["A-17", "shipped"]]);

const tools = {
  find_order: ({ id }) => orders.get(id) ?? "unknown",
};

export async function chat(system, messages, onToolCall) {
  const asked = messages.filter((message) => message.role === "user").map(({ text }) => text);
  const id = asked.join("\n").match(/\b[A-Z]-\d+\b/)?.[0];
  if (!id) return "Which order do you mean?";
  const status = tools.find_order({ id });
  onToolCall("find_order", { id }, status);
  if (status === "unknown") return `I have no record of order ${id}.`;
  const tracking = /tracking page/i.test(system) ? " You can follow it on the tracking page." : "";
  return `Order ${id} has ${status}.${tracking}`;
}
