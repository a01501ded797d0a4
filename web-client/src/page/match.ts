// The page while it is in a room: controls in, picture and sound out.

import type { Input } from "../core/core";
import { Connection, type ConnectionObserver, type Problem } from "../net/connection";
import { entityOfPlayer, type Frame, place, type Scene } from "../scene";
import { ArtStore } from "../view/art";
import { byId, setHidden, setText } from "../view/dom";
import { NetGraph } from "../view/net_graph";
import { Overlay } from "../view/overlay";
import { showResults } from "../view/results";
import { Speaker } from "../view/speaker";
import { Widgets } from "../view/widgets";
import { WorldPainter } from "../view/world";
import { CloseReason, InputLayoutT, JoinT, PartyAction, Phase, Role, StageT, textOf, type WelcomeT } from "../wire";
import { Controls } from "./controls";
import { fillHelp, hintFor, readHelp } from "./help";
import { type PanelActions, Panels } from "./panels";
import { claimSeat, forgetSeat, keepSeat, ticketFor } from "./seats";
import { handover, invitation, recall, remember, writeJoin } from "./visit";

const titleMs = 4000;
const artRetryMs = 1000;
const maxCanvasHeight = 1440;
const leaders = { touch: 4, desktop: 10 };
const upright = matchMedia("(orientation: portrait)");

export interface Ending {
    page: URL; // Of the server that the room was last on.
    problem?: Problem; // None if the player has left.
    wasIn: boolean;
    next?: JoinT; // To be joined at once.
}

export class Match implements ConnectionObserver, PanelActions {
    private readonly life = new AbortController();
    private readonly controls = new Controls(() => this.panels.topmost() !== undefined, this.life.signal);
    private readonly speaker = new Speaker(this.life.signal);
    private readonly art = new ArtStore();
    private readonly canvas = byId<HTMLCanvasElement>("world");
    private readonly netGraph = new NetGraph();
    private readonly connection: Connection;
    private readonly panels: Panels;
    private readonly widgets: Widgets;
    private welcome: WelcomeT | undefined;
    private predicting = false;
    private artProblem = "";
    private shown: { welcome: WelcomeT; world: WorldPainter; overlay: Overlay; scene?: Scene } | undefined;
    private advice = { keys: "", goal: "", whenOut: "" };
    private titleUntil = 0;
    private phase = Phase.playing;

    // When `visit` ends, the player leaves and `onEnd` is not called.
    constructor(
        page: URL,
        join: JoinT,
        private readonly visit: AbortSignal,
        private readonly onEnd: (ending: Ending) => void,
    ) {
        const { signal } = this.life;
        this.connection = new Connection(page, join, this);
        this.panels = new Panels(this.connection, this, signal);
        this.widgets = new Widgets((command) => this.connection.command(command));
        visit.addEventListener("abort", () => this.leave(), { signal });
        this.holdSeat(join, signal);
        this.open(signal);
        requestAnimationFrame(() => this.draw());
    }

    readInput(): Input {
        const { world, scene } = this.shown ?? {};
        const own = scene && entityOfPlayer(scene, this.connection.room.slot);
        return this.controls.read({
            camera: world?.camera ?? { x: 0, y: 0 },
            size: { x: world?.stage.viewWidth ?? 0, y: world?.stage.viewHeight ?? 0 },
            own: own && place(own, scene),
        });
    }

    onWelcome(welcome: WelcomeT, unpredicted: string): void {
        const { join, room } = this.connection;
        this.welcome = welcome;
        this.predicting = unpredicted === "" && !room.spectating;
        setText(byId("unpredicted"), unpredicted);
        remember("sessionStorage", "join", writeJoin(join));
        keepSeat(join);
        history.replaceState(history.state, "", invitation(join));
        document.title = `${room.name} · Tickline`;

        const [stage, layout] = [welcome.stage ?? new StageT(), welcome.input ?? new InputLayoutT()];
        const help = readHelp(textOf(stage.help), layout.buttons);
        this.advice = { keys: hintFor(layout, help), goal: help.lines[0] ?? textOf(stage.description), whenOut: help.whenOut };
        this.controls.setLayout(layout, help.labels);
        fillHelp(stage, layout, help);
        void this.stage(welcome);
    }

    // A reload finds the ticket in this tab's storage, and another server's page in its link.
    onOtherPageNeeded(page: URL): void {
        const { join } = this.connection;
        const here = page.href === new URL(".", location.href).href;
        this.connection.stop();
        remember("sessionStorage", "join", here ? writeJoin(join) : "");
        if (!here) return location.replace(new URL(handover(join), page));
        location.reload();
    }

    onClosed(problem?: Problem): void {
        const { join, page } = this.connection;
        const wasIn = this.welcome !== undefined;
        this.life.abort();
        this.welcome = undefined;
        remember("sessionStorage", "join", "");
        // Without a word from the server, or with these, the seat is still there.
        const held = problem ? [undefined, CloseReason.replaced, CloseReason.server_full].includes(problem.reason) : this.connection.waitingFor !== "";
        if (!held) forgetSeat(join);
        byId("play").hidden = true;
        if (!this.visit.aborted) this.onEnd({ page, problem, wasIn });
    }

