// Draws the part of a tile layer that is in view. A canvas is slow with thousands of small pictures, so
// tiles are gathered in square patches, which are kept while they are near the view.

import type { Point } from "../scene";
import type { TileLayerT, TileT } from "../wire";
import { blankCanvas, type StageArt } from "./art";

const Flip = { diagonal: 1, vertical: 2, horizontal: 4 } as const;

export interface TileView {
    camera: Point;
    timeMs: number;
    toCanvas(x: number, y: number): [number, number];
}

interface Patch extends Point {
    context?: CanvasRenderingContext2D; // None while no tile has reached it.
    // Between these, none of its tiles changes its frame.
    fromMs: number;
    untilMs: number;
}

// The first cell and the one after the last, of those that touch a stretch of the layer.
function cellsBetween(from: number, to: number, size: number, count: number): [number, number] {
    return [Math.max(0, Math.floor(from / size) - 1), Math.min(count, Math.ceil(to / size))];
}

export class TileLayerPainter {
    // No tile is drawn farther than this from the bottom-left corner of its cell.
    private readonly reach: number;
    private readonly side: number; // Of a patch, in the world's pixels.
    private readonly patches = new Map<string, Patch>();

    constructor(
        private readonly context: CanvasRenderingContext2D,
        readonly layer: TileLayerT,
        private readonly art: StageArt,
        private readonly viewSize: Point,
    ) {
        const reachOf = (it: TileT): number => Math.max(it.width, it.height) + Math.max(Math.abs(it.offsetX), Math.abs(it.offsetY));
        this.reach = layer.tiles.reduce((most, tile) => Math.max(most, reachOf(tile)), 0);
        this.side = Math.ceil(Math.max(viewSize.x, viewSize.y, 32) / 4);
    }

    paint(view: TileView): void {
        const { layer, side, viewSize } = this;
        const originX = layer.x + (view.camera.x + viewSize.x / 2) * (1 - layer.parallaxX);
        const originY = layer.y + (view.camera.y + viewSize.y / 2) * (1 - layer.parallaxY);
        const [left, top] = [view.camera.x - originX, view.camera.y - originY];
        const [right, bottom] = [left + viewSize.x, top + viewSize.y];
        for (const [key, { x, y }] of this.patches) {
            if (x < left - 2 * side || x > right + side || y < top - 2 * side || y > bottom + side) this.patches.delete(key);
        }
        for (let y = Math.floor(top / side) * side; y < bottom; y += side) {
            for (let x = Math.floor(left / side) * side; x < right; x += side) {
                const { context } = this.patchAt(x, y, view.timeMs);
                if (!context) continue;
                const [fromX, fromY] = view.toCanvas(originX + x, originY + y);
                const [toX, toY] = view.toCanvas(originX + (x + side), originY + (y + side));
                this.context.drawImage(context.canvas, fromX, fromY, toX - fromX, toY - fromY);
            }
        }
    }

    private patchAt(x: number, y: number, timeMs: number): Patch {
        const { layer, reach, side } = this;
        const known = this.patches.get(`${x} ${y}`);
        if (known && known.fromMs <= timeMs && timeMs < known.untilMs) return known;
        const patch = Object.assign(known ?? { x, y }, { fromMs: timeMs, untilMs: Infinity }) as Patch;
        this.patches.set(`${x} ${y}`, patch);
        patch.context?.resetTransform();
        patch.context?.clearRect(0, 0, side, side);
        const [left, right] = cellsBetween(x - reach, x + side + reach, layer.tileWidth, layer.columns);
        const [top, bottom] = cellsBetween(y - reach, y + side + reach, layer.tileHeight, layer.rows);
        for (let row = top; row < bottom; ++row) {
            for (let column = left; column < right; ++column) {
                const shown = layer.cells[row * layer.columns + column];
                if (!shown) continue;
                const [tile, leftMs] = this.frameOf(shown - 1, timeMs);
                patch.untilMs = Math.min(patch.untilMs, timeMs + leftMs);
                this.drawTile(patch, tile, column * layer.tileWidth - x, (row + 1) * layer.tileHeight - y);
            }
        }
        return patch;
    }

    // The frame that a tile shows, and for how much longer.
    private frameOf(index: number, timeMs: number): [TileT, number] {
        const first = this.layer.tiles[index]!;
        if (first.frames === 1) return [first, Infinity];
        const frames = this.layer.tiles.slice(index, index + first.frames);
        let past = timeMs % frames.reduce((sum, frame) => sum + frame.ms, 0);
        const current = frames.find((frame) => (past -= frame.ms) < 0);
        return current ? [current, -past] : [first, Infinity];
    }

    private drawTile(patch: Patch, tile: TileT, footX: number, footY: number): void {
        const turned = (tile.flips & Flip.diagonal) !== 0;
        const [left, bottom] = [footX + tile.offsetX, footY + tile.offsetY];
        const [right, top] = [left + (turned ? tile.height : tile.width), bottom - (turned ? tile.width : tile.height)];
        if (right <= 0 || bottom <= 0 || left >= this.side || top >= this.side) return;

        const globalAlpha = (this.layer.tint & 0xff) / 0xff;
        const context = (patch.context ??= Object.assign(blankCanvas(this.side, this.side), { globalAlpha }));
        const [across, startX] = tile.flips & Flip.horizontal ? [-1, right] : [1, left];
        const [down, startY] = tile.flips & Flip.vertical ? [-1, bottom] : [1, top];
        if (turned) context.setTransform(0, down, across, 0, startX, startY);
        else context.setTransform(across, 0, 0, down, startX, startY);
        const sprite = this.art.sprites[tile.sprite];
        const sheet = (sprite ?? this.art.unknown).tinted(this.layer.tint);
        const from = sprite ? tile : { x: 0, y: 0, width: this.art.unknown.width, height: this.art.unknown.height };
        context.drawImage(sheet, from.x, from.y, from.width, from.height, 0, 0, tile.width, tile.height);
    }
}
