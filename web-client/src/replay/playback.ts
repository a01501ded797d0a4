// Moves along a replay, fetches what it comes to, and has it drawn.

import { tickMs } from "../scene";
import { byId, setText } from "../view/dom";
import { between, type Shot } from "./film";
import type { Reel } from "./reel";
import type { Screen } from "./screen";
import type { Timeline } from "./timeline";

const maxFrameMs = 100; // A tab that was in the background goes on where it was.
const quietWaitMs = 400;
const remarkTicks = 300;
const maxAudibleSpeed = 2;

export class Playback {
    playing = false;
    speed = 1;
    loop = false;
    shown: Shot | undefined;
    private wanted = 0;
    private shownPlace = NaN;
    private fetching = false;
    private failed = false;
    private lastFrameAt = performance.now();
    private lastDrawableAt = -Infinity;

    constructor(
        private readonly timeline: Timeline,
        private readonly reel: Reel,
        private readonly screen: Screen,
        private readonly observer: { onFrame(): void; onFailure(error: unknown): void },
    ) {
        requestAnimationFrame(() => this.frame());
    }

    get place(): number {
        return this.wanted;
    }

    seek(place: number): void {
        this.wanted = Math.max(0, Math.min(place, this.timeline.last));
        void this.fetchAhead();
    }

    step(ticks: number): void {
        this.playing = false;
        this.seek(Math.floor(this.wanted) + ticks);
    }

    // A pause is on a tick, and not between two.
    toggle(): void {
        if (this.playing) return this.step(0);
        if (this.wanted === this.timeline.last) this.seek(0);
        this.playing = true;
    }

    private frame(): void {
        if (this.failed) return;
        requestAnimationFrame(() => this.frame());
        const now = performance.now();
        if (this.playing && this.shownPlace === this.wanted) this.advance(Math.min(now - this.lastFrameAt, maxFrameMs));
        this.lastFrameAt = now;
        const shot = this.reel.shotAt(this.wanted);
        if (shot && this.screen.canShow(shot)) {
            this.lastDrawableAt = now;
            if (this.screen.stale || shot !== this.shown || this.wanted !== this.shownPlace) this.draw(shot);
        }
        setText(byId("waiting"), now - this.lastDrawableAt > quietWaitMs ? "Loading…" : "");
        this.observer.onFrame();
        void this.fetchAhead();
    }

    private advance(elapsedMs: number): void {
        const from = this.wanted;
        if (from === this.timeline.last) {
            this.playing = this.loop;
            if (this.loop) this.wanted = 0;
            return;
        }
        this.wanted = Math.min(from + (elapsedMs / tickMs) * this.speed, this.timeline.last);
        for (let place = Math.floor(from) + 1; place <= this.wanted && this.speed <= maxAudibleSpeed; ++place) {
            const frame = this.reel.shotAt(place)?.frame();
            for (const cue of frame?.cues ?? []) this.screen.speaker.play(cue, frame!.scene);
        }
    }

    private draw(shot: Shot): void {
        const share = this.wanted % 1;
        const next = share > 0 ? this.reel.shotAt(this.wanted + 1) : undefined;
        const { scene } = shot.frame();
        const glides = next?.tick === shot.tick + 1 && next.stage === shot.stage;
        this.screen.draw(shot, glides ? between(scene, next.frame().scene, share) : scene, this.wanted, this.reel.shotsUpTo(shot.tick, remarkTicks));
        [this.shown, this.shownPlace] = [shot, this.wanted];
    }

    // One thing at a time, so that scrubbing asks only for where it has got to.
    private async fetchAhead(): Promise<void> {
        if (this.fetching || this.failed) return;
        this.fetching = true;
        try {
            for (;;) {
                const shot = this.reel.shotAt(this.wanted);
                const missing = this.reel.missing(this.wanted, this.playing);
                if (shot && !this.screen.canShow(shot)) await this.screen.setStage(shot.stage, await this.reel.stageOf(shot));
                else if (missing !== undefined) await this.reel.fetch(missing, this.playing);
                else break;
            }
        } catch (error) {
            this.failed = true;
            this.observer.onFailure(error);
        }
        this.fetching = false;
    }
}
