/** Saves that the server refused. Each stays on the page until the person settles it. */
import { gettext, interpolate } from "../../i18n";
import type { Courier } from "../work/courier";
import type { Desk } from "../work/desk";

function download(courier: Courier): void {
  const file = new Blob([`${JSON.stringify(courier.parcel?.dialogue)}\n`]);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `assignment-${courier.assignment}.jsonl`;
  link.click();
}

function Refusal({ desk, courier }: { desk: Desk; courier: Courier }) {
  const delivery = courier.delivery.value;
  if (delivery.state !== "refused") return null;
  const { error, theirs } = delivery;
  const isOpen = desk.open.value?.courier === courier;
  let text = interpolate(gettext("Your work on %(dialogue)s was not saved: %(cause)s"), {
    dialogue: courier.parcel?.dialogue.id ?? "",
    cause: error.message,
  });
  const giveUp = () => {
    download(courier);
    courier.discard();
  };
  let actions: [string, () => void][] = [
    isOpen
      ? [gettext("Try again"), () => courier.send()]
      : [gettext("Open it"), () => desk.visit(courier.assignment)],
    [gettext("Download it and dismiss"), giveUp],
  ];
  if (isOpen && theirs && error.code === "conflict") {
    text = gettext("This dialogue was also saved from another tab. Both versions are kept.");
    actions = [
      [gettext("Go on with this one"), () => desk.keepOurs(theirs)],
      [gettext("Load the other"), () => desk.takeTheirs(theirs)],
    ];
  } else if (isOpen && theirs) {
    text = gettext("The text of this dialogue was corrected. Your labels on other turns stay.");
    actions = [[gettext("Load the new text"), () => desk.takeNewText(theirs)]];
  }
  return (
    <div class="notice danger refusal" role="alert">
      <span>{text}</span>
      {actions.map(([label, run]) => (
        <button type="button" key={label} onClick={run}>
          {label}
        </button>
      ))}
    </div>
  );
}

export function Notices({ desk }: { desk: Desk }) {
  return (
    <>
      {desk.couriers().map((courier) => (
        <Refusal key={courier} desk={desk} courier={courier} />
      ))}
    </>
  );
}
