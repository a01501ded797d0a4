// ENTITIES, TRAITS and MOVE of docs/snapshots.md.

import { none } from "../scene";
import { BadDelta, type BitReader } from "./bits";
import { type EntityState, wrapAngle } from "./state";

export const maxEntities = 4096;

const tracks = [
    { value: "x", speed: "vx", k: 14 },
    { value: "y", speed: "vy", k: 14 },
    { value: "angle", speed: "spin", k: 8 },
] as const;
type Track = (typeof tracks)[number];

const generationTrait = 4;

function setTrack(entity: EntityState, track: Track, value: number, speed: number): void {
    entity[track.value] = track.value === "angle" ? wrapAngle(value) : value | 0;
    entity[track.speed] = (speed << 16) >> 16;
}

function move(entity: EntityState, track: Track, age: number, rate: number, miss: number): void {
    const speed = entity[track.speed];
    const next = ((speed + rate) << 16) >> 16;
    const travel = Math.floor((age * (speed + next) + next - speed) / 2);
    setTrack(entity, track, entity[track.value] + travel + miss, next);
}

function readTraits(bits: BitReader, entity: EntityState, traits: number): void {
    if (traits & 1) entity.flags = (entity.flags ^ bits.unsigned(2)) & 0xff;
    if (traits & 2) entity.scale = (entity.scale + bits.signed(4)) | 0;
    if (traits & generationTrait) entity.generation = (entity.generation + bits.unsigned(1)) & 0xff;
    if (traits & 8) entity.tint = bits.bits(32);
    if (traits & 16) entity.sprite = bits.unsigned(3) & 0xffff;
    if (traits & 32) entity.layer = bits.unsigned(4) & 0xff;
    if (traits & 64) entity.owner = bits.id(5);
    if (traits & 128) {
        const distance = bits.unsigned(1);
        entity.parent = distance === 0 ? none : (entity.id - distance) & 0xffff;
    }
}

function readChange(bits: BitReader, entity: EntityState, age: number): void {
    const [rateK, missK] = age <= 3 ? [2, 0] : age <= 6 ? [3, 2] : age <= 12 ? [3, 3] : [3, 5];
    const traits = bits.unsigned(0);
    readTraits(bits, entity, traits);
    entity.frame = bits.change(entity.frame, 2) & 0xff;
    for (const track of tracks) {
        const changes = bits.flag();
        const rate = changes ? bits.signed(rateK) : 0;
        const miss = changes && (age > 1 || traits & generationTrait) ? bits.signed(missK) : 0;
        move(entity, track, age, rate, miss);
    }
}

function readNew(bits: BitReader, id: number, tick: number): EntityState {
    if (id >= maxEntities) throw new BadDelta("an id is too high");
    const entity: EntityState = {
        ...{ id, tick, parent: none, owner: none, x: 0, y: 0, angle: 0, vx: 0, vy: 0, spin: 0 },
        ...{ sprite: 0, frame: 0, layer: 0, flags: 1, generation: 0, tint: 0xffffffff, scale: 256 },
    };
    readTraits(bits, entity, bits.bits(8));
    entity.frame = bits.unsigned(1) & 0xff;
    for (const track of tracks) setTrack(entity, track, bits.change(0, track.k), bits.change(0, 6));
    return entity;
}

// What `list`, which is `age` ticks old, has become at `tick`. New ids count from `first`.
export function readEntities(
    bits: BitReader,
    list: EntityState[],
    tick: number,
    age: number,
    first: number,
): EntityState[] {
    const entities = list.map((entity) => ({ ...entity, tick }));
    for (let index = 0; bits.flag(); ) {
        index += bits.unsigned(0);
        if (entities.splice(index, 1).length === 0) throw new BadDelta("it removes what is not there");
    }

    let coasting: number | undefined;
    for (const entity of entities) {
        coasting ??= bits.unsigned(0);
        if (coasting-- > 0) {
            for (const track of tracks) move(entity, track, age, 0, 0);
        } else {
            readChange(bits, entity, age);
            coasting = undefined;
        }
    }

    for (let id = first - 1; bits.flag(); ) {
        id += 1 + bits.unsigned(0);
        entities.push(readNew(bits, id, tick));
    }
    return entities.sort((a, b) => a.id - b.id);
}
