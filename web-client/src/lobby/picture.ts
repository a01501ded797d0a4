// A level's picture: its first moment, drawn as a match would draw it.

import { frameFrom } from "../scene";
import { ArtStore } from "../view/art";
import { element } from "../view/dom";
import { WorldPainter } from "../view/world";
import { decodeMessage, type FullSnapshotT, type WelcomeT } from "../wire";

const maxHeight = 450;
const art = new ArtStore();
const pictures = new Map<string, Promise<HTMLCanvasElement>>();

async function paint(page: URL, level: string): Promise<HTMLCanvasElement> {
    const response = await fetch(new URL(`picture?level=${encodeURIComponent(level)}`, page));
    if (!response.ok) throw new Error(`The server has no picture of ${level}.`);
    const bytes = await response.arrayBuffer();
    const stageEnd = 4 + new DataView(bytes).getUint32(0, true);
    const stage = (decodeMessage(new Uint8Array(bytes.slice(4, stageEnd))) as WelcomeT).stage!;
    const { scene } = frameFrom(decodeMessage(new Uint8Array(bytes.slice(stageEnd))) as FullSnapshotT);
    const height = Math.min(stage.viewHeight, maxHeight);
    const canvas = Object.assign(element("canvas", ""), { width: Math.round((height * stage.viewWidth) / stage.viewHeight), height });
    new WorldPainter(canvas, stage, await art.load(page, stage), true).paint(scene, 0);
    return canvas;
}

// It is fetched once it comes into view, and stays blank if it cannot be had.
export function levelPicture(page: URL, level: string): HTMLElement {
    const canvas = element("canvas", "picture");
    canvas.setAttribute("aria-hidden", "true");
    const copy = (source: HTMLCanvasElement): void => {
        Object.assign(canvas, { width: source.width, height: source.height }).getContext("2d")!.drawImage(source, 0, 0);
        canvas.classList.add("drawn");
    };
    const observer = new IntersectionObserver((entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        if (!pictures.has(level)) pictures.set(level, paint(page, level));
        pictures.get(level)!.then(copy, () => pictures.delete(level));
    }, { rootMargin: "600px" });
    observer.observe(canvas);
    return canvas;
}
