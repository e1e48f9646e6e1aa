import { render } from "preact";
import { handleKey, panel } from "./commands";
import "./styles/editor.css";
import { Editor } from "./view/Editor";
import { Desk } from "./work/desk";
import { server } from "./work/server";
import { Shelf } from "./work/shelf";

async function start(root: HTMLElement): Promise<void> {
  const { project: slug = "", user = "", home = "/" } = root.dataset;
  const desk = new Desk(await server.project(slug), new Shelf(user, slug));
  if (desk.project.layers.includes("graph")) panel.value = "graph";
  root.replaceChildren();
  render(<Editor desk={desk} home={home} />, root);
  addEventListener("keydown", (event) => handleKey(desk, event));
  const address = new URLSearchParams(location.search);
  const number = (name: string) => (address.has(name) ? Number(address.get(name)) : undefined);
  await desk.start(number("assignment"), number("turn"));
}

const root = document.getElementById("editor") as HTMLElement;
start(root).catch((error: Error) => {
  render(
    <p class="notice danger" role="alert">
      {error.message}
    </p>,
    root,
  );
  throw error;
});
