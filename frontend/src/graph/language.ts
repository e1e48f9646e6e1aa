/** Colours and completions for Penman text. They only look at it: the server is what reads it. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import type { Vocabulary } from "./vocabulary";

const STRING = /"(?:[^"\\\n]|\\.)*"?/;
const SYMBOL = /[^\s"()/:~]+/;
const WHOLE_SYMBOL = new RegExp(`^(?!#)${SYMBOL.source}$`);
const TOKEN = new RegExp(`#.*|${STRING.source}|[()/]|:?${SYMBOL.source}|:`, "g");

const penman = StreamLanguage.define({
  startState: () => ({ depth: 0, last: "" }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    const { last } = state;
    state.last = stream.peek() ?? "";
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(STRING)) return last === "/" ? "typeName" : "string";
    if (stream.match(/^:[^\s"()/:]*/)) return "propertyName";
    if (stream.match(SYMBOL)) {
      return last === "/" ? "typeName" : last === "(" ? "variableName" : "string";
    }
    stream.next();
    state.depth += Number(state.last === "(") - Number(state.last === ")");
    return "punctuation";
  },
  indent: (state, _, context) => Math.max(state.depth, 0) * context.unit,
  languageData: { closeBrackets: { brackets: ["(", '"'] } },
});

const colours = HighlightStyle.define([
  { tag: tags.typeName, class: "penman-concept" },
  { tag: tags.propertyName, class: "penman-role" },
  { tag: tags.string, class: "penman-constant" },
  { tag: [tags.variableName, tags.punctuation, tags.comment], class: "penman-quiet" },
]);

export const language = [penman, syntaxHighlighting(colours)];

/** The nodes that are open at the end of this text, innermost first, each with its last role. */
function openNodes(before: string): { concept: string; role: string }[] {
  const open: { concept: string; role: string }[] = [];
  let last = "";
  for (const [token] of before.matchAll(TOKEN)) {
    if (token === "(") open.unshift({ concept: "", role: "" });
    else if (token === ")") open.shift();
    else if (open[0] && last === "/") open[0].concept = token.replace(/^"|"$/g, "");
    else if (open[0] && token.startsWith(":")) open[0].role = token.slice(1);
    last = token;
  }
  return open;
}

const spelled = (name: string): string => (WHOLE_SYMBOL.test(name) ? name : JSON.stringify(name));

const asRole = (slot: string): string =>
  slot.replace(/[\s"()/:~%]|-(?=of$)/g, (char) =>
    char > "~" ? encodeURIComponent(char) : `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );

const offer = (names: string[], spell = (name: string) => name): Completion[] =>
  names.map((label, rank) => ({ label, apply: spell(label), boost: Math.max(-rank, -99) }));

export function complete(context: CompletionContext, known: Vocabulary): CompletionResult | null {
  const typed = context.matchBefore(/[^\s"()/:~]*/);
  if (!typed) return null;
  const before = context.state.sliceDoc(0, typed.from);
  const [node, parent] = openNodes(before);
  const tokens = before.match(TOKEN) ?? [];
  const last = tokens.at(-1) ?? "";
  const frames = known.mode === "frames";
  if (!node) return null;

  let options: Completion[] = [];
  if (/^"(?:[^"\\]|\\.)*$/.test(last)) {
    options = typed.text || context.explicit ? offer(known.words) : [];
  } else if (before.endsWith(":")) {
    options = frames
      ? frameRoles(node.concept, parent?.concept, known)
      : offer(known.roles(node.concept));
  } else if (last === "/" && (typed.text || context.explicit)) {
    options =
      frames && parent && parent.concept !== "and"
        ? offer([parent.role, "unknown", "yes", "no", "dontcare"])
        : offer(known.concepts, spelled);
  } else if (last.startsWith(":") && frames && !/^:(op\d+|text)$/.test(last)) {
    options = offer(known.values(node.concept, node.role), (value) => JSON.stringify(value));
  } else if (last.startsWith(":") && !frames && (typed.text || context.explicit)) {
    const nodes = (known.drawing?.boxes ?? []).filter((box) => box.kind === "concept");
    options = nodes.map((box) => ({ label: box.id, detail: box.label }));
  }
  return options.length ? { from: typed.from, options } : null;
}

function frameRoles(concept: string, parent: string | undefined, known: Vocabulary): Completion[] {
  const inIntent = parent === undefined || parent === "and";
  if (concept === "and" || (concept === "name" && !inIntent)) return [];
  return inIntent ? offer(known.roles(concept), asRole) : offer(["name", "text"]);
}
