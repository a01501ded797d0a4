// What lies over the picture: names, the HUD, standings and headlines.

import { Flag, none, place, type Scene } from "../scene";
import { HudStyle, type MemberT, Phase, PlayerStatus, textOf } from "../wire";
import { cssColour, type Sprite } from "./art";
import { byId, element, setText, show } from "./dom";
import type { WorldPainter } from "./world";

const maxIcons = 20;
const maxLeaders = 6;
const palette = [
    0xff5a5aff, 0x4fb4ffff, 0xffd23fff, 0x5fe07aff, 0xc77dffff, 0xff9a3cff, 0x3fe6d8ff, 0xff8ad0ff, 0xb8f04aff,
    0x7f8cffff, 0xf2f2f2ff, 0xd9a066ff, 0x2fbf9aff, 0xff4f9aff, 0xa8dcffff, 0xffc2a0ff,
];

function playerColour(slot: number): number {
    return palette[slot % palette.length]!;
}

function icon(sprite: Sprite, frame: number, slot: number): HTMLElement {
    const canvas = Object.assign(element("canvas", "icon"), { width: sprite.width, height: sprite.height });
    const [x, y] = sprite.cell(frame, 0);
    canvas.getContext("2d")!.drawImage(sprite.tinted(sprite.mask ? playerColour(slot) : 0xffffffff), -x, -y);
    return canvas;
}

export interface Extras {
    spectating: boolean;
    allPlayers: boolean;
    help: string; // While there is any, the level's title shows too.
}

export class Overlay {
    private readonly labels = new Map<number, HTMLElement>();

    constructor(
        private readonly world: WorldPainter,
        private readonly roster: Map<number, MemberT>,
    ) {
        byId("names").replaceChildren();
    }

    update(scene: Scene, extras: Extras): void {
        this.placeNames(scene);
        this.showHud(scene);
        this.showStandings(scene, extras.allPlayers || scene.phase === Phase.results);
        setText(byId("headline"), this.headline(scene, extras));
        setText(byId("footer"), this.footer(scene, extras));
    }

    private nameOf(slot: number): string {
        return textOf(this.roster.get(slot)?.name) || `Player ${slot + 1}`;
    }

    private placeNames(scene: Scene): void {
        const { camera, stage } = this.world;
        const unused = new Set(this.labels.keys());
        for (const { slot, entity: id } of scene.players) {
            const entity = scene.entities.get(id);
            if (!entity || !(entity.flags & Flag.shown)) continue;
            const at = place(entity, scene);
            const sprite = this.world.sprite(entity.sprite);
            const top = at.y - (sprite.height / 2 - sprite.headroom) * at.scale;
            const label = this.labels.get(slot) ?? byId("names").appendChild(element("span", "name"));
            this.labels.set(slot, label);
            unused.delete(slot);
            setText(label, this.nameOf(slot));
            label.classList.toggle("watched", slot === scene.watched);
            label.style.color = slot === scene.watched ? "" : cssColour(playerColour(slot));
            const [x, y] = [(at.x - camera.x) / stage.viewWidth, (top - camera.y) / stage.viewHeight];
            label.style.translate = `${100 * x}cqw ${100 * y}cqh`;
        }
        for (const slot of unused) {
            this.labels.get(slot)?.remove();
            this.labels.delete(slot);
        }
    }

    private showHud({ hud, watched }: Scene): void {
        const fields = watched === none ? [] : this.world.stage.hud.slice(0, hud.length);
        show(byId("hud"), { fields, hud, watched }, () =>
            fields.map(({ sprite: index, style, max, name }, field) => {
                const [sprite, value] = [this.world.sprite(index), hud[field]!];
                const shown = element("span", "field");
                shown.setAttribute("aria-label", `${textOf(name)}: ${value}`);
                if (style === HudStyle.icons) {
                    for (let n = 0; n < Math.min(max, maxIcons); ++n) shown.append(icon(sprite, n < value ? 0 : 1, watched));
                } else if (style === HudStyle.bar) {
                    const bar = Object.assign(element("progress", ""), { max: Math.max(max, 1), value });
                    bar.style.color = cssColour(playerColour(watched));
                    shown.append(icon(sprite, 0, watched), bar);
                } else {
                    shown.append(icon(sprite, 0, watched), String(value));
                }
                return shown;
            }),
        );
    }

    private showStandings({ players, watched, phase }: Scene, all: boolean): void {
        const finished = (status: PlayerStatus): number => Number(status === PlayerStatus.finished);
        let rows = [...players]
            .sort((a, b) => finished(b.status) - finished(a.status) || b.score - a.score)
            .map(({ slot, score, status }, index) => {
                const away = status === PlayerStatus.out || this.roster.get(slot)?.connected === false;
                return { rank: index + 1, slot, score, status, away, name: this.nameOf(slot) };
            });
        if (!all) {
            const own = rows.slice(maxLeaders).filter((row) => row.slot === watched);
            rows = rows.slice(0, maxLeaders - own.length).concat(own);
        }
        const title = !all ? "" : phase === Phase.results ? "Results" : `Players: ${players.length}`;
        const more = players.length - rows.length;
        byId("standings").classList.toggle("all", all);
        show(byId("standings"), { rows, title, more, watched }, () => [
            ...(title ? [element("h2", "", title)] : []),
            ...rows.map(({ rank, slot, score, status, away, name }) => {
                const label = element("span", "who", name);
                label.style.color = cssColour(playerColour(slot));
                const row = element("div", "row", element("span", "rank", String(rank)), label, String(score));
                row.classList.toggle("watched", slot === watched);
                row.classList.toggle("finished", status === PlayerStatus.finished);
                row.classList.toggle("away", away);
                return row;
            }),
            ...(more > 0 ? [element("div", "more", `and ${more} more`)] : []),
        ]);
    }

    private headline({ phase, secondsLeft, players, watched }: Scene, { spectating, help }: Extras): string {
        const status = players.find((player) => player.slot === watched)?.status;
        if (phase === Phase.results) return "";
        if (phase === Phase.countdown) {
            return `${status === PlayerStatus.finished ? "Finished! " : ""}Round ends in ${secondsLeft}`;
        }
        if (status === PlayerStatus.out && !spectating) return "Game over";
        return help ? textOf(this.world.stage.title) : "";
    }

    private footer({ phase, secondsLeft, watched }: Scene, { spectating, help }: Extras): string {
        if (phase === Phase.results) return `Next round in ${secondsLeft}`;
        if (help || !spectating) return help;
        return watched === none ? "Waiting for players" : `Watching ${this.nameOf(watched)}`;
    }
}
