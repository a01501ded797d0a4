// A game's labels, bars and buttons. They are changed in place, or a click could fall between two versions.

import { Flag, none, place, type Point, type Scene } from "../scene";
import { textOf, WidgetKind, WidgetPlace, type WidgetT } from "../wire";
import { cssColour } from "./art";
import { byId, element, setText } from "./dom";
import type { WorldPainter } from "./world";

const maxHotkeys = 9;
const screenPlaces = [...Array(WidgetPlace.world).keys()] as WidgetPlace[];

function isButton(widget: WidgetT): boolean {
    return widget.kind === WidgetKind.button && widget.place !== WidgetPlace.world;
}

// Gives `parent` one child for each widget.
function fill(parent: HTMLElement, widgets: WidgetT[]): HTMLElement[] {
    while (parent.children.length > widgets.length) parent.lastElementChild!.remove();
    return widgets.map((widget, index) => {
        const tag = isButton(widget) ? "button" : "span";
        const old = parent.children[index] as HTMLElement | undefined;
        const shown = old?.localName === tag ? old : element(tag, "");
        if (!old) parent.append(shown);
        else if (shown !== old) old.replaceWith(shown);
        shown.className = `widget ${WidgetKind[widget.kind]}`;
        shown.style.setProperty("--colour", cssColour(widget.colour));
        shown.style.setProperty("--fill", `${100 * widget.fill}%`);
        setText(shown, textOf(widget.text));
        return shown;
    });
}

// Rows whose columns line up. The last of a short row takes the columns that are left.
function arrange(widgets: WidgetT[], shown: HTMLElement[]): void {
    const columns: number[] = [];
    widgets.forEach((widget, index) => columns.push(widget.beside && index > 0 ? columns[index - 1]! + 1 : 1));
    const end = Math.max(...columns) + 1;
    let row = 0;
    columns.forEach((column, index) => {
        if (column === 1) ++row;
        shown[index]!.style.gridArea = `${row} / ${column} / auto / ${(columns[index + 1] ?? 1) === 1 ? end : column + 1}`;
    });
}

function anchorOf({ entity: id, x, y }: WidgetT, scene: Scene): Point | undefined {
    if (id === none) return { x, y };
    const entity = scene.entities.get(id);
    if (!entity || !(entity.flags & Flag.shown)) return undefined;
    const at = place(entity, scene);
    return { x: at.x + x, y: at.y + y };
}

export class Widgets {
    private readonly groups = screenPlaces.map((it) => element("div", `widgets ${WidgetPlace[it]}`));
    private widgets: WidgetT[] = [];
    private useTray = false;
    private inWorld: [WidgetT, HTMLElement][] = [];

    constructor(private readonly send: (command: string) => void) {
        for (const holder of document.querySelectorAll("#screen-widgets, #world-widgets, #tray")) holder.replaceChildren();
    }

    // The nth button, from 1.
    press(number: number): void {
        const command = textOf(this.widgets.filter(isButton)[number - 1]?.command);
        if (command) this.send(command);
    }

    // With `useTray`, a place that has buttons is shown beside the picture, where fingers fit.
    update(widgets: WidgetT[], scene: Scene, { camera, stage }: WorldPainter, useTray: boolean): void {
        if (widgets !== this.widgets || useTray !== this.useTray) {
            this.widgets = widgets;
            this.useTray = useTray;
            this.build();
        }
        for (const [widget, shown] of this.inWorld) {
            const at = anchorOf(widget, scene);
            shown.hidden = !at;
            if (at) shown.style.translate = `${(100 * (at.x - camera.x)) / stage.viewWidth}cqw ${(100 * (at.y - camera.y)) / stage.viewHeight}cqh`;
        }
    }

    private build(): void {
        const buttons = this.widgets.filter(isButton);
        for (const where of screenPlaces) {
            const group = this.groups[where]!;
            const widgets = this.widgets.filter((widget) => widget.place === where);
            const shown = fill(group, widgets);
            arrange(widgets, shown);
            widgets.forEach((widget, index) => isButton(widget) && this.wire(shown[index] as HTMLButtonElement, widget, buttons.indexOf(widget) + 1));
            const isMenu = widgets.some(isButton);
            group.classList.toggle("menu", isMenu);
            const parent = byId(isMenu && this.useTray ? "tray" : "screen-widgets");
            if (widgets.length === 0) group.remove();
            else if (group.parentElement !== parent) parent.append(group);
        }
        const inWorld = this.widgets.filter((widget) => widget.place === WidgetPlace.world);
        this.inWorld = fill(byId("world-widgets"), inWorld).map((shown, index) => [inWorld[index]!, shown]);
    }

    private wire(button: HTMLButtonElement, { command }: WidgetT, number: number): void {
        button.disabled = textOf(command) === "";
        button.dataset["hotkey"] = number <= maxHotkeys ? String(number) : "";
        // A second finger, beside one on a stick, makes no click.
        button.onpointerup = ({ isPrimary }) => isPrimary || button.click();
        button.onclick = () => this.send(textOf(command));
    }
}
