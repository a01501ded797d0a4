// The bit stream of a delta snapshot, in the order of docs/snapshots.md.

import { type Cue, none, type Player } from "../scene";
import { BadDelta, BitReader } from "./bits";
import { maxEntities, readEntities } from "./entities";
import { type Arrival, checksumOf, emptySnapshot, merge, rootOf, type Snapshot, type Things } from "./state";

export const maxAge = 63;

export interface Known {
    epoch: number;
    tick: number; // The last one applied.
    things: Things;
    baselines: Map<number, Snapshot>; // By tick.
}

function baseline(known: Known, tick: number, age: number): Snapshot {
    const found = age === 0 ? emptySnapshot() : known.baselines.get(tick - age);
    if (!found) throw new BadDelta("its baseline is missing");
    return found;
}

function readTick(bits: BitReader, age: number, lastTick: number): number {
    if (age === 0) return bits.bits(31) + bits.bits(31) * 2 ** 31;
    const highest = lastTick + maxAge;
    return highest - ((highest - bits.bits(12)) & 0xfff);
}

function readPersonal(bits: BitReader, snapshot: Snapshot): void {
    let view = [...snapshot.view];
    if (bits.flag()) {
        snapshot.watched = bits.id(0);
        view = emptySnapshot().view;
    }
    for (const axis of [0, 1]) {
        const steady = bits.change(view[2 + axis]!, 6);
        view[axis] = bits.change((view[axis]! + steady - view[2 + axis]!) | 0, 5);
        view[2 + axis] = steady;
    }
    if (bits.flag()) for (let hud = 4; hud < 8; ++hud) view[hud] = bits.change(view[hud]!, 2);
    snapshot.view = view;
    if (bits.flag()) {
        snapshot.phase = bits.bits(2);
        snapshot.secondsLeft = bits.bits(8);
    }
}

// Nothing if the slot is empty.
function readRow(bits: BitReader, slot: number, old?: Player): Player[] {
    if (!bits.flag()) return [];
    const entity = bits.flag() ? bits.id(6) : (old?.entity ?? none);
    const status = bits.flag() ? bits.bits(2) : (old?.status ?? 0);
    return [{ slot, entity, status, score: bits.change(old?.score ?? 0, 7) }];
}

function readWhole(bits: BitReader, base: Snapshot, tick: number, age: number): Things {
    if (!base.whole) throw new BadDelta("its baseline is a subset");
    let rows = base.rows;
    for (let slot = -1; bits.flag(); ) {
        slot += 1 + bits.unsigned(2);
        const old = rows.find((row) => row.slot === slot);
        rows = rows.filter((row) => row !== old).concat(readRow(bits, slot, old));
        rows.sort((a, b) => a.slot - b.slot);
    }
    return { rows, entities: readEntities(bits, base.entities, tick, age, 0) };
}

function readSubset(bits: BitReader, known: Known, tick: number): { brought: Things; merged: Things } {
    const brought: Things = { entities: [], rows: [] };
    const named = new Set<number>();
    for (let count = bits.bits(11), key = -1; count > 0; --count) {
        for (key += 1; bits.flag(); ) key += 8;
        key += bits.bits(3);
        named.add(key);
        if (key >= maxEntities) {
            brought.rows.push(...readRow(bits, key - maxEntities));
        } else if (bits.flag()) {
            const age = bits.bits(6);
            const family = baseline(known, tick, age).entities.filter((entity) => rootOf(entity) === key);
            brought.entities.push(...readEntities(bits, family, tick, age, key));
        }
    }
    const merged = merge(known.things, brought, {
        root: (id) => !named.has(id),
        slot: (slot) => !named.has(maxEntities + slot),
    });
    return { brought, merged };
}

// Nothing if it is stale. Throws BadDelta.
export function readDelta(message: Uint8Array, known: Known): Arrival | undefined {
    const bits = new BitReader(message);
    if (bits.bits(8) >> 1 !== (known.epoch & 0x7f)) return undefined;
    const subset = bits.flag();
    const age = bits.bits(6);
    const tick = readTick(bits, age, known.tick);
    if (tick <= known.tick) return undefined;

    const report = bits.flag()
        ? { tick: tick + bits.signed(2), leadMs: bits.signed(6), onTime: bits.flag() }
        : undefined;
    const base = baseline(known, tick, age);
    const snapshot = { ...base, tick };
    readPersonal(bits, snapshot);
    const cues: Cue[] = [];
    while (bits.flag()) cues.push({ tick: tick - bits.unsigned(1), sound: bits.unsigned(1), player: bits.id(4) });

    let merged: Things;
    if (subset) {
        snapshot.whole = bits.flag();
        const read = readSubset(bits, known, tick);
        merged = read.merged;
        Object.assign(snapshot, snapshot.whole ? merged : read.brought);
    } else {
        merged = readWhole(bits, base, tick, age);
        Object.assign(snapshot, merged);
    }
    if (bits.bits(16) !== checksumOf(known.epoch, snapshot)) throw new BadDelta("its checksum is wrong");
    return { snapshot, merged, cues, report };
}
