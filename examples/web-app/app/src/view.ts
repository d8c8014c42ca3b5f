import type { Errand } from "./store.js";

export function render(errands: Errand[]): string {
  return `<ul>${errands.map((errand) => `<li>${errand.title}</li>`).join("")}</ul>`;
}
