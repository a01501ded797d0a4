// The page while it is in a room: controls in, picture and sound out.

import { Connection, type ConnectionObserver } from "../net/connection";
import type { Epoch, Input } from "../net/epoch";
import type { Scene } from "../scene";
import { ArtStore } from "../view/art";
import { byId, setText } from "../view/dom";
import { Overlay } from "../view/overlay";
import { Speaker } from "../view/speaker";
import { WorldPainter } from "../view/world";
import { type CloseReason, InputLayoutT, type JoinT, StageT, textOf } from "../wire";
import { Controls } from "./controls";
import { invitation, recall, remember, writeJoin } from "./visit";

const helpMs = 5000;
const artRetryMs = 1000;
const maxCanvasHeight = 1440;

export interface Ending {
    page: URL; // Of the server that the room was last on.
    why: string; // Empty if the player has left.
    reason?: CloseReason;
}

export class Match implements ConnectionObserver {
    private readonly life = new AbortController();
    private readonly controls = new Controls(this.life.signal);
    private readonly speaker = new Speaker(this.life.signal);
    private readonly art = new ArtStore();
    private readonly canvas = byId<HTMLCanvasElement>("world");
    private readonly connection: Connection;
    private shown: { epoch: Epoch; world: WorldPainter; overlay: Overlay; scene?: Scene } | undefined;
    private helpUntil = 0;

    constructor(
        page: URL,
        join: JoinT,
        private readonly onEnd: (ending: Ending) => void,
    ) {
        this.connection = new Connection(page, join, this);
        const { signal } = this.life;
        addEventListener("keydown", (event) => this.onKey(event), { signal });
        addEventListener("resize", () => this.fitCanvas(), { signal });
        byId("leave").onclick = () => this.leave();
        byId("sound").onclick = () => this.mute(byId("sound").ariaPressed === "true");
        this.canvas.onclick = () => this.watchNext(1);
        this.mute(recall("localStorage", "muted") === "true");
        byId("view").hidden = true;
        byId("play").hidden = false;
        setText(byId("notice"), "Connecting…");
        requestAnimationFrame(() => this.draw());
    }

    readInput(): Input {
        const { camera = { x: 0, y: 0 }, stage = new StageT() } = this.shown?.world ?? {};
        return this.controls.read(({ x, y }) => ({
            x: camera.x + x * stage.viewWidth,
            y: camera.y + y * stage.viewHeight,
        }));
    }

    onWelcome(epoch: Epoch): void {
        const { join } = this.connection;
        remember("sessionStorage", "join", writeJoin(join));
        history.replaceState(null, "", invitation(join));
        document.title = `${textOf(join.room)} · Tickline`;
        byId("touch").hidden = epoch.spectating;
        this.controls.setLayout(epoch.welcome.input ?? new InputLayoutT());
        void this.stage(epoch);
    }

    onReconnecting(why: string): void {
        setText(byId("notice"), `${why} Reconnecting…`);
    }

    // If that server's page loads, it is only this page's origin that it refuses. So go there.
    onUnreachable(page: URL): void {
        const goThere = (): void => {
            if (this.life.signal.aborted || this.connection.epoch) return;
            this.connection.stop();
            remember("sessionStorage", "join", "");
            location.replace(new URL(writeJoin(this.connection.join), page));
        };
        if (page.origin !== location.origin) fetch(page).then((reply) => reply.ok && goThere(), () => undefined);
    }

    onClosed(why: string, reason?: CloseReason): void {
        this.life.abort();
        remember("sessionStorage", "join", "");
        byId("play").hidden = true;
        document.title = "Tickline";
        this.onEnd({ page: this.connection.page, why, reason });
    }

    private leave(): void {
        this.connection.leave();
        this.onClosed("");
    }

    // The last picture stays up until the new stage's art is here.
    private async stage(epoch: Epoch): Promise<void> {
        const stage = epoch.welcome.stage ?? new StageT();
        const { page } = this.connection;
        try {
            const art = await this.art.load(page, stage);
            if (epoch !== this.connection.epoch) return;
            if (stage.title !== this.shown?.world.stage.title) this.helpUntil = performance.now() + helpMs;
            const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
            const world = new WorldPainter(this.canvas, stage, art, reducedMotion);
            this.shown = { epoch, world, overlay: new Overlay(world, epoch.roster) };
            setText(byId("notice"), "");
            this.fitCanvas();
            void this.speaker.setStage(page, stage, art.manifest);
        } catch (error) {
            if (epoch !== this.connection.epoch) return;
            setText(byId("notice"), `The art does not load. ${error instanceof Error ? error.message : ""}`);
            setTimeout(() => void this.stage(epoch), artRetryMs);
        }
    }

    private fitCanvas(): void {
        if (!this.shown) return;
        const { viewWidth, viewHeight } = this.shown.world.stage;
        const view = byId("view");
        view.style.setProperty("--aspect", String(viewWidth / viewHeight));
        view.hidden = false;
        const height = Math.min(Math.round(view.clientHeight * devicePixelRatio), maxCanvasHeight);
        const width = Math.round((height * viewWidth) / viewHeight);
        if (height !== this.canvas.height || width !== this.canvas.width) Object.assign(this.canvas, { width, height });
    }

    private draw(): void {
        if (this.life.signal.aborted) return;
        requestAnimationFrame(() => this.draw());
        const now = performance.now();
        const frame = this.shown?.epoch.interpolator.frame(now);
        if (!this.shown || !frame) return;
        const { epoch, world, overlay } = this.shown;
        const { spectating } = epoch;
        this.shown.scene = frame.scene;
        world.paint(frame.scene, now);
        const help = spectating ? "Left and right change the player" : this.controls.hint;
        overlay.update(frame.scene, {
            spectating,
            allPlayers: this.controls.isHeld("Tab"),
            help: now < this.helpUntil || this.controls.isHeld("F1") ? help : "",
        });
        for (const cue of frame.cues) this.speaker.play(cue, frame.scene);
    }

    private onKey({ code, repeat }: KeyboardEvent): void {
        if (repeat) return;
        if (code === "Escape") this.leave();
        if (code === "KeyM") byId("sound").click();
        if (code === "ArrowLeft" || code === "KeyA") this.watchNext(-1);
        if (code === "ArrowRight" || code === "KeyD") this.watchNext(1);
    }

    private watchNext(step: number): void {
        if (!this.shown?.epoch.spectating || !this.shown.scene) return;
        const { players, watched } = this.shown.scene;
        const next = players.at((players.findIndex((player) => player.slot === watched) + step) % players.length);
        if (next) this.connection.watch(next.slot);
    }

    private mute(muted: boolean): void {
        this.speaker.muted = muted;
        byId("sound").ariaPressed = String(!muted);
        remember("localStorage", "muted", String(muted));
    }
}
