import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { gettext } from "../i18n";
import { type Answers, boxName, type Plan } from "./actions";

interface Props {
  plan: Plan;
  /** The box that was clicked while the form was open, which answers its last question for one. */
  clicked?: string;
  onDone(answers: Answers): void;
  onCancel(): void;
}

/** Asks for what an edit needs. It takes the toolbar's place while it is open. */
export function EditForm({ plan, clicked, onDone, onCancel }: Props) {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const [answers, setAnswers] = useState<Answers>(() =>
    Object.fromEntries(plan.fields.map((f) => [f.name, f.value ?? f.boxes?.[0]?.id ?? ""])),
  );
  const controls = () => [...(form.current?.querySelectorAll<HTMLElement>("input, select") ?? [])];

  useLayoutEffect(() => {
    const [first] = controls();
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }, []);

  useLayoutEffect(() => {
    const field = plan.fields.findLast(({ boxes }) => boxes?.some((box) => box.id === clicked));
    if (!field || !clicked) return;
    setAnswers((others) => ({ ...others, [field.name]: clicked }));
    const empty = controls().find((control) => control.matches(":invalid"));
    (empty ?? form.current?.querySelector("button"))?.focus();
  }, [clicked]);

  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    // Safari sends the Enter that ends a composition after it, marked only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") onCancel();
    if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    const next = controls()[controls().indexOf(event.target as HTMLElement) + 1];
    if (next) next.focus();
    else form.current?.requestSubmit();
  };

  return (
    <form
      class="graph-form"
      ref={form}
      aria-label={plan.title}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        onDone(answers);
      }}
    >
      {plan.fields.map(({ name, label, boxes, suggest, optional }) => {
        const control = {
          id: `${id}-${name}`,
          value: answers[name],
          onInput: (event: { currentTarget: { value: string } }) => {
            const { value } = event.currentTarget;
            setAnswers((others) => ({ ...others, [name]: value }));
          },
        };
        return (
          <div key={name}>
            <label for={control.id}>{label}</label>
            {boxes ? (
              <select {...control}>
                {boxes.map((box) => (
                  <option key={box.id} value={box.id}>
                    {boxName(box)}
                  </option>
                ))}
              </select>
            ) : (
              <input
                {...control}
                list={`${control.id}-list`}
                required={!optional}
                autocomplete="off"
                spellcheck={false}
                dir="auto"
              />
            )}
            <datalist id={`${control.id}-list`}>
              {suggest?.(answers).map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          </div>
        );
      })}
      <button type="submit">{plan.title}</button>
      <button type="button" onClick={onCancel}>
        {gettext("Cancel")}
      </button>
    </form>
  );
}
