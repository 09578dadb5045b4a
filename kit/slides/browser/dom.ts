export const element = <Found extends Element = HTMLElement>(selector: string): Found =>
  document.querySelector<Found>(selector)!;

/** The action of each button, by its id. */
export function onClicks(actions: Record<string, () => void>): void {
  for (const [id, action] of Object.entries(actions)) element(`#${id}`).addEventListener("click", action);
}

/** Single-key shortcuts, which give way to a focused control that has its own use for the key. */
export function onKeys(actions: Record<string, () => void>): void {
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const target = event.target as Element;
    const isTaken =
      target.matches("input[type=text], select") ||
      (key === " " && target.matches("button, input[type=checkbox]")) ||
      (key.startsWith("Arrow") && target.matches("input[type=radio]"));
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  });
}
