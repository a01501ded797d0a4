// Draws a scene on its stage, as "Drawing a scene" in docs/protocol.md says.

import { type Entity, Flag, place, type Point, type Scene, tickMs } from "../scene";
import type { BackdropT, PropT, StageT } from "../wire";
import { cssColour, type Sprite, type StageArt } from "./art";
import { TileLayerPainter } from "./tile_layer";

interface Slice {
    start: number; // In the world.
    length: number;
    source: number; // In the frame.
}

// Covers the visible part of one axis of a prop: both borders once, and the middle as often as it takes.
function slices(
    [start, length]: [number, number],
    [visibleStart, visibleLength]: [number, number],
    [nearBorder, size, farBorder]: [number, number, number],
): Slice[] {
    const [end, visibleEnd] = [start + length, visibleStart + visibleLength];
    const period = size - nearBorder - farBorder;
    if (!(length > 0 && period > 0 && start < visibleEnd && end > visibleStart)) return [];
    const far = Math.min(farBorder, Math.floor(length / 2));
    const near = Math.min(nearBorder, length - far);
    const all = [{ start, length: near, source: 0 }];
    let at = start + near;
    if (at < visibleStart) at = visibleStart - ((visibleStart - at) % period);
    for (; at < Math.min(end - far, visibleEnd); at += period) {
        all.push({ start: at, length: Math.min(period, end - far - at), source: nearBorder });
    }
    all.push({ start: end - far, length: far, source: size - far });
    return all.filter((slice) => slice.length > 0);
}

export class WorldPainter {
    camera: Point = { x: 0, y: 0 };
    private scale = 1;
    private timeMs = 0;
    // A player's picture trails its frame, so that one frame fades into the next.
    private trails = new Map<number, { generation: number; frame: number }>();
    private readonly context: CanvasRenderingContext2D;
    private readonly tileLayers: TileLayerPainter[];

    constructor(
        canvas: HTMLCanvasElement,
        readonly stage: StageT,
        private readonly art: StageArt,
        private readonly reducedMotion: boolean,
    ) {
        this.context = canvas.getContext("2d", { alpha: false })!;
        const viewSize = { x: stage.viewWidth, y: stage.viewHeight };
        this.tileLayers = stage.tileLayers.map((layer) => new TileLayerPainter(this.context, layer, art, viewSize));
    }

    sprite(index: number): Sprite {
        return this.art.sprites[index] ?? this.art.unknown;
    }

    paint(scene: Scene, timeMs: number): void {
        const { context, stage } = this;
        this.advanceTrails(scene, (timeMs - this.timeMs) / tickMs);
        this.timeMs = timeMs;
        this.scale = context.canvas.height / stage.viewHeight;
        this.camera = this.reducedMotion ? scene.steadyCamera : scene.camera;
        context.imageSmoothingEnabled = false;
        context.fillStyle = cssColour(stage.background);
        context.fillRect(0, 0, context.canvas.width, context.canvas.height);

        const view = {
            camera: this.camera,
            timeMs: this.reducedMotion ? 0 : timeMs,
            toCanvas: (x: number, y: number) => this.toCanvas(x, y),
        };
        const items = [
            ...stage.backdrops.map((it) => ({ layer: it.layer, draw: () => this.drawBackdrop(it) })),
            ...this.tileLayers.map((it) => ({ layer: it.layer.layer, draw: () => it.paint(view) })),
            ...stage.props.map((it) => ({ layer: it.layer, draw: () => this.drawProp(it) })),
            ...[...scene.entities.values()].map((it) => ({ layer: it.layer, draw: () => this.drawEntity(it, scene) })),
        ];
        for (const item of items.sort((a, b) => a.layer - b.layer)) item.draw();
    }

    // Rounded apart from the camera, so that things at rest never shift against each other.
    private toCanvas(x: number, y: number): [number, number] {
        const pixels = (world: number): number => Math.round(world * this.scale);
        return [pixels(x) - pixels(this.camera.x), pixels(y) - pixels(this.camera.y)];
    }

