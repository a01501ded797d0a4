// replay.html#ID&tick=5400&player=2&speed=0.5&reveal&loop

import { none } from "../scene";

export interface Link {
    id: string;
    tick: number | undefined; // With one, the replay opens paused there.
    player: number;
    speed: number;
    reveal: boolean;
    loop: boolean;
}

export function readLink(hash: string): Link {
    const [id = "", ...rest] = hash.replace(/^#/, "").split("&");
    const options = new URLSearchParams(rest.join("&"));
    const number = (name: string): number | undefined => (/^\d{1,15}(\.\d+)?$/.test(options.get(name) ?? "") ? Number(options.get(name)) : undefined);
    return {
        id: /[\w-]*/.exec(id)![0], // A chat program may take the full stop behind a link along.
        tick: number("tick"),
        player: Math.min(Math.floor(number("player") ?? none), none),
        speed: number("speed") ?? 1,
        reveal: options.has("reveal"),
        loop: options.has("loop"),
    };
}

export function writeLink({ id, tick, player, speed, reveal, loop }: Link): string {
    const options = [tick !== undefined && `tick=${tick}`, player !== none && `player=${player}`, speed !== 1 && `speed=${speed}`];
    return `#${[id, ...options, reveal && "reveal", loop && "loop"].filter(Boolean).join("&")}`;
}
