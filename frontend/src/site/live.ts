/** Keeps an element up to date, for as long as the server renders it with `data-live="ms"`. */
import { Idiomorph } from "idiomorph";

export async function keepLive(region: HTMLElement): Promise<void> {
  while (region.dataset.live) {
    await new Promise((resolve) => setTimeout(resolve, Number(region.dataset.live)));
    if (document.hidden) continue;
    const html = await fetch(location.href)
      .then((response) => response.text())
      .catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(region.id);
    // Morphing keeps the focus, the selection, and a button that is half pressed.
    if (fresh) Idiomorph.morph(region, fresh);
  }
}
