// Numbers in words.

function percent(share) {
  if (share == null) return "–";
  const whole = Math.round(share * 100);
  return `${share > 1e-9 && share < 1 - 1e-9 ? Math.min(99, Math.max(1, whole)) : whole}%`;
}

function signed(number, format) {
  const size = format(Math.abs(number));
  return (Number(size) === 0 ? "" : number < 0 ? "−" : "+") + size;
}

const points = (difference) => signed(difference, (size) => Math.round(size * 100));
const difference = ({ estimate, lower, upper }) => `${points(estimate)} (${points(lower)} to ${points(upper)})`;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const rate = (one) => (one ? `${percent(one.estimate)} (${percent(one.lower)} to ${percent(one.upper)})` : "–");
const sum = (list, part) => list.reduce((total, one) => total + part(one), 0);

const AMOUNTS = {
  tokens: (count) => Math.round(count).toLocaleString("en"),
  "cost-usd": (cost) => `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`,
  "duration-ms": (time) => (time < 1000 ? `${Math.round(time)} ms` : `${(time / 1000).toFixed(1)} s`),
};
