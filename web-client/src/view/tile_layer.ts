// Draws the part of a tile layer that is in view.

import type { Point } from "../scene";
import type { TileLayerT, TileT } from "../wire";
import type { StageArt } from "./art";

const Flip = { diagonal: 1, vertical: 2, horizontal: 4 } as const;

export interface TileView {
    camera: Point;
    size: Point;
    timeMs: number;
    toCanvas(x: number, y: number): [number, number];
}

// The first cell and the one after the last, of those that touch a stretch of the layer.
function cellsBetween(from: number, to: number, size: number, count: number): [number, number] {
    return [Math.max(0, Math.floor(from / size) - 1), Math.min(count, Math.ceil(to / size))];
}

export class TileLayerPainter {
    // No tile is drawn farther than this from the bottom-left corner of its cell.
    private readonly reach: number;

    constructor(
        private readonly context: CanvasRenderingContext2D,
        readonly layer: TileLayerT,
        private readonly art: StageArt,
    ) {
        const reachOf = (it: TileT): number => Math.max(it.width, it.height) + Math.max(Math.abs(it.offsetX), Math.abs(it.offsetY));
        this.reach = layer.tiles.reduce((most, tile) => Math.max(most, reachOf(tile)), 0);
    }

    paint(view: TileView): void {
        const { context, layer, reach } = this;
        const { camera, size } = view;
        const originX = layer.x + (camera.x + size.x / 2) * (1 - layer.parallaxX);
        const originY = layer.y + (camera.y + size.y / 2) * (1 - layer.parallaxY);
        const [x, y] = [camera.x - originX, camera.y - originY];
        const [left, right] = cellsBetween(x - reach, x + size.x + reach, layer.tileWidth, layer.columns);
        const [top, bottom] = cellsBetween(y - reach, y + size.y + reach, layer.tileHeight, layer.rows);
        context.globalAlpha = (layer.tint & 0xff) / 0xff;
        for (let row = top; row < bottom; ++row) {
            for (let column = left; column < right; ++column) {
                const shown = layer.cells[row * layer.columns + column];
                if (!shown) continue;
                const tile = this.frameOf(shown - 1, view.timeMs);
                this.drawTile(tile, originX + column * layer.tileWidth, originY + (row + 1) * layer.tileHeight, view);
            }
        }
        context.globalAlpha = 1;
    }

    private frameOf(index: number, timeMs: number): TileT {
        const first = this.layer.tiles[index]!;
        if (first.frames === 1) return first;
        const frames = this.layer.tiles.slice(index, index + first.frames);
        let left = timeMs % frames.reduce((sum, frame) => sum + frame.ms, 0);
        return frames.find((frame) => (left -= frame.ms) < 0) ?? first;
    }

    private drawTile(tile: TileT, footX: number, footY: number, view: TileView): void {
        const { context } = this;
        const turned = (tile.flips & Flip.diagonal) !== 0;
        const [x, y] = [footX + tile.offsetX, footY + tile.offsetY];
        const [left, top] = view.toCanvas(x, y - (turned ? tile.width : tile.height));
        const [right, bottom] = view.toCanvas(x + (turned ? tile.height : tile.width), y);
        if (right <= 0 || bottom <= 0 || left >= context.canvas.width || top >= context.canvas.height) return;

        const sprite = this.art.sprites[tile.sprite];
        const sheet = (sprite ?? this.art.unknown).tinted(this.layer.tint);
        const from = sprite ? tile : { x: 0, y: 0, width: this.art.unknown.width, height: this.art.unknown.height };
        const [width, height] = [right - left, bottom - top];
        if (tile.flips === 0) {
            context.drawImage(sheet, from.x, from.y, from.width, from.height, left, top, width, height);
            return;
        }
        const [across, startX] = tile.flips & Flip.horizontal ? [-1, right] : [1, left];
        const [down, startY] = tile.flips & Flip.vertical ? [-1, bottom] : [1, top];
        if (turned) context.setTransform(0, down, across, 0, startX, startY);
        else context.setTransform(across, 0, 0, down, startX, startY);
        context.drawImage(sheet, from.x, from.y, from.width, from.height, 0, 0, turned ? height : width, turned ? width : height);
        context.resetTransform();
    }
}
