// A shot as a picture, with what lies over it, and as sound.

import { type Scene, tickMs } from "../scene";
import { ArtStore, cssColour } from "../view/art";
import { byId, element, setText, show } from "../view/dom";
import { Overlay } from "../view/overlay";
import { Speaker } from "../view/speaker";
import { Widgets } from "../view/widgets";
import { WorldPainter } from "../view/world";
import { type MemberT, type StageT, textOf } from "../wire";
import type { Shot } from "./film";

const maxCanvasHeight = 1440;
const maxRemarks = 4;

export class Screen {
    readonly speaker = new Speaker(new AbortController().signal);
    stale = false; // It has to be drawn again, even if the moment is the same.
    private readonly art = new ArtStore();
    private readonly canvas = byId<HTMLCanvasElement>("world");
    private readonly roster = new Map<number, MemberT>();
    private readonly widgets = new Widgets(() => undefined);
    private set: { stage: number; world: WorldPainter; overlay: Overlay } | undefined;
    private clockMs = 0;
    private moment = 0;

    constructor(private readonly page: URL) {
        new ResizeObserver(() => this.fitCanvas()).observe(byId("view"));
    }

    canShow(shot: Shot): boolean {
        return this.set?.stage === shot.stage;
    }

    async setStage(number: number, stage: StageT): Promise<void> {
        const art = await this.art.load(this.page, stage);
        const world = new WorldPainter(this.canvas, stage, art, matchMedia("(prefers-reduced-motion: reduce)").matches);
        this.set = { stage: number, world, overlay: new Overlay(world, this.roster) };
        byId("replay").style.setProperty("--aspect", String(stage.viewWidth / stage.viewHeight));
        byId("view").hidden = false;
        this.canvas.ariaLabel = `The game: ${textOf(stage.title)}`;
        this.fitCanvas();
        void this.speaker.setStage(this.page, stage, art.manifest);
    }

    // `moment` is in ticks. `recent` are the shots that lead up to it.
    draw(shot: Shot, scene: Scene, moment: number, recent: Shot[]): void {
        const { world, overlay } = this.set!;
        this.stale = false;
        this.roster.clear();
        for (const member of shot.roster) this.roster.set(member.slot, member);
        // Scenery moves with the replay, but the painter's clock may not run backwards.
        this.clockMs += Math.abs(moment - this.moment) * tickMs;
        this.moment = moment;
        world.paint(scene, this.clockMs);
        overlay.update(scene, { spectating: true, allPlayers: true, help: "" });
        this.widgets.update(shot.widgets, scene, world, false);
        setText(byId("verdict"), shot.verdict);
        const remarks = recent.flatMap((each) => each.remarks).slice(-maxRemarks);
        show(byId("remarks"), remarks, () =>
            remarks.map(({ text, colour }) => {
                const line = element("div", "", textOf(text));
                line.style.color = colour === 0 ? "" : cssColour(colour);
                return line;
            }),
        );
    }

    private fitCanvas(): void {
        if (!this.set) return;
        const { viewWidth, viewHeight } = this.set.world.stage;
        const height = Math.min(Math.round(byId("view").clientHeight * devicePixelRatio), maxCanvasHeight);
        Object.assign(this.canvas, { width: Math.round((height * viewWidth) / viewHeight), height });
        this.stale = true;
    }
}
