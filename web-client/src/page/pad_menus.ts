// Works the menus with a gamepad: the d-pad moves the focus, A presses and B goes back.

import { gamepad } from "./controls";

const Pad = { a: 0, b: 1, back: 8, start: 9, up: 12, down: 13, left: 14, right: 15 } as const;

export interface Menus {
    topmost(): HTMLElement | undefined;
    closeTopmost(): void;
    openMenu(): void;
    openChat(): void;
    watchNext(step: number): void;
}

function moveFocus(menu: HTMLElement, step: number): void {
    const stops = [...menu.querySelectorAll<HTMLElement>("button, select, a, [type=checkbox]")].filter((it) => it.offsetParent !== null);
    stops.at((stops.indexOf(document.activeElement as HTMLElement) + step) % stops.length)?.focus();
}

function turn(select: HTMLSelectElement, step: number): void {
    select.selectedIndex = (select.selectedIndex + step + select.length) % select.length;
    select.dispatchEvent(new Event("change"));
}

export class PadMenus {
    private held: boolean[] = [];

    constructor(private readonly menus: Menus) {}

    // Call it every frame.
    update(): void {
        const before = this.held;
        this.held = gamepad()?.buttons.map((button) => button.pressed) ?? [];
        this.held.forEach((pressed, button) => pressed && !before[button] && this.onPress(button));
    }

    private onPress(button: number): void {
        const { menus } = this;
        const menu = menus.topmost();
        const sideways = Number(button === Pad.right) - Number(button === Pad.left);
        const step = sideways + Number(button === Pad.down) - Number(button === Pad.up);
        const focused = menu?.querySelector<HTMLElement>(":focus");
        if (button === Pad.start || button === Pad.back) {
            menus.closeTopmost();
            if (menu === menus.topmost()) return button === Pad.start ? menus.openMenu() : menus.openChat();
        } else if (!menu) {
            if (sideways !== 0) menus.watchNext(sideways);
        } else if (button === Pad.b) {
            menus.closeTopmost();
        } else if (button === Pad.a) {
            focused?.click();
        } else if (sideways !== 0 && focused instanceof HTMLSelectElement) {
            turn(focused, sideways);
        } else if (step !== 0) {
            moveFocus(menu, step);
        }
    }
}
