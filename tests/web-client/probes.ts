// These run in the page, each by itself, so they can use nothing else of this file.

// Lets a test put the page's clock forward: at once, or when it next finds that it has stood still.
export function shiftableClock(): void {
    const real = performance.now.bind(performance);
    let [shift, afterPause, last] = [0, 0, real()];
    performance.now = () => {
        if (real() - last > 3000) [shift, afterPause] = [shift + afterPause, 0];
        last = real();
        return last + shift;
    };
    Object.assign(window, { skip: (ms: number) => (shift += ms), skipAfterPause: (ms: number) => (afterPause = ms) });
}

export interface Reaction {
    shown: boolean;
    afterMs: number;
}

// Waits until the own player is drawn at rest, presses a key between two frames, and says whether
// the next frame draws the player otherwise. Nothing if the player is not to be seen at rest.
export async function reactionTo(code: string): Promise<Reaction | undefined> {
    const canvas = document.querySelector<HTMLCanvasElement>("#world")!;
    const context = canvas.getContext("2d")!;
    let poses: DOMMatrix[] = [];
    context.restore = () => {
        poses.push(context.getTransform());
        CanvasRenderingContext2D.prototype.restore.call(context);
    };
    const nextPicture = async (): Promise<string> => {
        poses = [];
        await new Promise(requestAnimationFrame); // After the page's own, which has asked before.
        const place = document.querySelector<HTMLElement>(".name.watched")?.style.translate ?? "";
        const [x = NaN, y = NaN] = place.split(" ").map((share) => parseFloat(share) / 100);
        const own = poses.find(({ e, f }) => Math.abs(e - x * canvas.width) < 1.5 && Math.abs(f / canvas.height - y - 0.05) < 0.05);
        return own ? `${place} ${own.b}` : "";
    };

    let picture = "";
    for (let still = 0, frames = 0; still < 10; ++frames) {
        if (frames > 300) return undefined;
        const next = await nextPicture();
        still = next !== "" && next === picture ? still + 1 : 0;
        picture = next;
    }
    const pressedAt = performance.now();
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    const next = await nextPicture();
    const afterMs = performance.now() - pressedAt;
    for (let frames = 0; frames < 5; ++frames) await nextPicture();
    dispatchEvent(new KeyboardEvent("keyup", { code }));
    await new Promise((resolve) => setTimeout(resolve, 500));
    return next === "" ? undefined : { shown: next !== picture, afterMs };
}
