// A full snapshot, from its parts.

import type { FullSnapshotT } from "../wire";
import { type Arrival, merge, stepsPerPixel, type Things, toStates } from "./state";

function hasBit(bytes: number[], bit: number): boolean {
    return (((bytes[bit >> 3] ?? 0) >> (bit & 7)) & 1) === 1;
}

export function readFull(first: FullSnapshotT, parts: FullSnapshotT[], known: Things): Arrival {
    const tick = Number(first.tick);
    const brought: Things = {
        entities: parts.flatMap((part) => toStates(part.entities, tick)),
        rows: parts.flatMap((part) => part.players),
    };
    const merged = first.subset
        ? merge(known, brought, {
              root: (id) => hasBit(first.liveRoots, id),
              slot: (slot) => hasBit(first.liveSlots, slot),
          })
        : brought;

    const { watched, phase, secondsLeft, view: seen } = first;
    const cameras = [seen?.cameraX, seen?.cameraY, seen?.steadyX, seen?.steadyY];
    const view = [
        ...cameras.map((pixels) => Math.round((pixels ?? 0) * stepsPerPixel)),
        ...[seen?.hud0, seen?.hud1, seen?.hud2, seen?.hud3].map((value) => value ?? 0),
    ];
    const report = { tick: Number(first.inputTick), leadMs: first.inputLeadMs, onTime: first.inputOnTime };
    return {
        snapshot: { ...brought, tick, whole: !first.subset, watched, view, phase, secondsLeft },
        merged,
        cues: first.cues.map(({ age, sound, player }) => ({ tick: tick - age, sound, player })),
        report: report.tick < 0 ? undefined : report,
    };
}
