// What a scene says in words and icons: names, the HUD, standings, a headline and a footer.

import { none, type Scene } from "../scene";
import { HudStyle, type MemberT, Phase, PlayerStatus, textOf } from "../wire";
import { cssColour, type Sprite } from "./art";
import { byId, element, setText, show } from "./dom";
import { NameLabels } from "./name_labels";
import { colourOf, nameOf, standingRow, standingsOf } from "./standings";
import type { WorldPainter } from "./world";

const maxIcons = 20;

function icon(sprite: Sprite, frame: number, colour: number): HTMLElement {
    const canvas = Object.assign(element("canvas", "icon"), { width: sprite.width, height: sprite.height });
    const [x, y] = sprite.cell(frame, 0);
    canvas.getContext("2d")!.drawImage(sprite.tinted(sprite.mask ? colour : 0xffffffff), -x, -y);
    return canvas;
}

function statusOfWatched({ players, watched }: Scene): PlayerStatus | undefined {
    return players.find((player) => player.slot === watched)?.status;
}

export interface Extras {
    spectating: boolean;
    allPlayers: boolean;
    help: string; // While there is any, the level's title shows too.
    hint?: string; // For a footer that has nothing else to say.
    whenOut?: string; // What comes next for a player who is out.
    leaders?: number; // How many are listed, unless all are.
}

export class Overlay {
    private readonly names: NameLabels;

    constructor(
        private readonly world: WorldPainter,
        private readonly roster: Map<number, MemberT>,
    ) {
        this.names = new NameLabels(world, roster);
    }

    update(scene: Scene, extras: Extras): void {
        this.names.update(scene);
        this.showHud(scene);
        this.showStandings(scene, extras);
        setText(byId("headline"), this.headline(scene, extras));
        setText(byId("footer"), this.footer(scene, extras));
    }

    private showHud({ hud, watched }: Scene): void {
        const fields = watched === none ? [] : this.world.stage.hud.slice(0, hud.length);
        const colour = colourOf(watched, this.roster.get(watched));
        show(byId("hud"), { fields, hud, colour }, () =>
            fields.map(({ sprite: index, style, max, name }, field) => {
                const [sprite, value] = [this.world.sprite(index), hud[field]!];
                const shown = element("span", "field");
                shown.setAttribute("role", "img");
                shown.setAttribute("aria-label", `${textOf(name)}: ${value}`);
                if (style === HudStyle.icons) {
                    for (let n = 0; n < Math.min(max, maxIcons); ++n) shown.append(icon(sprite, n < value ? 0 : 1, colour));
                } else if (style === HudStyle.bar) {
                    const bar = Object.assign(element("progress", ""), { max: Math.max(max, 1), value });
                    bar.style.color = cssColour(colour);
                    shown.append(icon(sprite, 0, colour), bar);
                } else {
                    shown.append(icon(sprite, 0, colour), String(value));
                }
                return shown;
            }),
        );
    }

    private showStandings(scene: Scene, { allPlayers, leaders = 6 }: Extras): void {
        const { watched, players } = scene;
        let rows = standingsOf(scene, this.roster);
        if (!allPlayers) {
            const own = rows.slice(leaders).filter((row) => row.slot === watched);
            rows = rows.slice(0, leaders - own.length).concat(own);
        }
        const more = players.length - rows.length;
        byId("standings").classList.toggle("all", allPlayers);
        show(byId("standings"), { rows, more, watched }, () => [
            ...rows.map((row) => standingRow(row, watched)),
            ...(more > 0 ? [element("div", "more", `and ${more} more`)] : []),
        ]);
    }

    private headline(scene: Scene, { spectating, help }: Extras): string {
        const status = statusOfWatched(scene);
        if (scene.phase === Phase.results) return "";
        if (scene.phase === Phase.countdown) {
            return `${status === PlayerStatus.finished ? "Finished! " : ""}Round ends in ${scene.secondsLeft}`;
        }
        if (status === PlayerStatus.out && !spectating) return "You are out";
        return help ? textOf(this.world.stage.title) : "";
    }

    private footer(scene: Scene, { spectating, help, hint = "", whenOut }: Extras): string {
        const { phase, secondsLeft, watched } = scene;
        if (phase === Phase.results) return `Next round in ${secondsLeft}`;
        if (spectating) return help || (watched === none ? "Waiting for players" : `Watching ${nameOf(watched, this.roster)}`);
        if (statusOfWatched(scene) === PlayerStatus.out) return whenOut || "You keep your seat until the game brings you back.";
        return help || hint;
    }
}
