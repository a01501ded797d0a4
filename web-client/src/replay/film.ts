// Reads what recording/film.hpp describes.

import { ByteBuffer } from "flatbuffers";
import { FullSnapshot } from "../../generated/tickline/wire/full-snapshot";
import type { LineT } from "../../generated/tickline/wire/line";
import { Message } from "../../generated/tickline/wire/message";
import type { RoundOverT } from "../../generated/tickline/wire/round-over";
import type { WidgetT } from "../../generated/tickline/wire/widget";
import type { WidgetsT } from "../../generated/tickline/wire/widgets";
import { type Frame, frameFrom, type Point, type Scene } from "../scene";
import { Body, type MemberT, type RosterT, textOf } from "../wire";

// One tick. Its picture is unpacked only if it is shown.
export interface Shot {
    tick: number;
    stage: number;
    roster: MemberT[];
    widgets: WidgetT[];
    remarks: LineT[];
    verdict: string;
    frame(): Frame;
}

export function readFilm(bytes: Uint8Array): Shot[] {
    const shots: Shot[] = [];
    const sizes = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let next = { roster: [] as MemberT[], widgets: [] as WidgetT[], remarks: [] as LineT[], verdict: "" };
    for (let at = 0; at < bytes.length; ) {
        const start = at + 4;
        at = start + sizes.getUint32(at, true);
        const message = Message.getRootAsMessage(new ByteBuffer(bytes.subarray(start, at)));
        const type = message.bodyType();
        if (type === Body.FullSnapshot) {
            const picture = message.body(new FullSnapshot()) as FullSnapshot;
            let frame: Frame | undefined;
            shots.push({ ...next, tick: Number(picture.tick()), stage: picture.epoch(), frame: () => (frame ??= frameFrom(picture.unpack())) });
            next = { ...next, remarks: [], verdict: "" };
            continue;
        }
        const { body } = message.unpack();
        if (type === Body.Roster) next.roster = (body as RosterT).members;
        if (type === Body.Widgets) next.widgets = (body as WidgetsT).added;
        if (type === Body.Line) next.remarks.push(body as LineT);
        if (type === Body.RoundOver) next.verdict = textOf((body as RoundOverT).verdict);
    }
    return shots;
}

// Without frames between the ticks, slow motion would stutter.
export function between(earlier: Scene, later: Scene, share: number): Scene {
    const mix = (from: Point, to: Point): Point => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
    const glides = (id: number): boolean => later.entities.has(id) && later.entities.get(id)!.generation === earlier.entities.get(id)?.generation;
    const entities = new Map(earlier.entities);
    for (const [id, from] of earlier.entities) {
        if (!glides(id)) continue;
        const to = later.entities.get(id)!;
        const turn = to.rotation - from.rotation;
        entities.set(id, { ...from, ...mix(from, to), rotation: from.rotation + (turn - 360 * Math.round(turn / 360)) * share });
    }
    const body = earlier.players.find(({ slot }) => slot === earlier.watched)?.entity;
    if (later.watched !== earlier.watched || body === undefined || !glides(body)) return { ...earlier, entities };
    return { ...earlier, entities, camera: mix(earlier.camera, later.camera), steadyCamera: mix(earlier.steadyCamera, later.steadyCamera) };
}
