// Which controls press which of a game's buttons. They are those of the native client.

import { AxisSource, type InputLayoutT } from "../wire";

// A control is a KeyboardEvent.code, MouseN, PadN in the standard layout, or a stick's direction.
export type Bindings = Map<string, string[]>;

export const directions = ["left", "right", "up", "down"];
const sticks = [AxisSource.stick_x, AxisSource.stick_y];

export function steers({ buttons, axes }: InputLayoutT): boolean {
    return buttons.some((it) => directions.includes(it)) || axes.some((it) => sticks.includes(it.source));
}

export function points({ axes }: InputLayoutT): boolean {
    return axes.some((axis) => axis.source <= AxisSource.pointer_y);
}

export function bindingsFor(layout: InputLayoutT): Bindings {
    const { buttons } = layout;
    const bindings: Bindings = new Map([
        ["left", ["ArrowLeft", "KeyA", "Pad14", "StickLeft"]],
        ["right", ["ArrowRight", "KeyD", "Pad15", "StickRight"]],
        ["up", ["ArrowUp", "KeyW", "Pad12", "StickUp"]],
        ["down", ["ArrowDown", "KeyS", "Pad13", "StickDown"]],
    ]);
    // Not Ctrl, which with W would close the tab.
    const spare = [
        ["Space", "KeyZ", "Pad0"],
        ["KeyX", "Pad1"],
        ["KeyC", "Pad3"],
        ["KeyV", "Pad4"],
        ["KeyE", "Pad5"],
        ...[..."QRF"].map((letter) => [`Key${letter}`]),
        ...[..."12345678"].map((digit) => [`Digit${digit}`]),
    ];
    if (points(layout)) {
        spare[0]!.push("Mouse0");
        spare[1]!.push("Mouse2");
    }
    if (buttons.includes("jump")) bindings.set("jump", spare.shift()!);
    if (buttons.includes("run")) bindings.set("run", ["ShiftLeft", "ShiftRight", "Pad2"]);
    for (const button of buttons) if (!bindings.has(button)) bindings.set(button, spare.shift() ?? []);
    return bindings;
}

// Whether it takes one thumb to move and another to aim.
export function twinSticks(layout: InputLayoutT): boolean {
    return steers(layout) && (points(layout) || layout.axes.filter((axis) => axis.source === AxisSource.stick_x).length > 1);
}

// The button that the aiming stick holds when it is pushed far.
export function trigger(layout: InputLayoutT): string | undefined {
    return twinSticks(layout) ? layout.buttons.find((button) => ["fire", "shoot"].includes(button)) : undefined;
}

// Each control of a game, and what it does. `labels` renames buttons.
export function describe(layout: InputLayoutT, labels = new Map<string, string>()): [string, string][] {
    const nameOf = (controls: string[]): string => {
        if (controls.includes("Mouse0")) return "Left click";
        return controls.includes("Mouse2") ? "Right click" : (controls[0] ?? "").replace(/^Key|^Digit|Left$/, "");
    };
    const described: [string, string][] = [];
    if (steers(layout)) described.push([points(layout) ? "WASD" : "Arrows", "move"]);
    if (points(layout)) described.push(["Mouse", "aim"]);
    for (const [action, controls] of bindingsFor(layout)) {
        if (!directions.includes(action)) described.push([nameOf(controls), labels.get(action) ?? action]);
    }
    return described;
}
