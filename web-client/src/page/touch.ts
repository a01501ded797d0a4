// The sticks and buttons of a touch screen.

import { byId, element } from "../view/dom";
import type { InputLayoutT } from "../wire";
import { directions, steers, trigger, twinSticks } from "./bindings";

const pointerEvents = ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const;
const reachPx = 14; // Beyond a button's edge, so that a sliding thumb is never on none.

function isDown({ type, buttons }: PointerEvent): boolean {
    return type === "pointerdown" || (type === "pointermove" && buttons !== 0);
}

export class TouchControls {
    readonly sticks = [0, 0, 0, 0]; // Like a gamepad's axes.
    private readonly thumbs = new Map<number, string[]>(); // The actions that each holds.
    private buttons = new Map<string, HTMLElement>();

    constructor(
        private readonly onPress: (action: string) => void,
        signal: AbortSignal,
    ) {
        for (const type of pointerEvents) {
            byId("stick").addEventListener(type, (event) => this.onStick(event, byId("stick"), 0), { signal });
            byId("aim").addEventListener(type, (event) => this.onStick(event, byId("aim"), 2), { signal });
            byId("buttons").addEventListener(type, (event) => this.onButtons(event), { signal });
        }
    }

    setLayout(layout: InputLayoutT, labels: Map<string, string>): void {
        byId("stick").hidden = !steers(layout);
        byId("aim").hidden = !twinSticks(layout);
        // The likeliest comes first, and so nearest to the thumb.
        const actions = layout.buttons.filter((action) => !directions.includes(action) && action !== trigger(layout));
        this.buttons = new Map(actions.map((action) => [action, element("span", "touch-button", labels.get(action) ?? action)]));
        byId("buttons").replaceChildren(...this.buttons.values());
    }

    holds(action: string): boolean {
        return [...this.thumbs.values()].some((actions) => actions.includes(action));
    }

    // A control that is hidden under a thumb may never hear that it has been let go.
    release(): void {
        this.thumbs.clear();
        this.sticks.fill(0);
    }

    private onStick(event: PointerEvent, stick: HTMLElement, firstAxis: number): void {
        const { left, top, width } = stick.getBoundingClientRect();
        const [x, y] = [event.clientX - left, event.clientY - top].map((offset) => (offset / width - 0.5) * 3) as [number, number];
        const travel = isDown(event) ? [x, y].map((it) => it / Math.max(1, Math.hypot(x, y))) : [0, 0];
        this.sticks.splice(firstAxis, 2, ...travel);
        stick.style.setProperty("--travel", travel.map((share) => `${70 * share}%`).join(" "));
    }

    private actionAt({ clientX, clientY }: PointerEvent): string | undefined {
        let nearest: { action?: string; beyond: number } = { beyond: reachPx };
        for (const [action, button] of this.buttons) {
            const { left, top, width, height } = button.getBoundingClientRect();
            const beyond = Math.hypot(clientX - left - width / 2, clientY - top - height / 2) - width / 2;
            if (beyond < nearest.beyond) nearest = { action, beyond };
        }
        return nearest.action;
    }

    // A thumb that slides on from `run` keeps running, as one that rolls over a gamepad's buttons does.
    private onButtons(event: PointerEvent): void {
        const before = this.thumbs.get(event.pointerId) ?? [];
        if (event.type === "pointerdown") byId("buttons").setPointerCapture(event.pointerId);
        if (isDown(event)) {
            const action = this.actionAt(event);
            if (action && !before.includes(action)) this.onPress(action);
            this.thumbs.set(event.pointerId, action ? [action, ...(before.includes("run") ? ["run"] : [])] : before);
        } else {
            this.thumbs.delete(event.pointerId);
        }
        for (const [action, button] of this.buttons) button.classList.toggle("held", this.holds(action));
    }
}