    private advanceTrails(scene: Scene, elapsedTicks: number): void {
        const reach = elapsedTicks / this.stage.blendTicks;
        const trails: typeof this.trails = new Map();
        for (const player of this.stage.blendTicks > 0 ? scene.players : []) {
            const entity = scene.entities.get(player.entity);
            if (!entity) continue;
            const from = this.frameOf(entity);
            const frame = Math.max(from - reach, Math.min(from + reach, entity.frame));
            trails.set(entity.id, { generation: entity.generation, frame });
        }
        this.trails = trails;
    }

    private frameOf(entity: Entity): number {
        const trail = this.trails.get(entity.id);
        return trail?.generation === entity.generation ? trail.frame : entity.frame;
    }

    private drawBackdrop({ sprite: index, parallax, drift }: BackdropT): void {
        const sprite = this.art.sprites[index];
        if (!sprite) return;
        const { width, height } = this.context.canvas;
        const period = Math.max(1, Math.round((sprite.width * height) / sprite.height));
        const seconds = this.reducedMotion ? 0 : this.timeMs / 1000;
        const scroll = Math.round((this.camera.x * parallax + seconds * drift) * this.scale);
        const [left, top] = sprite.cell(0, this.timeMs);
        for (let x = -(((scroll % period) + period) % period); x < width; x += period) {
            this.context.drawImage(sprite.tinted(0xffffffff), left, top, sprite.width, sprite.height, x, 0, period, height);
        }
    }

    private drawProp(prop: PropT): void {
        const sprite = this.sprite(prop.sprite);
        const [left, top, right, bottom] = sprite.border;
        const columns = slices([prop.x, prop.width], [this.camera.x, this.stage.viewWidth], [left, sprite.width, right]);
        const rows = slices([prop.y, prop.height], [this.camera.y, this.stage.viewHeight], [top, sprite.height, bottom]);
        const [cellX, cellY] = sprite.cell(prop.frame, this.timeMs);
        for (const row of rows) {
            for (const column of columns) {
                const [x, y] = this.toCanvas(column.start, row.start);
                const [endX, endY] = this.toCanvas(column.start + column.length, row.start + row.length);
                const source = [cellX + column.source, cellY + row.source] as const;
                const size = [Math.ceil(column.length), Math.ceil(row.length)] as const;
                this.context.drawImage(sprite.tinted(0xffffffff), ...source, ...size, x, y, endX - x, endY - y);
            }
        }
    }

    // A child is hidden, and blinks, with its parent.
    private opacityOf(entity: Entity, scene: Scene): number {
        const parent = scene.entities.get(entity.parent) ?? entity;
        const either = entity.flags | parent.flags;
        if (!(entity.flags & parent.flags & Flag.shown)) return 0;
        if (this.reducedMotion) return either & Flag.hurt ? 0.5 : 1;
        return either & Flag.blink ? 0 : 1;
    }

    private drawEntity(entity: Entity, scene: Scene): void {
        const opacity = (this.opacityOf(entity, scene) * (entity.tint & 0xff)) / 0xff;
        if (opacity === 0) return;
        const { context } = this;
        const sprite = this.sprite(entity.sprite);
        const at = place(entity, scene);
        const stretched = (entity.flags & Flag.stretched) !== 0;
        const [width, height] = stretched ? [at.scale, sprite.height] : [sprite.width * at.scale, sprite.height * at.scale];
        const [x, y] = this.toCanvas(at.x - width / 2, at.y - height / 2);

        context.save();
        context.translate(x + (width * this.scale) / 2, y + (height * this.scale) / 2);
        context.rotate((entity.rotation * Math.PI) / 180);
        context.scale(entity.flags & Flag.mirrored ? -this.scale : this.scale, this.scale);
        const drawFrame = (frame: number, share: number): void => {
            const source = [...sprite.cell(frame, this.timeMs), sprite.width, sprite.height] as const;
            context.globalAlpha = opacity * share;
            context.drawImage(sprite.tinted(entity.tint), ...source, -width / 2, -height / 2, width, height);
        };
        const lower = Math.floor(this.frameOf(entity));
        const fraction = this.frameOf(entity) - lower;
        // If the lower frame faded as fast as the upper appears, the background would show through both.
        drawFrame(lower, 1 - fraction * fraction);
        if (fraction > 0) drawFrame(lower + 1, fraction);
        context.restore();
    }
}
