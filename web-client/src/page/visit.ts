// A wish to join, as a link carries it. It goes in the fragment, which no server or log ever sees.

import { Intent, JoinT, Role, textOf } from "../wire";
import { defaultRoom } from "./names";

const textFields = ["room", "name", "level", "password", "token", "settings", "data"] as const;

// A token says which room it is for. Whether that is true is for the server to judge.
export function roomOfToken(token: string): string {
    try {
        const claims = atob(token.split(".")[1]!.replace(/-/g, "+").replace(/_/g, "/"));
        const { room } = JSON.parse(new TextDecoder().decode(Uint8Array.from(claims, (it) => it.charCodeAt(0)))) as { room: unknown };
        return typeof room === "string" ? room : "";
    } catch {
        return "";
    }
}

// People paste a token with its link, its quotes or the line breaks of a mail.
export function tokenIn(pasted: string): string {
    const text = pasted.replace(/^\s*Bearer\s/i, "").replace(/\s/g, "");
    return /eyJ[\w-]*\.[\w-]+\.[\w-]+/.exec(text)?.[0] ?? text;
}

export function readJoin(fragment: string): JoinT {
    const fields = new URLSearchParams(fragment.replace(/^#/, ""));
    const join = new JoinT();
    for (const field of textFields) join[field] = fields.get(field) ?? "";
    join.room ||= roomOfToken(textOf(join.token));
    join.gather = fields.has("gather");
    join.intent = fields.has("existing") ? Intent.existing : Intent.either;
    join.role = fields.has("watch") ? Role.spectator : Role.player;
    join.ticket = (fields.get("ticket")?.match(/[0-9a-f]{2}/g) ?? []).map((pair) => parseInt(pair, 16));
    return join;
}

// With all that it takes to resume, and so only for this player's own eyes.
export function writeJoin(join: JoinT): string {
    const fields = new URLSearchParams();
    for (const field of textFields) if (textOf(join[field])) fields.set(field, textOf(join[field]));
    if (join.gather) fields.set("gather", "");
    if (join.intent === Intent.existing) fields.set("existing", "");
    fields.set(join.role === Role.spectator ? "watch" : "play", "");
    fields.set("ticket", join.ticket.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
    return `#${fields}`;
}

// For another server's page. A browser keeps links in its history, and a ticket needs no other secret.
export function handover(join: JoinT): string {
    const hasTicket = join.ticket.length > 0;
    return writeJoin(hasTicket ? Object.assign(new JoinT(), join, { password: "", token: "" }) : join);
}

// A link that only names a room is an invitation. These join at once.
export function joinsAtOnce(fragment: string): boolean {
    const fields = new URLSearchParams(fragment.replace(/^#/, ""));
    return ["play", "watch", "token"].some((field) => fields.has(field));
}

// What to share: it holds no secret.
export function invitation(join: JoinT): string {
    return `#${new URLSearchParams({ room: textOf(join.room) || defaultRoom })}`;
}

// A browser may forbid storage, which costs only convenience.
export function recall(storage: "localStorage" | "sessionStorage", key: string): string {
    try {
        return window[storage].getItem(`tickline.${key}`) ?? "";
    } catch {
        return "";
    }
}

export function remember(storage: "localStorage" | "sessionStorage", key: string, value: string): void {
    try {
        window[storage].setItem(`tickline.${key}`, value);
    } catch {
        console.warn(`The browser does not keep the ${key}.`);
    }
}
