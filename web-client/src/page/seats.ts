// The seats that this browser holds, so that a tab that was closed comes back as the same player.

import { type JoinT, Role, textOf } from "../wire";
import { defaultRoom, nameKey } from "./names";
import { recall, remember } from "./visit";

const maxSeats = 20;
const heldMs = 10 * 60_000; // By the server, for a player who is away.

interface Seat {
    room: string;
    name: string;
    holder: string;
    ticket: number[];
    seenAt: number;
}

function roomOf(join: JoinT): string {
    return nameKey(textOf(join.room)) || defaultRoom;
}

// The end of a token tells it from others, and is of no use without the rest.
function holderOf(join: JoinT): string {
    return textOf(join.token).slice(-12) || nameKey(textOf(join.name));
}

// The newest comes first.
function seats(): Seat[] {
    try {
        return (JSON.parse(recall("localStorage", "seats")) as Seat[]).filter((seat) => Array.isArray(seat.ticket));
    } catch {
        return [];
    }
}

function without(ticket: number[]): Seat[] {
    return seats().filter((seat) => String(seat.ticket) !== String(ticket));
}

export function keepSeat(join: JoinT): void {
    if (join.ticket.length === 0) return;
    const seat = { room: roomOf(join), name: textOf(join.name), holder: holderOf(join), ticket: join.ticket, seenAt: Date.now() };
    const others = without(join.ticket).filter(({ room, holder }) => room !== seat.room || holder !== seat.holder);
    remember("localStorage", "seats", JSON.stringify([seat, ...others].slice(0, maxSeats)));
}

export function forgetSeat(join: JoinT): void {
    remember("localStorage", "seats", JSON.stringify(without(join.ticket)));
}

// Empty unless the same person has had a seat there. A ticket that has expired does no harm.
export function ticketFor(join: JoinT): number[] {
    if (join.role === Role.spectator) return [];
    return seats().find(({ room, holder }) => room === roomOf(join) && holder === holderOf(join))?.ticket ?? [];
}

// One that the server most likely still holds.
export function recentSeat(room: string): Pick<Seat, "name" | "ticket"> | undefined {
    const seat = seats().find((it) => it.room === nameKey(room) && Date.now() - it.seenAt < heldMs);
    return seat && { name: seat.name, ticket: seat.ticket };
}

// Tells this browser's other tabs to let go of the seat, or they would take it from each other.
export function claimSeat(join: JoinT, onLost: () => void, signal: AbortSignal): void {
    const tabs = new BroadcastChannel("tickline.seats");
    if (join.ticket.length > 0) tabs.postMessage(String(join.ticket));
    tabs.onmessage = ({ data }) => data === String(join.ticket) && onLost();
    signal.addEventListener("abort", () => tabs.close());
}
