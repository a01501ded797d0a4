import { type Cue, type Entity, entityOfPlayer, type Point, type Scene, tickMs } from "../scene";
import { RecentPercentile } from "./percentile";

const maxScenes = 64;
const maxCueAgeTicks = 30;
const maxSlew = 0.05; // How much faster or slower than real time the picture may run.
const maxErrorMs = 250; // Past this the clock jumps instead.

function mix(from: number, to: number, share: number): number {
    return from + (to - from) * share;
}

function mixPoints(from: Point, to: Point, share: number): Point {
    return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
}

function mixEntities(from: Entity, to: Entity | undefined, share: number): Entity {
    if (!to || to.generation !== from.generation || to.parent !== from.parent) return from;
    const shorterTurn = ((to.rotation - from.rotation + 540) % 360) - 180;
    return {
        ...from,
        ...mixPoints(from, to, share),
        rotation: from.rotation + shorterTurn * share,
        scale: mix(from.scale, to.scale, share),
    };
}

function mixScenes(from: Scene, to: Scene, share: number): Scene {
    const entities = new Map<number, Entity>();
    for (const [id, entity] of from.entities) entities.set(id, mixEntities(entity, to.entities.get(id), share));
    const cameraCuts =
        from.watched !== to.watched ||
        entityOfPlayer(from, from.watched)?.generation !== entityOfPlayer(to, to.watched)?.generation;
    if (cameraCuts) return { ...from, entities };
    const camera = mixPoints(from.camera, to.camera, share);
    return { ...from, entities, camera, steadyCamera: mixPoints(from.steadyCamera, to.steadyCamera, share) };
}

// Shows the room just far enough in the past that the next snapshot has nearly always arrived.
export class Interpolator {
    private readonly scenes: Scene[] = [];
    private cues: Cue[] = [];
    // The local time at which tick 0 would have to be shown for each snapshot to be in time.
    private readonly needed = new RecentPercentile(0.95, 120);
    private origin = -Infinity;
    private shownAt = 0;

    add(scene: Scene, cues: Cue[], now: number): void {
        this.needed.add(now - (this.scenes.at(-1)?.tick ?? scene.tick - 1) * tickMs);
        if (this.scenes.push(scene) > maxScenes) this.scenes.shift();
        this.cues = this.cues.filter((cue) => cue.tick > scene.tick - maxCueAgeTicks).concat(cues);
    }

    // Each cue is handed out once. Nothing before the first snapshot.
    frame(now: number): { scene: Scene; cues: Cue[] } | undefined {
        if (this.needed.value === undefined) return undefined;
        const error = this.needed.value - this.origin;
        const reach = (now - this.shownAt) * maxSlew;
        const slewed = this.origin + Math.max(-reach, Math.min(reach, error));
        this.origin = Math.abs(error) > maxErrorMs ? this.needed.value : slewed;
        this.shownAt = now;

        const tick = (now - this.origin) / tickMs;
        while ((this.scenes[1]?.tick ?? Infinity) <= tick) this.scenes.shift();
        const [from, to] = [this.scenes[0]!, this.scenes[1]];
        const cues = this.cues.filter((cue) => cue.tick <= tick);
        this.cues = this.cues.filter((cue) => cue.tick > tick);
        if (!to || tick <= from.tick) return { scene: from, cues };
        return { scene: mixScenes(from, to, (tick - from.tick) / (to.tick - from.tick)), cues };
    }
}
