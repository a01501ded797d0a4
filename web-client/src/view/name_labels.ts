// The names over the players. One that would print over another moves up, or else is left out.

import { Flag, place, type Scene } from "../scene";
import type { MemberT } from "../wire";
import { cssColour } from "./art";
import { byId, element, setText } from "./dom";
import { colourOf, nameOf } from "./standings";
import type { WorldPainter } from "./world";

const maxLift = 2.75; // In lines: over two others, of which one has a marker.

// In pixels of the page.
export interface Box {
    x: number; // Of the centre.
    bottom: number;
    width: number;
    height: number;
}

// How far each box has to go up to be clear of those before it. Nothing for one that finds no place.
export function lifts(boxes: Box[]): (number | undefined)[] {
    const placed: Box[] = [];
    return boxes.map((box) => {
        const near = placed.filter((it) => Math.abs(it.x - box.x) < (it.width + box.width) / 2);
        for (let { bottom } = box; box.bottom - bottom <= maxLift * box.height + 0.5; ) {
            const obstacle = near.find((it) => it.bottom - it.height < bottom && bottom - box.height < it.bottom);
            if (!obstacle) {
                placed.push({ ...box, bottom });
                return box.bottom - bottom;
            }
            bottom = obstacle.bottom - obstacle.height;
        }
        return undefined;
    });
}

export class NameLabels {
    private readonly layer = byId("names");
    private readonly labels = new Map<number, HTMLElement>();

    constructor(
        private readonly world: WorldPainter,
        private readonly roster: Map<number, MemberT>,
    ) {
        this.layer.replaceChildren();
    }

    update(scene: Scene): void {
        const { camera, stage } = this.world;
        const shown = [];
        for (const { slot, entity: id } of scene.players) {
            const entity = scene.entities.get(id);
            if (!entity || !(entity.flags & Flag.shown)) continue;
            const at = place(entity, scene);
            const sprite = this.world.sprite(entity.sprite);
            const top = at.y - (sprite.height / 2 - sprite.headroom) * at.scale;
            const name = { slot, label: this.labelOf(slot, scene.watched), x: (at.x - camera.x) / stage.viewWidth, y: (top - camera.y) / stage.viewHeight };
            if (slot === scene.watched) shown.unshift(name);
            else shown.push(name);
        }
        this.keepOnly(new Set(shown.map((name) => name.slot)));

        // All is measured before anything is moved, so that the page is laid out once.
        const { clientWidth, clientHeight } = this.layer;
        const lifted = lifts(shown.map(({ label, x, y }) => ({ x: x * clientWidth, bottom: y * clientHeight, width: label.offsetWidth, height: label.offsetHeight })));
        shown.forEach(({ label, x, y }, index) => {
            label.style.visibility = lifted[index] === undefined ? "hidden" : "";
            label.style.translate = `${100 * x}cqw ${100 * (y - (lifted[index] ?? 0) / Math.max(clientHeight, 1))}cqh`;
        });
    }

    private labelOf(slot: number, watched: number): HTMLElement {
        const label = this.labels.get(slot) ?? this.layer.appendChild(element("span", "name"));
        this.labels.set(slot, label);
        setText(label, nameOf(slot, this.roster));
        label.classList.toggle("watched", slot === watched);
        label.style.color = slot === watched ? "" : cssColour(colourOf(slot, this.roster.get(slot)));
        return label;
    }

    private keepOnly(slots: Set<number>): void {
        for (const [slot, label] of this.labels) {
            if (slots.has(slot)) continue;
            label.remove();
            this.labels.delete(slot);
        }
    }
}
