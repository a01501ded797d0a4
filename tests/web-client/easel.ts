// Runs in the browser: paints a parent and its child with the page's painter, and says where they land.

import { type Entity, Flag, none, type Scene } from "../src/scene";
import { Sprite } from "../src/view/art";
import { WorldPainter } from "../src/view/world";
import { EntityT, StageT } from "../src/wire";

const size = 100;

// 16 by 4 pixels: the left half is the tail and the right half the head.
async function bar(tail: string, head: string): Promise<Sprite> {
    const context = new OffscreenCanvas(16, 4).getContext("2d")!;
    [tail, head].forEach((colour, half) => Object.assign(context, { fillStyle: colour }).fillRect(8 * half, 0, 8, 4));
    return new Sprite({ sheet: "" }, await createImageBitmap(context.canvas), undefined);
}

function centreOf(canvas: HTMLCanvasElement, rgb: number[]): number[] {
    const { data } = canvas.getContext("2d")!.getImageData(0, 0, size, size);
    const hits = [...Array(size * size).keys()].filter((pixel) => rgb.every((it, i) => data[4 * pixel + i] === it));
    const mean = (values: number[]): number => values.reduce((sum, it) => sum + it, 0) / values.length + 0.5;
    return [mean(hits.map((pixel) => pixel % size)), mean(hits.map((pixel) => Math.floor(pixel / size)))];
}

async function paintFamily(parentDegrees: number, childDegrees: number): Promise<object> {
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const stage = Object.assign(new StageT(), { viewWidth: size, viewHeight: size, background: 0xff });
    const sprites = [await bar("#f00", "#0f0"), await bar("#00f", "#ff0")];
    const entity = (id: number, parent: number, x: number, y: number, rotation: number): [number, Entity] => [
        id,
        { ...new EntityT(id, parent, none, id), flags: Flag.shown, tint: 0xffffffff, scale: 1, x, y, rotation },
    ];
    const entities = new Map([entity(0, none, 50, 50, parentDegrees), entity(1, 0, 20, 0, childDegrees)]);
    const scene = { entities, players: [], camera: { x: 0, y: 0 } } as unknown as Scene;
    new WorldPainter(canvas, stage, { manifest: {}, sprites, unknown: sprites[0]! }, false).paint(scene, 0);
    return {
        parent: { tail: centreOf(canvas, [255, 0, 0]), head: centreOf(canvas, [0, 255, 0]) },
        child: { tail: centreOf(canvas, [0, 0, 255]), head: centreOf(canvas, [255, 255, 0]) },
    };
}

Object.assign(window, { paintFamily });
