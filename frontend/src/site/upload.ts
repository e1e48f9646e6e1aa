/** Sends a form of files with a progress bar, and takes files that are dropped on it. */
import { gettext } from "../i18n";

export function showUploadProgress(form: HTMLFormElement): void {
  const bar = form.querySelector("progress") as HTMLProgressElement;
  const button = form.querySelector("button") as HTMLButtonElement;
  const problem = Object.assign(document.createElement("p"), {
    className: "notice danger",
    role: "alert",
  });
  const fail = (message: string) => {
    problem.textContent = message;
    form.prepend(problem);
    bar.hidden = true;
    button.disabled = false;
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const body = new FormData(form);
    const files = [...body.values()].filter((each): each is File => each instanceof File);
    if (!files.some((file) => file.name)) return fail(gettext("Choose at least one file."));
    if (files.reduce((sum, file) => sum + file.size, 0) > Number(form.dataset.upload)) {
      return fail(gettext("The files are too large. Compress them or split them."));
    }
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = loaded / total;
    };
    request.onerror = () => fail(gettext("The upload was interrupted. Please try again."));
    request.onload = () => {
      if (request.status === 200) location.assign(request.responseURL);
      else fail(`${gettext("The upload was refused.")} (${request.status})`);
    };
    request.open("POST", form.action);
    request.send(body);
    problem.remove();
    bar.hidden = false;
    button.disabled = true;
  });

  for (const zone of form.querySelectorAll<HTMLElement>(".drop")) {
    zone.ondragover = (event) => {
      event.preventDefault();
      zone.classList.add("over");
    };
    zone.ondragleave = () => zone.classList.remove("over");
    zone.ondrop = (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      (zone.querySelector("input") as HTMLInputElement).files = event.dataTransfer?.files ?? null;
    };
  }
}
