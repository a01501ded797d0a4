// Runs in the browser: paints with the page's painter, and says what has landed where.

import { type Entity, Flag, none, type Scene } from "../src/scene";
import { cssColour, Sprite } from "../src/view/art";
import { WorldPainter } from "../src/view/world";
import { decodeMessage, EntityT, StageT, textOf, type WelcomeT } from "../src/wire";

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

async function paintFamily(parentDegrees: number, childDegrees: number, childLength?: number): Promise<object> {
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const stage = Object.assign(new StageT(), { viewWidth: size, viewHeight: size, background: 0xff });
    const sprites = [await bar("#f00", "#0f0"), await bar("#00f", "#ff0")];
    const entity = (id: number, parent: number, x: number, y: number, rotation: number): [number, Entity] => [
        id,
        { ...new EntityT(id, parent, none, id), flags: Flag.shown, tint: 0xffffffff, scale: 1, x, y, rotation },
    ];
    const entities = new Map([entity(0, none, 50, 50, parentDegrees), entity(1, 0, 20, 0, childDegrees)]);
    if (childLength) Object.assign(entities.get(1)!, { flags: Flag.shown | Flag.stretched, scale: childLength });
    const scene = { entities, players: [], camera: { x: 0, y: 0 } } as unknown as Scene;
    new WorldPainter(canvas, stage, { manifest: {}, sprites, unknown: sprites[0]! }, false).paint(scene, 0);
    return {
        parent: { tail: centreOf(canvas, [255, 0, 0]), head: centreOf(canvas, [0, 255, 0]) },
        child: { tail: centreOf(canvas, [0, 0, 255]), head: centreOf(canvas, [255, 255, 0]) },
    };
}

interface MapFiles {
    welcome: number[];
    sheets: Record<string, number[]>;
    expected: number[]; // A picture of the whole map.
    timeMs: number;
}

// Paints views from all over a map, and gives the largest difference in any colour of any pixel.
async function compareMap({ welcome, sheets, expected, timeMs }: MapFiles): Promise<number> {
    const decode = (png: number[]): Promise<ImageBitmap> => createImageBitmap(new Blob([new Uint8Array(png)]));
    const stage = Object.assign((decodeMessage(new Uint8Array(welcome)) as WelcomeT).stage!, { viewWidth: 32, viewHeight: 16 });
    const files = stage.sprites.map((asset) => sheets[textOf(asset.name)]);
    const sprites = await Promise.all(files.map(async (png) => png && new Sprite({ sheet: "" }, await decode(png), undefined)));
    const art = { manifest: {}, sprites, unknown: await bar("#f00", "#0f0") };
    const whole = await decode(expected);
    const canvas = document.createElement("canvas");
    const painter = new WorldPainter(canvas, stage, art, false);
    let worst = 0;
    for (let place = 0; place < 9; ++place) {
        const camera = { x: (place % 3) * 16, y: Math.floor(place / 3) * 16 };
        const scale = 1 + (place % 2) * 2;
        const [width, height] = [32 * scale, 16 * scale];
        Object.assign(canvas, { width, height });
        const scene = { entities: new Map(), players: [], camera } as unknown as Scene;
        for (const moment of [150 - timeMs, timeMs]) painter.paint(scene, moment); // Nothing stale may stay.

        const oracle = new OffscreenCanvas(width, height).getContext("2d")!;
        Object.assign(oracle, { fillStyle: cssColour(stage.background), imageSmoothingEnabled: false }).fillRect(0, 0, width, height);
        oracle.drawImage(whole, camera.x, camera.y, 32, 16, 0, 0, width, height);
        const wanted = oracle.getImageData(0, 0, width, height).data;
        const drawn = canvas.getContext("2d")!.getImageData(0, 0, width, height).data;
        worst = drawn.reduce((most, value, index) => Math.max(most, Math.abs(value - wanted[index]!)), worst);
    }
    return worst;
}

Object.assign(window, { paintFamily, compareMap });
