// What a server tells those who have not joined. server/web/lobby.cpp is the other side.

import { loopback } from "../net/redirect";

const refreshMs = 2000;
const timeoutMs = 10_000;

export interface Room {
    name: string;
    level: string;
    players: number;
    max_players: number;
    spectators: number;
    gathering: boolean;
}

export interface Listing {
    rooms: Room[];
    levels: string[];
    about_levels: Record<string, { game: string; title: string; description: string }>;
    needs_token: boolean;
    makes_rooms: boolean;
}

export interface Invitation {
    room: (Room & { locked: false; names: string[] }) | { name: string; level: string; locked: true } | null;
    page?: string; // As other machines reach it.
}

// Nothing if the server does not answer.
async function fetchJson<Answer>(url: URL): Promise<Answer | undefined> {
    try {
        const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs) });
        return response.ok ? ((await response.json()) as Answer) : undefined;
    } catch {
        return undefined;
    }
}

export function fetchListing(page: URL): Promise<Listing | undefined> {
    return fetchJson(new URL("rooms", page));
}

export function fetchInvitation(page: URL, room: string): Promise<Invitation | undefined> {
    // Through URLSearchParams, since encodeURIComponent throws on half of a surrogate pair.
    return fetchJson(new URL(`invitation?${String(new URLSearchParams({ room })).replaceAll("+", "%20")}`, page));
}

// For a link that is to work on other machines too.
export function sharedPage(page: URL, answer: Invitation | undefined): URL {
    return new URL((loopback.test(page.hostname) && answer?.page) || page);
}

export function aboutLevel(listing: Listing | undefined, level: string): Listing["about_levels"][string] {
    const about = listing?.about_levels[level];
    return { game: about?.game ?? "", title: about?.title || level, description: about?.description ?? "" };
}

// Asks now, and then again and again while the page can be seen.
export function poll<Answer>(ask: () => Promise<Answer>, show: (answer: Answer) => void, signal: AbortSignal): void {
    const turn = async (first: boolean): Promise<void> => {
        if (signal.aborted) return;
        if (first || !document.hidden) {
            const answer = await ask();
            if (!signal.aborted) show(answer);
        }
        setTimeout(() => void turn(false), refreshMs);
    };
    void turn(true);
}
