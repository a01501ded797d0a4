// The shots around the moment that is being watched.

import { decodeMessage, type StageT, type WelcomeT } from "../wire";
import { readFilm, type Shot } from "./film";
import type { Projector, Sight } from "./projector";
import type { Timeline } from "./timeline";

const maxKeptShots = 600;

export class Reel {
    private shots = new Map<number, Shot>(); // By tick, in the order of their coming.

    constructor(
        private readonly projector: Projector,
        private readonly timeline: Timeline,
        private seenWith: Sight,
    ) {}

    get sight(): Sight {
        return this.seenWith;
    }

    set sight(sight: Sight) {
        this.seenWith = sight;
        this.shots = new Map();
    }

    shotAt(place: number): Shot | undefined {
        return this.shots.get(this.timeline.tickAt(place));
    }

    // Oldest first, as far as they are at hand.
    shotsUpTo(tick: number, ticks: number): Shot[] {
        return Array.from({ length: ticks }, (_, n) => this.shots.get(tick - ticks + 1 + n)).filter((shot) => shot !== undefined);
    }

    // The place that should be fetched next, if any, for a viewer who is at `place`.
    missing(place: number, playing: boolean): number | undefined {
        const wanted = playing ? [place, place + 1, place + this.projector.filmTicks] : [place];
        return wanted.find((each) => !this.shotAt(each));
    }

    async fetch(place: number, playing: boolean): Promise<void> {
        const { shots, projector, timeline } = this;
        const tick = timeline.tickAt(place);
        const film = readFilm(await projector.film(timeline.pieceWith(tick, projector.filmTicks), this.seenWith));
        if (!film.some((shot) => shot.tick === tick)) throw new Error(`The recording lacks tick ${tick}.`);
        for (const shot of film) {
            shots.delete(shot.tick);
            shots.set(shot.tick, shot);
        }
        for (const old of [...shots.keys()].slice(0, -maxKeptShots)) shots.delete(old);
        if (playing) projector.expect(timeline.tickAt(place + maxKeptShots));
    }

    async stageOf({ tick }: Shot): Promise<StageT> {
        return (decodeMessage(await this.projector.stage(tick)) as WelcomeT).stage!;
    }
}
