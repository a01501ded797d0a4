// Keyboard, mouse, gamepad and touch, as one game's input.

import type { Input } from "../core/core";
import type { Point } from "../scene";
import { byId, element } from "../view/dom";
import { AxisSource, InputLayoutT } from "../wire";
import { bindingsFor, describe, directions, steers } from "./bindings";

const pressThreshold = 0.5;
const deadZone = 0.2;

export class Controls {
    hint = "";
    private bindings = bindingsFor(new InputLayoutT());
    private layout = new InputLayoutT();
    private readonly held = new Set<string>();
    private readonly tapped = new Set<string>(); // A press between two readings still counts for one.
    private touchStick = [0, 0];
    private pointer: Point = { x: 0.5, y: 0.5 }; // As a share of the view.

    constructor(signal: AbortSignal) {
        const options = { signal };
        addEventListener("keydown", (event) => this.onKeyDown(event), options);
        addEventListener("keyup", (event) => this.held.delete(event.code), options);
        addEventListener("blur", () => this.held.clear(), options);
        addEventListener("pointerup", (event) => this.held.delete(`Mouse${event.button}`), options);
        addEventListener("mouseup", (event) => this.held.delete(`Mouse${event.button}`), options);

        const canvas = byId("world");
        const aim = ({ offsetX, offsetY }: PointerEvent): void => {
            this.pointer = { x: offsetX / canvas.clientWidth, y: offsetY / canvas.clientHeight };
        };
        for (const type of ["pointerdown", "pointermove"] as const) canvas.addEventListener(type, aim, options);
        canvas.addEventListener("mousedown", (event) => this.press(`Mouse${event.button}`), options);
        byId("play").addEventListener("contextmenu", (event) => event.preventDefault(), options);

        const stick = byId("stick");
        for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
            stick.addEventListener(type, (event) => this.onTouchStick(event, stick), options);
        }
    }

    setLayout(layout: InputLayoutT): void {
        this.layout = layout;
        this.bindings = bindingsFor(layout);
        this.hint = describe(layout);
        byId("stick").style.visibility = steers(layout) ? "" : "hidden";
        for (const control of this.held) if (control.startsWith("Touch")) this.held.delete(control);
        const actions = layout.buttons.filter((action) => !directions.includes(action));
        byId("buttons").replaceChildren(...actions.map((action) => this.touchButton(action)));
    }

    isHeld(control: string): boolean {
        return this.held.has(control);
    }

    // `toWorld` turns a share of the view into world pixels.
    read(toWorld: (share: Point) => Point): Input {
        const pad = document.hasFocus() ? navigator.getGamepads?.().find((found) => found) : undefined;
        const sticks = [0, 1, 2, 3].map((axis) => this.touchStick[axis] || (pad?.axes[axis] ?? 0));
        const down = new Set([...this.held, ...this.tapped]);
        this.tapped.clear();
        pad?.buttons.forEach((button, index) => button.pressed && down.add(`Pad${index}`));
        ["StickLeft", "StickRight", "StickUp", "StickDown"].forEach((control, index) => {
            if (sticks[index >> 1]! * (index % 2 === 0 ? -1 : 1) > pressThreshold) down.add(control);
        });
        const pressed = (action: string): number =>
            Number(down.has(`Touch${action}`) || (this.bindings.get(action) ?? []).some((it) => down.has(it)));

        const keys = [pressed("right") - pressed("left"), pressed("down") - pressed("up")];
        const pointer = toWorld(this.pointer);
        const sticksUsed = [0, 0];
        const axes = this.layout.axes.map(({ source, min, max }) => {
            if (source === AxisSource.seen) return 0; // The client core fills it.
            let value = source === AxisSource.pointer_x ? pointer.x : pointer.y;
            if (source >= AxisSource.stick_x) {
                const vertical = Number(source === AxisSource.stick_y);
                const index = 2 * sticksUsed[vertical]!++ + vertical;
                const travel = Math.abs(sticks[index] ?? 0) > deadZone ? sticks[index]! : (keys[index] ?? 0);
                value = Math.trunc((min + max) / 2) + (travel * (max - min + 1)) / 2;
            }
            return Math.max(min, Math.min(max, Math.round(value)));
        });
        return { buttons: this.layout.buttons.reduce((bits, action, bit) => bits | (pressed(action) << bit), 0), axes };
    }

    private press(control: string): void {
        this.held.add(control);
        this.tapped.add(control);
    }

    private onKeyDown(event: KeyboardEvent): void {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const bound = [...this.bindings.values(), ["Tab", "F1", "F3"]].some((codes) => codes.includes(event.code));
        if (!bound) return;
        event.preventDefault();
        this.press(event.code);
    }

    private onTouchStick(event: PointerEvent, stick: HTMLElement): void {
        const travel = (offset: number): number => Math.max(-1, Math.min(1, (offset / stick.clientWidth - 0.5) * 3));
        this.touchStick = event.buttons === 0 ? [0, 0] : [travel(event.offsetX), travel(event.offsetY)];
        stick.style.setProperty("--travel", this.touchStick.map((share) => `${60 * share}%`).join(" "));
    }

    private touchButton(action: string): HTMLElement {
        const button = element("span", "touch-button", action);
        button.onpointerdown = () => this.press(`Touch${action}`);
        button.onpointerup = button.onpointercancel = () => this.held.delete(`Touch${action}`);
        return button;
    }
}
