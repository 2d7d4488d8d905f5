// Time spent on an item. A long gap between two actions is a break, and counts only in part.

const LONGEST_GAP_SECONDS = 120;

export function timeSpentOn(currentTask) {
  let last = performance.now();
  function tick() {
    const task = currentTask();
    const gap = Math.min((performance.now() - last) / 1000, LONGEST_GAP_SECONDS);
    if (task) task.seconds = (task.seconds ?? 0) + gap;
    last = performance.now();
  }
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, tick, { capture: true });
  return { restart: () => (last = performance.now()) };
}
