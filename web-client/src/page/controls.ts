// Keyboard, mouse, gamepad and touch, as one game's input.

import type { Input } from "../core/core";
import type { Point } from "../scene";
import { byId } from "../view/dom";
import { AxisSource, InputLayoutT } from "../wire";
import { bindingsFor, trigger, twinSticks } from "./bindings";
import { TouchControls } from "./touch";

const pressThreshold = 0.5;
const triggerThreshold = 0.7;
const deadZone = 0.2;
const aimReach = 0.4; // How far from the player a stick puts the pointer, in heights of the view.

// What the player is looking at, in world pixels.
export interface Sight {
    camera: Point;
    size: Point;
    own: Point | undefined;
}

export function gamepad(): Gamepad | undefined {
    return (document.hasFocus() && navigator.getGamepads?.().find((found) => found)) || undefined;
}

export class Controls {
    private bindings = bindingsFor(new InputLayoutT());
    private layout = new InputLayoutT();
    private readonly held = new Set<string>();
    private readonly tapped = new Set<string>(); // A press between two readings still counts for one.
    private readonly touch: TouchControls;
    private pointer: Point = { x: 0.5, y: 0.5 }; // As a share of the view.
    private heading: number | undefined; // In radians, while a stick aims and not the pointer.

    // While `isBusy`, the keys belong to a menu or a field, and the game gets none.
    constructor(
        private readonly isBusy: () => boolean,
        signal: AbortSignal,
    ) {
        const options = { signal };
        this.touch = new TouchControls((action) => this.tapped.add(`Touch${action}`), signal);
        addEventListener("keydown", (event) => this.onKeyDown(event), options);
        addEventListener("keyup", (event) => this.held.delete(event.code), options);
        addEventListener("blur", () => this.held.clear(), options);
        addEventListener("pointerup", (event) => this.held.delete(`Mouse${event.button}`), options);
        addEventListener("mouseup", (event) => this.held.delete(`Mouse${event.button}`), options);

        const arena = byId("arena");
        for (const type of ["pointerdown", "pointermove"] as const) arena.addEventListener(type, (event) => this.point(event), options);
        arena.addEventListener("mousedown", (event) => event.target instanceof HTMLButtonElement || this.press(`Mouse${event.button}`), options);
        for (const id of ["arena", "left-pad", "right-pad"]) byId(id).addEventListener("contextmenu", (event) => event.preventDefault(), options);
    }

    setLayout(layout: InputLayoutT, labels: Map<string, string>): void {
        this.layout = layout;
        this.bindings = bindingsFor(layout);
        this.touch.setLayout(layout, labels);
    }

    isHeld(control: string): boolean {
        return this.held.has(control);
    }

    isBound(control: string): boolean {
        return [...this.bindings.values()].some((controls) => controls.includes(control));
    }

    read(sight: Sight): Input {
        const busy = this.isBusy();
        if (busy) this.release();
        const pad = busy ? undefined : gamepad();
        const sticks = this.touch.sticks.map((travel, axis) => travel || (pad?.axes[axis] ?? 0));
        const down = new Set([...this.held, ...this.tapped]);
        this.tapped.clear();
        pad?.buttons.forEach((button, index) => button.pressed && down.add(`Pad${index}`));
        ["StickLeft", "StickRight", "StickUp", "StickDown"].forEach((control, index) => {
            if (sticks[index >> 1]! * (index % 2 === 0 ? -1 : 1) > pressThreshold) down.add(control);
        });
        if (Math.hypot(sticks[2]!, sticks[3]!) > triggerThreshold) down.add(`Touch${trigger(this.layout)}`);
        const pressed = (action: string): number =>
            Number(down.has(`Touch${action}`) || this.touch.holds(action) || (this.bindings.get(action) ?? []).some((it) => down.has(it)));

        const keys = [pressed("right") - pressed("left"), pressed("down") - pressed("up")];
        const pointer = this.aim(sticks, sight);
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

    // With two sticks, a player looks where the right one points, and otherwise where the left one goes.
    private aim([moveX = 0, moveY = 0, aimX = 0, aimY = 0]: number[], { camera, size, own }: Sight): Point {
        if (Math.hypot(aimX, aimY) > deadZone) this.heading = Math.atan2(aimY, aimX);
        else if (Math.hypot(moveX, moveY) > pressThreshold) this.heading = Math.atan2(moveY, moveX);
        if (this.heading === undefined || !own || !twinSticks(this.layout)) {
            return { x: camera.x + this.pointer.x * size.x, y: camera.y + this.pointer.y * size.y };
        }
        return { x: own.x + Math.cos(this.heading) * aimReach * size.y, y: own.y + Math.sin(this.heading) * aimReach * size.y };
    }

    private point({ clientX, clientY }: PointerEvent): void {
        const { left, top, width, height } = byId("world").getBoundingClientRect();
        if (width > 0) this.pointer = { x: (clientX - left) / width, y: (clientY - top) / height };
        this.heading = undefined;
    }

    private press(control: string): void {
        this.held.add(control);
        this.tapped.add(control);
    }

    private release(): void {
        this.held.clear();
        this.tapped.clear();
        this.touch.release();
    }

    private onKeyDown(event: KeyboardEvent): void {
        if (event.ctrlKey || event.metaKey || event.altKey || this.isBusy()) return;
        // While there is a card, Tab goes to its buttons.
        if (!this.isBound(event.code) && !(event.code === "Tab" && byId("results").hidden)) return;
        event.preventDefault();
        this.press(event.code);
    }
}
