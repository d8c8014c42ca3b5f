import type { Errand } from "./store.js";

export function render(errands: Errand[]): string {
  const left = errands.filter((errand) => !errand.done).length;
  const items = errands.map((errand) => `<li>${errand.title}</li>`).join("");
  return `<ul>${items}</ul><p role="status">${left} left</p>`;
}
