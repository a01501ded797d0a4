// A replay's routes on the server.

import type { Stretch } from "./timeline";

const maxTries = 30;
const retryMs = 250;

export interface ReplayIndex {
    room: string;
    round: number; // 0 if it is not one round.
    open: boolean; // If not, there are no clips, and films show one player's view whatever is asked.
    hides: boolean; // Whether the game hides entities.
    clipTicks: number;
    filmTicks: number;
    stretches: Stretch[];
}

export class Shelf {
    constructor(
        private readonly page: URL,
        private readonly id: string,
    ) {}

    async index(): Promise<ReplayIndex> {
        // A round's link goes out a moment before its last tick is on the disk.
        const response = await this.get("", (status, tries) => status === 404 && tries < 4);
        return (await response.json()) as ReplayIndex;
    }

    async piece(kind: "clip" | "film" | "stage", query: Record<string, number>): Promise<Uint8Array> {
        const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
        return new Uint8Array(await (await this.get(`/${kind}?${search.toString()}`)).arrayBuffer());
    }

    // Waits for a server that is busy or restarting.
    private async get(path: string, mayPass: (status: number, tries: number) => boolean = () => false): Promise<Response> {
        for (let tries = 1; ; ++tries) {
            const response = await fetch(new URL(`replays/${this.id}${path}`, this.page)).catch(() => undefined);
            if (response?.ok) return response;
            const passing = !response || [429, 502, 503].includes(response.status) || mayPass(response.status, tries);
            if (!passing || tries === maxTries) throw new Error(response ? await response.text() : "The server does not answer.");
            await new Promise((resolve) => setTimeout(resolve, retryMs * Math.min(tries, 4) * (0.5 + Math.random())));
        }
    }
}
