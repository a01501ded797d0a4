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

// A gamepad whose button n is pressed and let go by pressPad(n).
export function fakeGamepad(): void {
    const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
    navigator.getGamepads = () => [{ buttons, axes: [0, 0, 0, 0] } as unknown as Gamepad];
    const pressPad = async (button: number): Promise<void> => {
        for (const pressed of [true, false]) {
            buttons[button]!.pressed = pressed;
            for (let frames = 0; frames < 2; ++frames) await new Promise(requestAnimationFrame);
        }
    };
    Object.assign(window, { pressPad });
}

// Clicks on a player of capture the flag, just where it is drawn, until it falls. That takes
// `hitsToFell` shots if none misses. Resolves with how many it took, and whether no input was late.
export async function volley(target: string, hitsToFell: number): Promise<{ shots: number; onTime: boolean }> {
    const [shieldMs, downMs, reloadMs, verdictMs] = [2300, 4000, 230, 900];
    const sleep = (ms: number): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, ms));
    const falls = (): number => [...document.querySelectorAll(".line")].filter((it) => it.textContent.endsWith(`shot ${target}`)).length;
    const late = (): string => document.querySelector('output[aria-label="late inputs"]')!.textContent;
    const canvas = document.querySelector("#world")!;
    const fire = async (): Promise<void> => {
        await new Promise(requestAnimationFrame); // After the page's own, which has asked before.
        const name = [...document.querySelectorAll<HTMLElement>(".name")].find((it) => it.textContent === target)!;
        const [x = NaN, y = NaN] = name.style.translate.split(" ").map((share) => parseFloat(share) / 100);
        const { left, top, width, height } = canvas.getBoundingClientRect();
        const belowName = 8 / 270;
        const at = { clientX: left + x * width, clientY: top + (y + belowName) * height, bubbles: true };
        canvas.dispatchEvent(new PointerEvent("pointermove", at));
        for (const type of ["mousedown", "mouseup"]) canvas.dispatchEvent(new MouseEvent(type, at));
        await sleep(reloadMs);
    };

    const fallsBefore = falls();
    await sleep(shieldMs + (fallsBefore > 0 ? downMs : 0));
    const lateBefore = late();
    let shots = 0;
    while (falls() === fallsBefore && shots < 10 * hitsToFell) {
        await fire();
        if (++shots >= hitsToFell) await sleep(verdictMs);
    }
    return { shots, onTime: late() === lateBefore };
}
