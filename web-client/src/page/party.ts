// What the gathering and the menu share: the list of who is there, and the host's choice of a level.

import { aboutLevel, type Listing } from "../lobby/listing";
import type { Connection } from "../net/connection";
import { cssColour } from "../view/art";
import { button, element, show } from "../view/dom";
import { colourOf } from "../view/standings";
import { PartyAction, textOf } from "../wire";
import type { Chat } from "./chat";

const answerMs = 1500; // For which a pick stands before the room's own word replaces it.

function keyed(action: string, name: string, onClick: () => void): HTMLElement {
    const made = button(action, `${action} ${name}`, onClick);
    made.dataset["key"] = `${action === "Remove"} ${name}`;
    return made;
}

// With `chat`, each can be muted, and so can those who talk without having a seat.
export function showMembers(list: HTMLElement, connection: Connection, chat?: Chat): void {
    const { roster, slot: own, self, gathering } = connection.room;
    const members = [...roster.values()].map((member) => {
        const { slot, bot, host, connected, ready } = member;
        const tags = [slot === own && "you", host && "host", bot && "bot", textOf(member.team), !connected && "away"];
        const other = slot !== own && !bot;
        const name = textOf(member.name);
        return { name, colour: colourOf(slot, member), tags, ready: gathering && ready, mutable: other, removable: other && self?.host === true };
    });
    const seated = new Set(members.map((member) => member.name));
    for (const name of chat?.speakers ?? []) {
        if (!seated.has(name)) members.push({ name, colour: 0xffffffff, tags: [], ready: false, mutable: true, removable: false });
    }
    show(list, members.map((it) => ({ ...it, muted: chat?.isMuted(it.name) })), (rows) =>
        rows.map(({ name, colour, tags, ready, mutable, removable, muted }) => {
            const who = element("bdi", "member-name", name);
            who.style.color = cssColour(colour);
            const row = element("li", "member", who, ...tags.flatMap((tag) => (tag ? [element("small", "tag", tag)] : [])), element("span", "gap"));
            if (ready) row.append(element("small", "tag ready", "ready"));
            if (chat && mutable) row.append(keyed(muted ? "Unmute" : "Mute", name, () => chat.toggleMute(name)));
            if (removable) row.append(keyed("Remove", name, () => connection.ask(PartyAction.remove, name)));
            return row;
        }),
    );
}

export class LevelPicker {
    private pickedAt = -Infinity;

    constructor(
        private readonly select: HTMLSelectElement,
        private readonly connection: Connection,
    ) {
        select.onchange = () => {
            this.pickedAt = performance.now();
            connection.ask(PartyAction.pick_level, select.value);
        };
    }

    update(listing: Listing | undefined): void {
        const { party, gathering, level } = this.connection.room;
        const choices = (party?.levels ?? []).map((name) => {
            const { game, title } = aboutLevel(listing, name);
            return [game ? `${title} (${game})` : title, name];
        });
        if (!gathering) choices.unshift(["As the game goes on", ""]);
        show(this.select, choices, () => choices.map(([label, name]) => new Option(label, name)));
        const picked = gathering ? level : textOf(party?.nextLevel);
        if (this.select.value !== picked && performance.now() - this.pickedAt > answerMs) this.select.value = picked;
    }
}
