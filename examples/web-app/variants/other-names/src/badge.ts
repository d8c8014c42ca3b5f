import type { Errand } from "./store.js";

export const badge = (all: Errand[]): string =>
  `<output role="status">${all.reduce((open, one) => open + Number(!one.done), 0)} left</output>`;
