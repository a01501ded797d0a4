import type { Cue, Scene } from "../scene";
import type { FullSnapshotT } from "../wire";
import { BadDelta } from "./bits";
import { type Known, maxAge, readDelta } from "./delta";
import { readFull } from "./full";
import { type Arrival, emptySnapshot, type InputReport, toScene } from "./state";

export type Decoded =
    | { outcome: "fresh"; scene: Scene; subset: boolean; cues: Cue[]; report: InputReport | undefined }
    | { outcome: "partial" | "stale" }
    | { outcome: "dropped"; why: string };

// The snapshots of one epoch.
export class SnapshotDecoder {
    ackTick = -1;
    ackBits = 0;
    private readonly known: Known;
    private parts: FullSnapshotT[] = []; // Of the newest full snapshot.

    constructor(epoch: number) {
        this.known = { epoch, tick: -1, things: emptySnapshot(), baselines: new Map() };
    }

    decodeFull(part: FullSnapshotT): Decoded {
        const gathering = this.parts[0]?.tick ?? -1n;
        if (part.epoch !== this.known.epoch || part.tick <= this.known.tick || part.tick < gathering) {
            return { outcome: "stale" };
        }
        this.acknowledge(Number(part.tick));
        this.parts = this.parts.filter((held) => held.tick === part.tick && held.part !== part.part);
        this.parts.push(part);
        if (this.parts.length < part.parts) return { outcome: "partial" };
        const parts = this.parts.sort((a, b) => a.part - b.part);
        return this.apply(readFull(parts[0]!, parts, this.known.things));
    }

    decodeDelta(message: Uint8Array): Decoded {
        let arrival: Arrival | undefined;
        try {
            arrival = readDelta(message, this.known);
        } catch (error) {
            if (error instanceof BadDelta) return { outcome: "dropped", why: error.message };
            throw error;
        }
        if (!arrival) return { outcome: "stale" };

        const { snapshot } = arrival;
        const { baselines } = this.known;
        baselines.set(snapshot.tick, snapshot);
        for (const tick of baselines.keys()) if (tick <= snapshot.tick - maxAge) baselines.delete(tick);
        this.acknowledge(snapshot.tick);
        return this.apply(arrival);
    }

    private apply(arrival: Arrival): Decoded {
        const { snapshot, merged, report } = arrival;
        const cues = arrival.cues.filter((cue) => cue.tick > this.known.tick);
        if (snapshot.whole) for (const entity of merged.entities) entity.tick = snapshot.tick;
        this.known.tick = snapshot.tick;
        this.known.things = merged;
        return { outcome: "fresh", scene: toScene(arrival), subset: !snapshot.whole, cues, report };
    }

    private acknowledge(tick: number): void {
        const passed = tick - this.ackTick;
        if (passed <= 0) return;
        const inReach = this.ackTick >= 0 && passed <= 32;
        this.ackBits = inReach ? (((this.ackBits << 1) | 1) << (passed - 1)) >>> 0 : 0;
        this.ackTick = tick;
    }
}
