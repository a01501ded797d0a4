// A level's help, and the dialog that shows it beside the controls.

import { byId, element, setText } from "../view/dom";
import { type InputLayoutT, type StageT, textOf } from "../wire";
import { describe, trigger, twinSticks } from "./bindings";

export interface Help {
    lines: string[];
    labels: Map<string, string>; // From lines such as "fire (glow): ...".
    whenOut: string; // From the line "Out: ...".
}

export function readHelp(text: string, buttons: string[]): Help {
    const help: Help = { lines: [], labels: new Map(), whenOut: "" };
    for (const line of text.split("\n").map((it) => it.trim())) {
        const [, name = "", label, rest = ""] = /^(\w+)\s*(?:\((.+?)\))?\s*:\s*(.*)$/.exec(line) ?? [];
        const button = buttons.find((it) => it.toLowerCase() === name.toLowerCase());
        if (button && label) {
            help.labels.set(button, label);
            help.lines.push(`${label.replace(/^./u, (first) => first.toUpperCase())}: ${rest}`);
        } else if (name.toLowerCase() === "out") {
            help.whenOut = rest.replace(/^./u, (first) => first.toUpperCase());
            help.lines.push(`When you are out, ${rest}`);
        } else if (line !== "") {
            help.lines.push(line);
        }
    }
    return help;
}

export function hintFor(layout: InputLayoutT, { labels }: Help): string {
    return describe(layout, labels).map((pair) => pair.join(" ")).join("  ·  ");
}

function touchAdvice(layout: InputLayoutT): string {
    if (twinSticks(layout)) return `The left stick moves and the right one aims.${trigger(layout) ? " Push it far to fire." : ""}`;
    return layout.buttons.includes("run") && layout.buttons.includes("jump") ? "Slide your thumb from run to jump for a running jump." : "";
}

export function fillHelp(stage: StageT, layout: InputLayoutT, help: Help): void {
    setText(byId("help-title"), textOf(stage.title) || "How to play");
    const lines = [textOf(stage.description), ...help.lines].filter((line) => line !== "");
    byId("help-text").replaceChildren(...lines.map((line) => element("p", "", line)));
    setText(byId("help-touch"), touchAdvice(layout));
    const keys = [...describe(layout, help.labels), ["Enter", "chat"], ["Tab", "all players"], ["Escape", "menu"], ["M", "sound"]];
    byId("help-keys").replaceChildren(...keys.map(([key, action]) => element("li", "", element("kbd", "", key!), ` ${action}`)));
}
