// The feed, and the field and phrases with which a player adds to it.

import type { Connection } from "../net/connection";
import { none } from "../scene";
import { cssColour } from "../view/art";
import { button, byId, element, setHidden, setText } from "../view/dom";
import { playerColour } from "../view/standings";
import { LineKind, type LineT, textOf } from "../wire";
import { faultInName } from "./names";

const phrases = ["Hello!", "Ready?", "Go!", "Wait for me", "Help!", "Nice one!", "Oops", "Good game"];

function lineElement({ kind, text, colour, speaker, slot }: LineT): HTMLElement {
    const line = element("p", `line ${LineKind[kind]}`, textOf(text));
    if (kind === LineKind.remark && colour !== 0) line.style.color = cssColour(colour);
    if (textOf(speaker) === "") return line;
    const name = element("bdi", "speaker", textOf(speaker));
    if (slot !== none) name.style.color = cssColour(colour || playerColour(slot));
    line.replaceChildren(name, kind === LineKind.team_chat ? " (team): " : ": ", element("bdi", "", textOf(text)));
    return line;
}

export class Chat {
    private readonly muted = new Set<string>();
    private readonly shown = new Map<LineT, HTMLElement>();
    private readonly panel = byId("talk");
    private readonly feed = byId("feed");
    private readonly field = byId<HTMLInputElement>("chat-field");
    private readonly toTeam = byId<HTMLInputElement>("team-field");
    private lines: LineT[] | undefined; // As they were when last shown.

    constructor(
        private readonly connection: Connection,
        signal: AbortSignal,
    ) {
        this.feed.replaceChildren();
        this.field.value = "";
        this.field.onfocus = () => this.setOpen(true);
        this.field.oninput = () => setText(byId("chat-fault"), faultInName("message", this.field.value));
        byId("chat-form").onsubmit = (event) => {
            event.preventDefault();
            if (faultInName("message", this.field.value)) return;
            this.say(this.field.value);
            this.field.value = "";
        };
        this.toTeam.onchange = () => this.isOpen || this.open(true);
        byId("chat-close").onclick = () => this.close();
        byId("phrases").replaceChildren(...phrases.map((phrase) => button(phrase, `Say ${phrase}`, () => this.say(phrase))));
        const closeIfElsewhere = ({ target }: Event): void => {
            if (this.isOpen && !(target as Element).closest?.("#talk, #chat-button")) this.close();
        };
        for (const type of ["pointerdown", "focusin"]) addEventListener(type, closeIfElsewhere, { signal });
        signal.addEventListener("abort", () => this.close());
    }

    get isOpen(): boolean {
        return this.panel.classList.contains("open");
    }

    // Everyone whose lines are or would be in the feed.
    get speakers(): string[] {
        return [...new Set([...this.connection.room.lines.map((line) => textOf(line.speaker)), ...this.muted])].filter((it) => it !== "");
    }

    // Without `typing`, a phone's keyboard stays down, and a gamepad starts on the phrases.
    open(typing: boolean): void {
        this.setOpen(true);
        (typing && !this.field.disabled ? this.field : (this.panel.querySelector<HTMLElement>("#phrases:not([hidden]) button") ?? byId("chat-close"))).focus();
    }

    close(): void {
        if (this.panel.contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
        this.setOpen(false);
    }

    isMuted(speaker: string): boolean {
        return this.muted.has(speaker);
    }

    toggleMute(speaker: string): void {
        if (!this.muted.delete(speaker)) this.muted.add(speaker);
        this.lines = undefined;
    }

    update(): void {
        const { party, self, lines } = this.connection.room;
        const off = party?.chatOff ?? false;
        if (this.field.disabled !== off) {
            Object.assign(this.field, { disabled: off, placeholder: off ? "The host has turned chat off" : "Say something" });
        }
        setHidden("phrases", off);
        setHidden("team-choice", textOf(self?.team) === "");
        if (lines !== this.lines) this.showLines((this.lines = lines));
    }

    private setOpen(open: boolean): void {
        this.panel.classList.toggle("open", open);
        this.feed.scrollTop = this.feed.scrollHeight;
    }

    private say(text: string): void {
        if (text.trim() !== "") this.connection.chat(text.trim(), this.toTeam.checked && !byId("team-choice").hidden);
        this.close();
    }

    // Only new lines are added, so that a screen reader reads each once.
    private showLines(lines: LineT[]): void {
        const { feed, shown } = this;
        const follows = !this.isOpen || feed.scrollHeight - feed.scrollTop - feed.clientHeight < 20;
        for (const [line, old] of shown) {
            if (lines.includes(line)) continue;
            old.remove();
            shown.delete(line);
        }
        for (const line of lines) {
            const made = shown.get(line) ?? lineElement(line);
            made.hidden = this.isMuted(textOf(line.speaker));
            if (!shown.has(line)) shown.set(line, feed.appendChild(made));
        }
        if (follows) feed.scrollTop = feed.scrollHeight;
    }
}
