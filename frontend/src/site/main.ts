/** Small improvements to pages that the server renders. */
import { gettext } from "../i18n";
import { keepLive } from "./live";
import { showUploadProgress } from "./upload";

const YEAR_SECONDS = 365 * 24 * 3600;

function switchTheme(): void {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `theme=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

async function copyBeside(button: HTMLElement): Promise<void> {
  const field = button.previousElementSibling as HTMLInputElement;
  field.select();
  // Without HTTPS there is no clipboard, and the selection is ready for the person to copy.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = gettext("Copied");
}

addEventListener("click", (event) => {
  const button = (event.target as Element).closest?.("button");
  if (button?.matches("[data-theme-switch]")) {
    switchTheme();
    // After a mouse click, Enter belongs to the page again.
    if (event.detail) button.blur();
  }
  if (button?.matches("[data-copy]")) copyBeside(button);
});
addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches("[data-select-page]")) {
    const boxes = target.form?.querySelectorAll<HTMLInputElement>("[name=key]") ?? [];
    for (const box of boxes) box.checked = target.checked;
  }
});
document.querySelectorAll<HTMLElement>("[data-live]").forEach(keepLive);
document.querySelectorAll<HTMLFormElement>("form[data-upload]").forEach(showUploadProgress);
