// How much longer an analysis will take, from the pace at which its progress bar has moved.
const summary = document.getElementById("summary");
let first = null;

function estimate() {
  const bar = summary.querySelector("[data-state=analysing] progress");
  // Time in the queue would make the pace look slow.
  if (!bar || !summary.querySelector("[data-wait-time]")) return (first = null);
  first ??= { at: performance.now(), share: bar.value };
  const gained = bar.value - first.share;
  if (gained < 0.02) return;
  const minutes = ((performance.now() - first.at) / 60_000) * ((1 - bar.value) / gained);
  summary.querySelector("[data-wait-time]").textContent =
    minutes < 1 ? "Less than a minute is left." : `About ${Math.ceil(minutes)} minutes are left.`;
}

new MutationObserver(estimate).observe(summary, { childList: true });
estimate();
