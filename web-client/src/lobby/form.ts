// What the lobby and an invitation share: fields, and errors that sit by them while they are true.

import type { Problem } from "../net/connection";
import { faultInName } from "../page/names";
import { remember } from "../page/visit";
import { byId, setText } from "../view/dom";
import { CloseReason, JoinT } from "../wire";

export interface Screen {
    page: URL;
    wish: JoinT; // From the link, or from the join that has just failed.
    problem: Problem | undefined;
    signal: AbortSignal;
    go: (fragment: string) => void;
}

export function field(name: string): HTMLInputElement {
    return byId<HTMLInputElement>(`${name}-field`);
}

// Empty text takes the blame away.
function mark(name: string, text: string): void {
    setText(byId(`${name}-fault`), text);
    field(name).setAttribute("aria-invalid", String(text !== ""));
}

export function blame(name: string, text: string): void {
    mark(name, text);
    field(name).focus();
}

// With a `kind`, it says so as soon as a name is too long.
export function watchField(name: string, kind?: "name" | "room"): void {
    const check = (): void => mark(name, kind ? faultInName(kind, field(name).value) : "");
    field(name).oninput = check;
    check();
}

export function fits(name: string, kind: "name" | "room"): boolean {
    const fault = faultInName(kind, field(name).value);
    if (fault) blame(name, fault);
    return fault === "";
}

// The join of the player whose name is in that field, unless the name does not fit.
export function joinAs(nameField: string, rest: Partial<JoinT>): JoinT | undefined {
    if (!fits(nameField, "name")) return undefined;
    const name = field(nameField).value.trim();
    remember("localStorage", "name", name);
    return Object.assign(new JoinT(), rest, { name });
}

type Sighting = { name: string; players?: number } | null | undefined; // Of a room: null if closed, undefined if unknown.

// Whether a change in a room has put an end to the reason for which it refused a join.
export function hasPassed(problem: Problem | undefined, before: Sighting, now: Sighting): boolean {
    if (before === undefined || now === undefined) return false;
    if (problem?.reason === CloseReason.room_full) return (now?.players ?? 0) < (before?.players ?? 0);
    if (problem?.reason === CloseReason.no_such_room) return before === null && now !== null;
    return problem?.reason === CloseReason.room_exists && before !== null && now === null;
}

// Shows a screen until `run` has given its result, or the visit ends.
export function openScreen(id: string, visit: AbortSignal, run: (choose: (join?: JoinT) => void, signal: AbortSignal) => void): Promise<JoinT> {
    const life = new AbortController();
    visit.addEventListener("abort", () => life.abort(), { signal: life.signal });
    life.signal.addEventListener("abort", () => (byId(id).hidden = true));
    byId(id).hidden = false;
    return new Promise((resolve) => {
        run((join) => {
            if (!join) return;
            life.abort();
            resolve(join);
        }, life.signal);
    });
}

export function onSubmit(form: string, submit: () => void): void {
    byId(form).onsubmit = (event) => {
        event.preventDefault();
        submit();
    };
}
