// A snapshot in whole steps: the form that deltas build on and that the checksum covers.

import { type Cue, type Entity, none, type Player, type Scene } from "../scene";
import type { EntityT, Phase } from "../wire";

export const stepsPerPixel = 16;
const stepsPerDegree = 20;
const stepsPerScale = 256;

export interface EntityState extends Omit<Entity, "rotation"> {
    angle: number; // A child's is relative to its parent's.
    spin: number;
    vx: number;
    vy: number;
}

export interface Things {
    entities: EntityState[]; // By ascending id.
    rows: Player[]; // By ascending slot.
}

export interface Snapshot extends Things {
    tick: number;
    whole: boolean; // Otherwise it holds only what a subset has brought.
    watched: number;
    view: number[]; // Camera x and y, steady x and y, the four HUD values.
    phase: Phase;
    secondsLeft: number;
}

export interface InputReport {
    tick: number;
    leadMs: number;
    onTime: boolean;
}

// All that one tick's messages bring.
export interface Arrival {
    snapshot: Snapshot;
    merged: Things; // With what earlier snapshots have brought, if this one is a subset.
    cues: Cue[];
    report: InputReport | undefined;
}

export function emptySnapshot(): Snapshot {
    const view = new Array<number>(8).fill(0);
    return { tick: -1, whole: true, entities: [], rows: [], watched: none, view, phase: 0, secondsLeft: 0 };
}

export function wrapAngle(steps: number): number {
    const turn = 360 * stepsPerDegree;
    return steps - turn * Math.floor(steps / turn + 0.5);
}

export function rootOf(entity: EntityState): number {
    return entity.parent === none ? entity.id : entity.parent;
}

export function toStates(entities: EntityT[], tick: number): EntityState[] {
    let rootAngle = 0;
    return entities.map(({ rotation, ...entity }) => {
        const angle = Math.round(rotation * stepsPerDegree);
        if (entity.parent === none) rootAngle = angle;
        return {
            ...entity,
            x: Math.round(entity.x * stepsPerPixel),
            y: Math.round(entity.y * stepsPerPixel),
            angle: wrapAngle(entity.parent === none ? angle : angle - rootAngle),
            scale: Math.round(entity.scale * stepsPerScale),
            spin: 0,
            vx: 0,
            vy: 0,
            tick,
        };
    });
}

export function toScene({ snapshot, merged }: Arrival): Scene {
    const entities = new Map<number, Entity>();
    let rootAngle = 0;
    for (const state of merged.entities) {
        if (state.parent === none) rootAngle = state.angle;
        const angle = state.parent === none ? state.angle : wrapAngle(state.angle + rootAngle);
        entities.set(state.id, {
            ...state,
            x: state.x / stepsPerPixel,
            y: state.y / stepsPerPixel,
            rotation: angle / stepsPerDegree,
            scale: state.scale / stepsPerScale,
        });
    }
    const { tick, phase, secondsLeft, watched, view } = snapshot;
    const [x = 0, y = 0, steadyX = 0, steadyY = 0] = view.map((steps) => steps / stepsPerPixel);
    const cameras = { camera: { x, y }, steadyCamera: { x: steadyX, y: steadyY } };
    return { tick, entities, players: merged.rows, phase, secondsLeft, watched, ...cameras, hud: view.slice(4) };
}

// Lays a subset over what was known. Of that, only the roots and slots that `keeps` allows remain.
export function merge(
    old: Things,
    subset: Things,
    keeps: { root(id: number): boolean; slot(slot: number): boolean },
): Things {
    const taken = new Set<number>();
    for (const entity of subset.entities) {
        for (let id = rootOf(entity); id <= entity.id; ++id) taken.add(id);
    }
    const displaced = new Set<number>();
    for (const entity of old.entities) {
        for (let id = rootOf(entity); id <= entity.id; ++id) if (taken.has(id)) displaced.add(rootOf(entity));
    }
    const entities = old.entities.filter((entity) => keeps.root(rootOf(entity)) && !displaced.has(rootOf(entity)));
    const slots = new Set(subset.rows.map((row) => row.slot));
    const rows = old.rows.filter((row) => keeps.slot(row.slot) && !slots.has(row.slot));
    return {
        entities: entities.concat(subset.entities).sort((a, b) => a.id - b.id),
        rows: rows.concat(subset.rows).sort((a, b) => a.slot - b.slot),
    };
}

function digest(...words: number[]): number {
    const mixed = words.reduce((sum, word) => Math.imul(sum + word, 0x9e3779b1), 0);
    return mixed ^ (mixed >>> 15);
}

export function checksumOf(epoch: number, snapshot: Snapshot): number {
    const pair = (low: number, high: number): number => (low & 0xffff) | (high << 16);
    const { tick, watched, phase, secondsLeft } = snapshot;
    let sum = digest(...snapshot.view);
    sum += digest(epoch, tick >>> 0, Math.floor(tick / 2 ** 32), watched, phase, secondsLeft);
    for (const row of snapshot.rows) sum += digest(pair(row.slot, row.entity), row.score, row.status);
    for (const e of snapshot.entities) {
        const motion = [e.x, e.y, pair(e.angle, e.spin), pair(e.vx, e.vy)];
        const look = pair(e.frame | (e.layer << 8), e.flags | (e.generation << 8));
        sum += digest(...motion, pair(e.id, e.parent), pair(e.owner, e.sprite), look, e.tint, e.scale);
    }
    return (sum ^ (sum >>> 16)) & 0xffff;
}
