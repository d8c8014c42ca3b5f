import { badge } from "./badge.js";
import type { Errand } from "./store.js";

export function render(errands: Errand[]): string {
  return `${badge(errands)}<ul>${errands.map((errand) => `<li>${errand.title}</li>`).join("")}</ul>`;
}