    leave(): void {
        this.connection.leave();
        this.onClosed();
    }

    // One that this browser holds already comes first, or its player would have a twin.
    takeSeat(): void {
        const join = Object.assign(new JoinT(), this.connection.join, { role: Role.player });
        join.ticket = ticketFor(join);
        if (join.ticket.length === 0) return this.connection.ask(PartyAction.take_seat);
        this.connection.leave();
        this.life.abort();
        this.onEnd({ page: this.connection.page, wasIn: true, next: join });
    }

    watchNext(step: number): void {
        if (!this.connection.room.spectating || !this.shown?.scene) return;
        const { players, watched } = this.shown.scene;
        const next = players.at((players.findIndex((player) => player.slot === watched) + step) % players.length);
        if (next) this.connection.watch(next.slot);
    }

    onSpareKey(code: string): void {
        if (code === "ArrowLeft" || code === "KeyA") this.watchNext(-1);
        if (code === "ArrowRight" || code === "KeyD") this.watchNext(1);
        if (/^Digit[1-9]$/.test(code) && !this.controls.isBound(code)) this.widgets.press(Number(code.at(-1)));
    }

    private holdSeat(join: JoinT, signal: AbortSignal): void {
        remember("sessionStorage", "join", writeJoin(join));
        document.addEventListener("visibilitychange", () => this.welcome && keepSeat(join), { signal });
        claimSeat(join, () => {
            this.connection.stop();
            this.onClosed({ text: "You are playing in another tab now.", reason: CloseReason.replaced });
        }, signal);
    }

    private open(signal: AbortSignal): void {
        const play = byId("play");
        if (matchMedia("(pointer: coarse)").matches) play.classList.add("touch");
        addEventListener("pointerup", ({ pointerType }) => pointerType === "touch" && play.classList.add("touch"), { signal });
        const resizes = new ResizeObserver(() => this.fitCanvas());
        resizes.observe(byId("arena"));
        signal.addEventListener("abort", () => resizes.disconnect());
        byId("sound").onclick = () => this.mute(byId("sound").ariaPressed === "true");
        byId("net").onclick = () => (byId("net").ariaPressed = String(!byId("net-graph").toggleAttribute("hidden")));
        this.canvas.onclick = () => this.watchNext(1);
        this.mute(recall("localStorage", "muted") === "true");
        for (const id of ["view", "standings", "results", "gathering"]) setHidden(id, true);
        for (const id of ["unpredicted", "footer"]) setText(byId(id), "");
        play.hidden = false;
    }

    // The last picture stays up until the new stage's art is here.
    private async stage(welcome: WelcomeT): Promise<void> {
        const stage = welcome.stage ?? new StageT();
        const { page, room } = this.connection;
        try {
            const art = await this.art.load(page, stage);
            if (welcome !== this.welcome) return;
            if (stage.title !== this.shown?.world.stage.title) this.titleUntil = performance.now() + titleMs;
            const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
            const world = new WorldPainter(this.canvas, stage, art, reducedMotion);
            this.shown = { welcome, world, overlay: new Overlay(world, room.roster) };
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
        byId("play").style.setProperty("--aspect", String(viewWidth / viewHeight));
        view.hidden = false;
        const height = Math.max(1, Math.min(Math.round(view.clientHeight * devicePixelRatio), maxCanvasHeight));
        const width = Math.max(1, Math.round((height * viewWidth) / viewHeight));
        if (height !== this.canvas.height || width !== this.canvas.width) Object.assign(this.canvas, { width, height });
    }

    private draw(): void {
        const frame = this.connection.frame();
        if (this.life.signal.aborted) return;
        requestAnimationFrame(() => this.draw());
        const now = performance.now();
        const stats = this.connection.stats();
        if (stats) this.netGraph.record(stats, this.predicting, now);
        setText(byId("notice"), this.connection.waitingFor || this.artProblem || (this.shown ? "" : "Loading…"));
        if (frame) this.drawFrame(frame, now);
        this.panels.update(this.welcome?.stage ?? undefined);
    }

    private drawFrame({ scene, cues }: Frame, now: number): void {
        if (!this.shown || this.shown.welcome !== this.welcome) return;
        const { world, overlay } = this.shown;
        const { room } = this.connection;
        const touch = byId("play").classList.contains("touch");
        const hint = touch ? this.advice.goal : this.advice.keys;
        if (this.phase === Phase.results && scene.phase !== Phase.results) room.results = undefined;
        this.phase = scene.phase;
        this.shown.scene = scene;

        world.paint(scene, now);
        overlay.update(scene, {
            spectating: room.spectating,
            allPlayers: this.controls.isHeld("Tab"),
            help: now < this.titleUntil && !room.spectating && !room.gathering ? hint : "",
            hint,
            whenOut: this.advice.whenOut,
            leaders: touch ? leaders.touch : leaders.desktop,
        });
        setHidden("standings", room.gathering);
        this.widgets.update(room.widgets, scene, world, touch && upright.matches);
        showResults(scene, room);
        for (const cue of cues) this.speaker.play(cue, scene);
    }

    private mute(muted: boolean): void {
        this.speaker.muted = muted;
        byId("sound").ariaPressed = String(!muted);
        remember("localStorage", "muted", String(muted));
    }
}
