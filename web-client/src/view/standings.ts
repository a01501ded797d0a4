// The rows of the player list and the results.

import type { Scene } from "../scene";
import { type MemberT, PlayerStatus, textOf } from "../wire";
import { cssColour } from "./art";
import { element } from "./dom";

const palette = [
    0xff5a5aff, 0x4fb4ffff, 0xffd23fff, 0x5fe07aff, 0xc77dffff, 0xff9a3cff, 0x3fe6d8ff, 0xff8ad0ff, 0xb8f04aff,
    0x7f8cffff, 0xf2f2f2ff, 0xd9a066ff, 0x2fbf9aff, 0xff4f9aff, 0xa8dcffff, 0xffc2a0ff,
];

export interface Standing {
    rank: number;
    slot: number;
    name: string;
    score: number;
    colour: number;
    team: string;
    bot: boolean;
    finished: boolean;
    away: boolean;
}

export function playerColour(slot: number): number {
    return palette[slot % palette.length]!;
}

// The game's, if it gives one.
export function colourOf(slot: number, member: { colour: number } | undefined): number {
    return member?.colour || playerColour(slot);
}

export function nameOf(slot: number, roster: Map<number, MemberT>): string {
    return textOf(roster.get(slot)?.name) || `Player ${slot + 1}`;
}

export function byMerit(a: { finished: boolean; score: number }, b: typeof a): number {
    return Number(b.finished) - Number(a.finished) || b.score - a.score;
}

export function standingsOf({ players }: Scene, roster: Map<number, MemberT>): Standing[] {
    const rows = players.map(({ slot, score, status }) => {
        const member = roster.get(slot);
        const who = { slot, name: nameOf(slot, roster), colour: colourOf(slot, member), team: textOf(member?.team), bot: member?.bot ?? false };
        return { ...who, score, finished: status === PlayerStatus.finished, away: status === PlayerStatus.out || member?.connected === false };
    });
    return rows.sort(byMerit).map((row, index) => ({ ...row, rank: index + 1 }));
}

export function standingRow({ rank, slot, name, score, colour, team, bot, finished, away }: Standing, watched: number): HTMLElement {
    const who = element("bdi", "who", name);
    who.style.color = cssColour(colour);
    // In a game of teams it is the winners who have "finished", which the verdict says better.
    const tags = Object.entries({ bot: bot && "bot", team, done: finished && !team && "finished" });
    const row = element("div", "row", element("span", "rank", String(rank)), who);
    row.append(...tags.flatMap(([kind, tag]) => (tag ? [element("small", `tag ${kind}`, tag)] : [])), element("span", "score", String(score)));
    row.classList.toggle("watched", slot === watched);
    row.classList.toggle("finished", finished);
    row.classList.toggle("away", away);
    return row;
}
