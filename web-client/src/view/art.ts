// The sprite manifest, and the sheets that a stage needs from it.

import { type AssetNameT, type StageT, textOf } from "../wire";

const maxTintedPixels = 16 << 20;

interface SpriteEntry {
    sheet: string;
    mask?: string;
    size?: [number, number];
    first?: number;
    border?: [number, number, number, number];
    loop?: { frames: number; ms: number };
}

export interface Manifest {
    sprites?: Record<string, SpriteEntry>;
    sounds?: Record<string, { file: string }>;
}

export function lookUp<Entry>(entries: Record<string, Entry> = {}, asset: AssetNameT | null): Entry | undefined {
    const name = [textOf(asset?.name), textOf(asset?.fallback)].find((key) => Object.hasOwn(entries, key));
    return name === undefined ? undefined : entries[name];
}

export async function fetchAsset(page: URL, file: string): Promise<Response> {
    const response = await fetch(new URL(`assets/${file.split("/").map(encodeURIComponent).join("/")}`, page));
    if (!response.ok) throw new Error(`The server has no ${file}.`);
    return response;
}

export function cssColour(rgba: number): string {
    return `#${(rgba >>> 0).toString(16).padStart(8, "0")}`;
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
    return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")!;
}

// The frames of one manifest entry.
export class Sprite {
    readonly width: number;
    readonly height: number;
    readonly border: [number, number, number, number];
    private readonly tints = new Map<number, CanvasImageSource>();
    private firstInkedRow: number | undefined;

    constructor(
        private readonly entry: SpriteEntry,
        private readonly sheet: ImageBitmap,
        readonly mask: ImageBitmap | undefined,
    ) {
        [this.width, this.height] = entry.size ?? [sheet.width, sheet.height];
        this.border = entry.border ?? [0, 0, 0, 0];
    }

    // The corner of a frame on the sheet at a moment of its loop. Frames past the last wrap around.
    cell(frame: number, timeMs: number): [number, number] {
        const { first = 0, loop = { frames: 1, ms: 1 } } = this.entry;
        const columns = this.sheet.width / this.width;
        const frames = Math.floor((columns * (this.sheet.height / this.height) - first) / loop.frames);
        const index = first + (frame % frames) * loop.frames + (Math.floor(timeMs / loop.ms) % loop.frames);
        return [(index % columns) * this.width, Math.floor(index / columns) * this.height];
    }

    // The sheet multiplied by a tint's red, green and blue. If there is a mask, only that is.
    tinted(rgba: number): CanvasImageSource {
        const rgb = rgba >>> 8;
        if (rgb === 0xffffff && !this.mask) return this.sheet;
        const known = this.tints.get(rgb);
        if (known) return known;

        const { width, height } = this.sheet;
        const context = blankCanvas(width, height);
        context.drawImage(this.mask ?? this.sheet, 0, 0);
        const image = context.getImageData(0, 0, width, height);
        const factors = [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff, 0xff];
        image.data.forEach((value, index) => (image.data[index] = (value * factors[index % 4]!) / 0xff));
        context.putImageData(image, 0, 0);
        context.globalCompositeOperation = "destination-over";
        if (this.mask) context.drawImage(this.sheet, 0, 0);

        if (this.tints.size * width * height > maxTintedPixels) this.tints.clear();
        this.tints.set(rgb, context.canvas);
        return context.canvas;
    }

    // How many rows at the top of frame 0 are transparent.
    get headroom(): number {
        if (this.firstInkedRow === undefined) {
            const context = blankCanvas(this.width, this.height);
            const [x, y] = this.cell(0, 0);
            context.drawImage(this.tinted(0xffffffff), -x, -y);
            const { data } = context.getImageData(0, 0, this.width, this.height);
            const ink = data.findIndex((value, index) => index % 4 === 3 && value > 0);
            this.firstInkedRow = Math.max(0, Math.floor(ink / 4 / this.width));
        }
        return this.firstInkedRow;
    }
}

export interface StageArt {
    manifest: Manifest;
    sprites: (Sprite | undefined)[]; // Like the stage's list. A name that the manifest lacks has none.
    unknown: Sprite;
}

// Fetches each file once, whichever server the page is on by then.
export class ArtStore {
    private manifest: Manifest | undefined;
    private readonly sheets = new Map<string, Promise<ImageBitmap>>();

    async load(page: URL, stage: StageT): Promise<StageArt> {
        const manifest = (this.manifest ??= (await (await fetchAsset(page, "manifest.json")).json()) as Manifest);
        const load = async (entry: SpriteEntry): Promise<Sprite> => {
            const mask = entry.mask === undefined ? undefined : await this.sheet(page, entry.mask);
            return new Sprite(entry, await this.sheet(page, entry.sheet), mask);
        };
        const entries = stage.sprites.map((asset) => lookUp(manifest.sprites, asset));
        const sprites = await Promise.all(entries.map(async (entry) => entry && load(entry)));
        return { manifest, sprites, unknown: await load(manifest.sprites!["ui/unknown"]!) };
    }

    private sheet(page: URL, file: string): Promise<ImageBitmap> {
        let sheet = this.sheets.get(file);
        if (!sheet) {
            sheet = fetchAsset(page, file).then(async (response) => createImageBitmap(await response.blob()));
            sheet.catch(() => this.sheets.delete(file));
            this.sheets.set(file, sheet);
        }
        return sheet;
    }
}
