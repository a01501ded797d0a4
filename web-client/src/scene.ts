// What there is to draw, in pixels and degrees.

import type { EntityT, FullSnapshotT, Phase, PlayerStatus } from "./wire";

export const tickMs = 1000 / 60;
export const none = 65535; // As an id or a slot.

export const Flag = { shown: 1, mirrored: 2, hurt: 4, blink: 8, stretched: 32 } as const;

export interface Point {
    x: number;
    y: number;
}

export type Entity = Omit<EntityT, "pack">;

export interface Player {
    slot: number;
    entity: number;
    score: number;
    status: PlayerStatus;
}

export interface Cue {
    sound: number;
    player: number;
}

export interface Scene {
    entities: Map<number, Entity>; // By ascending id.
    players: Player[];
    phase: Phase;
    secondsLeft: number;
    watched: number; // The slot that the cameras and the HUD belong to.
    camera: Point;
    steadyCamera: Point;
    hud: number[];
}

export interface Frame {
    scene: Scene;
    cues: Cue[]; // To start now.
}

export function frameFrom({ entities, players, phase, secondsLeft, watched, view, cues }: FullSnapshotT): Frame {
    const { cameraX, cameraY, steadyX, steadyY, hud0, hud1, hud2, hud3 } = view!;
    const scene = {
        ...{ players, phase, secondsLeft, watched },
        entities: new Map(entities.map((entity) => [entity.id, entity])),
        camera: { x: cameraX, y: cameraY },
        steadyCamera: { x: steadyX, y: steadyY },
        hud: [hud0, hud1, hud2, hud3],
    };
    return { scene, cues };
}

function playerIn(scene: Scene, slot: number): Player | undefined {
    return scene.players.find((player) => player.slot === slot);
}

export function entityOfPlayer(scene: Scene, slot: number): Entity | undefined {
    return scene.entities.get(playerIn(scene, slot)?.entity ?? none);
}

// Where an entity is in the world. A child's offset turns with its parent.
export function place(entity: Entity, scene: Scene): Point & { scale: number } {
    const parent = scene.entities.get(entity.parent);
    if (!parent) return entity;
    const radians = (parent.rotation * Math.PI) / 180;
    const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
    return {
        x: parent.x + entity.x * cos - entity.y * sin,
        y: parent.y + entity.x * sin + entity.y * cos,
        scale: entity.scale * parent.scale,
    };
}
