// The page while it is in a room: controls in, picture and sound out.

import type { Input } from "../core/core";
import { Connection, type ConnectionObserver } from "../net/connection";
import { none, type Scene } from "../scene";
import { ArtStore } from "../view/art";
import { byId, setText } from "../view/dom";
import { NetGraph } from "../view/net_graph";
import { Overlay } from "../view/overlay";
import { Speaker } from "../view/speaker";
import { WorldPainter } from "../view/world";
import { type CloseReason, InputLayoutT, type JoinT, StageT, textOf, type WelcomeT } from "../wire";
import { Controls } from "./controls";
import { handover, invitation, recall, remember, writeJoin } from "./visit";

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
    private readonly netGraph = new NetGraph();
    private welcome: WelcomeT | undefined;
    private predicting = false;
    private artProblem = "";
    private shown: { welcome: WelcomeT; world: WorldPainter; overlay: Overlay; scene?: Scene } | undefined;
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
        byId("net").onclick = () => (byId("net").ariaPressed = String(!byId("net-graph").toggleAttribute("hidden")));
        this.canvas.onclick = () => this.watchNext(1);
        this.mute(recall("localStorage", "muted") === "true");
        byId("view").hidden = true;
        byId("play").hidden = false;
        setText(byId("unpredicted"), "");
        requestAnimationFrame(() => this.draw());
    }

    readInput(): Input {
        const { camera = { x: 0, y: 0 }, stage = new StageT() } = this.shown?.world ?? {};
        return this.controls.read(({ x, y }) => ({
            x: camera.x + x * stage.viewWidth,
            y: camera.y + y * stage.viewHeight,
        }));
    }

    onWelcome(welcome: WelcomeT, unpredicted: string): void {
        this.welcome = welcome;
        this.predicting = unpredicted === "" && !this.spectating;
        setText(byId("unpredicted"), unpredicted);
        const { join } = this.connection;
        remember("sessionStorage", "join", writeJoin(join));
        history.replaceState(null, "", invitation(join));
        document.title = `${textOf(join.room)} · Tickline`;
        byId("touch").hidden = this.spectating;
        this.controls.setLayout(welcome.input ?? new InputLayoutT());
        void this.stage(welcome);
    }

    // A reload finds the ticket in this tab's storage, and another server's page in its link.
    onOtherPageNeeded(page: URL): void {
        const { join } = this.connection;
        const here = page.href === new URL(".", location.href).href;
        this.connection.stop();
        remember("sessionStorage", "join", here ? writeJoin(join) : "");
        if (!here) return location.replace(new URL(handover(join), page));
        history.replaceState(null, "", invitation(join));
        location.reload();
    }

    onClosed(why: string, reason?: CloseReason): void {
        this.life.abort();
        this.welcome = undefined;
        remember("sessionStorage", "join", "");
        byId("play").hidden = true;
        document.title = "Tickline";
        this.onEnd({ page: this.connection.page, why, reason });
    }

    private get spectating(): boolean {
        return this.welcome?.slot === none;
    }

    private leave(): void {
        this.connection.leave();
        this.onClosed("");
    }

    // The last picture stays up until the new stage's art is here.
    private async stage(welcome: WelcomeT): Promise<void> {
        const stage = welcome.stage ?? new StageT();
        const { page } = this.connection;
        try {
            const art = await this.art.load(page, stage);
            if (welcome !== this.welcome) return;
            if (stage.title !== this.shown?.world.stage.title) this.helpUntil = performance.now() + helpMs;
            const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
            const world = new WorldPainter(this.canvas, stage, art, reducedMotion);
            this.shown = { welcome, world, overlay: new Overlay(world, this.connection.roster) };
            this.artProblem = "";
            this.fitCanvas();
            void this.speaker.setStage(page, stage, art.manifest);
        } catch (error) {
            if (welcome !== this.welcome) return;
            this.artProblem = `The art does not load. ${error instanceof Error ? error.message : ""}`;
            setTimeout(() => void this.stage(welcome), artRetryMs);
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
        const frame = this.connection.frame();
        const stats = this.connection.stats();
        if (stats) this.netGraph.record(stats, this.predicting, now);
        setText(byId("notice"), this.connection.waitingFor || this.artProblem || (this.shown ? "" : "Loading…"));
        if (!this.shown || this.shown.welcome !== this.welcome || !frame) return;
        const { world, overlay } = this.shown;
        const { spectating } = this;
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
        if (code === "F3") byId("net").click();
        if (code === "KeyM") byId("sound").click();
        if (code === "ArrowLeft" || code === "KeyA") this.watchNext(-1);
        if (code === "ArrowRight" || code === "KeyD") this.watchNext(1);
    }

    private watchNext(step: number): void {
        if (!this.spectating || !this.shown?.scene) return;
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
