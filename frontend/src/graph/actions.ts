/** What can be done to the selected part of a drawing, and what each action has to ask first. */
import { gettext } from "../i18n";
import { boxLabel, type Part } from "./layout";
import type { Arrow, Box, Drawing, Edit } from "./protocol";
import type { Vocabulary } from "./vocabulary";

export type Answers = Record<string, string>;

export interface Field {
  name: string;
  label: string;
  value?: string;
  optional?: boolean;
  /** Names to suggest, given the other answers. */
  suggest?(answers: Answers): string[];
  /** The boxes to choose among, if the answer is a box. */
  boxes?: Box[];
}

/** An edit that is made at once if it has no fields. */
export interface Plan {
  title: string;
  fields: Field[];
  edit(answers: Answers): Edit;
}

export interface Action {
  key: string;
  title: string;
  plan?: Plan;
}

export const boxName = (box: Box): string =>
  box.kind === "concept" ? `${box.id} / ${box.label}` : boxLabel(box);

const canHaveRoles = (box: Box): boolean => box.kind === "intent" || box.kind === "concept";

export class Planner {
  private frames: boolean;

  constructor(
    private drawing: Drawing,
    private known: Vocabulary,
  ) {
    this.frames = known.mode === "frames";
  }

  actions(part?: Part): Action[] {
    const box = part && "box" in part ? part.box : undefined;
    const arrow = part && "arrow" in part ? part.arrow : this.arrowTo(box);
    const actions = [
      { key: "a", title: gettext("Add"), plan: this.add(box ?? this.box(arrow?.source)) },
      { key: "Enter", title: gettext("Rename"), plan: part && this.relabel(part) },
      { key: "m", title: gettext("Move"), plan: arrow && this.reconnect(arrow) },
      { key: "c", title: gettext("Connect"), plan: box && this.connect(box) },
      { key: "Delete", title: gettext("Delete"), plan: part && this.at("delete", part.id) },
    ];
    if (this.frames) {
      return [{ key: "i", title: gettext("New intent"), plan: this.addTop() }, ...actions];
    }
    const top = box && arrow && canHaveRoles(box) ? this.at("top", box.id) : undefined;
    return [...actions, { key: "t", title: gettext("Make top"), plan: top }];
  }

  /** A box that is dropped on another hangs from it. A role that is dropped on one points at it. */
  drop(part: Part, onto: Box): Plan | undefined {
    const arrow = "arrow" in part ? part.arrow : this.arrowTo(part.box);
    if (!arrow || !this.reconnect(arrow) || !canHaveRoles(onto)) return undefined;
    const end = "arrow" in part && !this.frames ? "target" : "source";
    if (onto.id === arrow.source || onto.id === arrow.target) return undefined;
    const { id, source, target } = arrow;
    const edit: Edit = { op: "reconnect", id, source, target, [end]: onto.id };
    return { title: gettext("Move"), fields: [], edit: () => edit };
  }

  add(parent?: Box): Plan | undefined {
    if (!parent || parent.kind === "top") return this.addTop();
    if (!canHaveRoles(parent)) {
      return this.frames ? this.add(this.box(this.arrowTo(parent)?.source)) : undefined;
    }
    const label: Field = this.frames
      ? this.valueField(parent.label)
      : { name: "label", label: gettext("Concept or constant"), suggest: this.concepts };
    return {
      title: gettext("Add"),
      fields: [this.roleField(parent), label],
      edit: ({ role, label = "" }) => ({ op: "add", parent: parent.id, role, label }),
    };
  }

  /** A second arrow to a node. Among frames, the same value under another intent. */
  connect(source: Box, chosen?: Box): Plan | undefined {
    const boxes = this.drawing.boxes.filter((box) =>
      this.frames ? box.kind === "span" || box.kind === "value" : box.kind !== "constant",
    );
    const targets = boxes.filter((box) => box !== source);
    if (!canHaveRoles(source) || !targets.length || (chosen && !targets.includes(chosen))) {
      return undefined;
    }
    const to = { name: "target", label: gettext("To"), boxes: targets, value: chosen?.id };
    return {
      title: gettext("Connect"),
      fields: [this.roleField(source), to],
      edit: ({ role = "", target = "" }) => ({ op: "connect", source: source.id, target, role }),
    };
  }

  private concepts = (): string[] => this.known.concepts;

  private addTop(): Plan {
    const label = this.frames ? gettext("Intent") : gettext("Concept");
    return {
      title: gettext("Add"),
      fields: [{ name: "label", label, suggest: this.concepts }],
      edit: ({ label = "" }) => ({ op: "add", label }),
    };
  }

  private relabel(part: Part): Plan | undefined {
    const field = "box" in part ? this.labelField(part.box) : this.renameRole(part.arrow);
    return (
      field && {
        title: gettext("Rename"),
        fields: [{ ...field, name: "label" }],
        edit: ({ label = "" }) => ({ op: "relabel", id: part.id, label }),
      }
    );
  }

  private renameRole(arrow: Arrow): Field | undefined {
    const source = this.box(arrow.source);
    return source && canHaveRoles(source)
      ? { ...this.roleField(source), value: arrow.role }
      : undefined;
  }

  private labelField(box: Box): Field | undefined {
    const field = { name: "label", value: box.label };
    const arrow = this.arrowTo(box);
    switch (box.kind) {
      case "top":
        return undefined;
      case "intent":
        return { ...field, label: gettext("Intent"), suggest: this.concepts };
      case "concept":
        return { ...field, label: gettext("Concept"), suggest: this.concepts };
      case "span":
      case "value":
        return { ...this.valueField(this.box(arrow?.source)?.label, arrow?.role), ...field };
      default:
        return { ...field, label: gettext("Value") };
    }
  }

  private reconnect({ id, source, target }: Arrow): Plan | undefined {
    if (this.box(source)?.kind === "top") return undefined;
    const holders = this.drawing.boxes.filter(canHaveRoles);
    const targets = this.drawing.boxes.filter(
      (box) => box.kind !== "constant" || box.id === target,
    );
    const from = { name: "source", label: gettext("From"), boxes: holders, value: source };
    const to = { name: "target", label: gettext("To"), boxes: targets, value: target };
    return {
      title: gettext("Move"),
      fields: this.frames ? [{ ...from, label: gettext("Intent") }] : [from, to],
      edit: (answers) => ({ op: "reconnect", id, source, target, ...answers }),
    };
  }

  private at(op: "delete" | "top", id: string): Plan {
    return { title: "", fields: [], edit: () => ({ op, id }) };
  }

  private roleField(source: Box): Field {
    const label = this.frames ? gettext("Slot") : gettext("Role");
    return { name: "role", label, suggest: () => this.known.roles(source.label) };
  }

  private valueField(intent = "", slot = ""): Field {
    const suggest = ({ role = slot }: Answers) => this.known.values(intent, role);
    return { name: "label", label: gettext("Value"), optional: true, suggest };
  }

  private box(id?: string): Box | undefined {
    return this.drawing.boxes.find((box) => box.id === id);
  }

  private arrowTo(box?: Box): Arrow | undefined {
    return this.drawing.arrows.find((arrow) => arrow.target === box?.id && !arrow.reentrant);
  }
}
