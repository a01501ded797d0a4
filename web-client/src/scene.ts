// What a snapshot says, in pixels and degrees.

import type { EntityT, Phase, PlayerStatus } from "./wire";

export const ticksPerSecond = 60;
export const tickMs = 1000 / ticksPerSecond;
export const none = 65535; // As an id or a slot.

export const Flag = { shown: 1, mirrored: 2, hurt: 4, blink: 8 } as const;

export interface Point {
    x: number;
    y: number;
}

export interface Entity extends Omit<EntityT, "pack"> {
    tick: number; // Older than the scene's if a subset has left it out.
}

export interface Player {
    slot: number;
    entity: number;
    score: number;
    status: PlayerStatus;
}

export interface Cue {
    tick: number;
    sound: number;
    player: number;
}

export interface Scene {
    tick: number;
    entities: Map<number, Entity>; // By ascending id.
    players: Player[];
    phase: Phase;
    secondsLeft: number;
    watched: number; // The slot that the cameras and the HUD belong to.
    camera: Point;
    steadyCamera: Point;
    hud: number[];
}

export function playerIn(scene: Scene, slot: number): Player | undefined {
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
