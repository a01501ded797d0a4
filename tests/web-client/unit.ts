// The page's cores, without a browser and on simulated time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { InputClock } from "../src/net/input_clock";
import { Interpolator } from "../src/net/interpolator";
import { pageAfterMove } from "../src/net/redirect";
import { describe } from "../src/page/bindings";
import { type Entity, none, place, type Scene, tickMs } from "../src/scene";
import { type Decoded, SnapshotDecoder } from "../src/snapshot/decoder";
import { AxisSource, AxisT, decodeMessage, EntityT, type FullSnapshotT, InputLayoutT, isDelta } from "../src/wire";

const goldenEpoch = 4294967295;
const golden = readFileSync(`${process.env["TICKLINE_TEST_SOURCE"]}/tests/golden/snapshots.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => {
        const { message, ...expected } = JSON.parse(line) as { message: string; outcome: string };
        return { message: Uint8Array.from(Buffer.from(message, "hex")), expected };
    });

function decode(decoder: SnapshotDecoder, message: Uint8Array): Decoded {
    return isDelta(message) ? decoder.decodeDelta(message) : decoder.decodeFull(decodeMessage(message) as FullSnapshotT);
}

function inGoldenForm(decoded: Decoded): object {
    if (decoded.outcome !== "fresh") return decoded;
    const { outcome, scene, subset, cues, report } = decoded;
    const { tick, phase, secondsLeft, watched, camera, steadyCamera, hud } = scene;
    return {
        ...{ outcome, tick, subset, phase, seconds_left: secondsLeft, watched },
        view: [camera.x, camera.y, steadyCamera.x, steadyCamera.y, ...hud],
        input: report ? [report.tick, report.leadMs, report.onTime] : [-1, 0, false],
        cues: cues.map((cue) => [cue.tick, cue.sound, cue.player]),
        players: scene.players.map((row) => [row.slot, row.entity, row.score, row.status]),
        entities: [...scene.entities.values()].map((e) => [
            ...[e.id, e.parent, e.owner, e.sprite, e.frame, e.layer, e.flags, e.generation, e.tint],
            ...[e.x, e.y, e.rotation, e.scale, e.tick],
        ]),
    };
}

function asFloats(value: object): unknown {
    const rounded = (_: string, it: unknown): unknown =>
        typeof it === "number" && !Number.isInteger(it) ? Math.fround(it) : it;
    return JSON.parse(JSON.stringify(value, rounded));
}

test("the golden messages decode as they do in the native client", () => {
    assert.ok(golden.length > 40);
    const decoder = new SnapshotDecoder(goldenEpoch);
    golden.forEach(({ message, expected }, line) => {
        assert.deepEqual({ line, got: asFloats(inGoldenForm(decode(decoder, message))) }, { line, got: asFloats(expected) });
    });
});

test("a delta that is cut short or has a wrong checksum is dropped and harms nothing", () => {
    const decoder = new SnapshotDecoder(goldenEpoch);
    for (const { message, expected } of golden) {
        if (isDelta(message) && expected.outcome === "fresh") {
            const flipped = message.map((byte, index) => (index === message.length - 2 ? byte ^ 1 : byte));
            assert.equal(decode(decoder, flipped).outcome, "dropped");
            for (let size = 1; size < message.length; ++size) {
                assert.equal(decode(decoder, message.subarray(0, size)).outcome, "dropped");
            }
        }
        assert.deepEqual(asFloats(inGoldenForm(decode(decoder, message))), asFloats(expected));
    }
});

function sceneOf(tick: number, ...entities: Partial<Entity>[]): Scene {
    const whole = entities.map((entity, id): [number, Entity] => [
        id,
        { ...new EntityT(id, none), scale: 1, tick, ...entity },
    ]);
    const cameras = { camera: { x: 0, y: 0 }, steadyCamera: { x: 0, y: 0 } };
    return { tick, entities: new Map(whole), players: [], phase: 0, secondsLeft: 0, watched: none, hud: [], ...cameras };
}

test("a child's offset turns with its parent", () => {
    const scene = sceneOf(0, { x: 100, y: 50, rotation: 90, scale: 2 }, { parent: 0, x: -6, y: 2 });
    const { x, y, scale } = place(scene.entities.get(1)!, scene);
    assert.deepEqual([Math.round(x), Math.round(y), scale], [98, 44, 2]);
});

// What a 144 Hz display shows of entity 0 over five seconds, when each snapshot is `lateMs` late.
function shown(entityAt: (tick: number) => Partial<Entity>, lateMs: (tick: number) => number): Entity[] {
    const interpolator = new Interpolator();
    const frames: Entity[] = [];
    for (let now = 0, tick = 0; now < 5000; now += 1000 / 144) {
        for (; tick * tickMs + lateMs(tick) <= now; ++tick) interpolator.add(sceneOf(tick, entityAt(tick)), [], now);
        const entity = interpolator.frame(now)?.scene.entities.get(0);
        if (entity && now > 2000) frames.push(entity);
    }
    return frames;
}

test("steady motion is shown steadily although snapshots come unevenly", () => {
    const frames = shown((tick) => ({ x: 144 * tick }), (tick) => 40 + ((tick * 7) % 25));
    assert.ok(frames.length > 400);
    frames.slice(1).forEach(({ x }, index) => assert.ok(Math.abs(x - frames[index]!.x - 60) < 10, `frame ${index}`));
});

test("a respawn is not interpolated, and a turn takes the shorter way", () => {
    for (const { x } of shown((tick) => ({ x: 100 * tick, generation: tick % 256 }), () => 30)) assert.equal(x % 100, 0);
    for (const { rotation } of shown((tick) => ({ rotation: tick % 2 === 0 ? 170 : -170 }), () => 30)) {
        assert.ok(Math.abs(rotation) >= 170);
    }
});

test("inputs come to arrive just before their tick, whatever the latency", () => {
    for (const oneWayMs of [1, 40, 200]) {
        const clock = new InputClock();
        const sent: { tick: number; leadMs: number; at: number }[] = [];
        for (let now = 1000; now < 5000; now += 4) {
            const reported = sent.find(({ at }) => now - at > 2 * oneWayMs + tickMs && now - at <= 2 * oneWayMs + tickMs + 4);
            if (reported) clock.onReport({ ...reported, onTime: false });
            const tick = clock.dueTick(now, Math.floor((now - oneWayMs) / tickMs));
            if (tick <= (sent.at(-1)?.tick ?? 0)) continue;
            clock.onSent(tick, now);
            sent.push({ tick, leadMs: Math.round(tick * tickMs - now - oneWayMs), at: now });
        }
        for (const { leadMs } of sent.slice(-60)) assert.ok(leadMs >= 0 && leadMs < 10, `${leadMs} at ${oneWayMs}`);
    }
});

test("a redirect leads to the other server's page, as this browser can reach it", () => {
    const after = (webUrl: string, udp: string): string | undefined =>
        pageAfterMove(webUrl, udp, new URL("http://first.test:7780/"))?.href;
    assert.equal(after("wss://second.test/game/play", "10.0.0.2:7777"), "https://second.test/game/");
    assert.equal(after("ws://:7781/play", "10.0.0.2:7777"), "http://10.0.0.2:7781/");
    assert.equal(after("ws://:7781/play", "[2001:db8::2]:7777"), "http://[2001:db8::2]:7781/");
    assert.equal(after("ws://:7781/play", "127.0.0.1:7787"), "http://first.test:7781/");
    for (const webUrl of ["", "javascript:alert(1)", "ws://a b/play"]) assert.equal(after(webUrl, "10.0.0.2:7777"), undefined);
});

test("the hint names the controls that the game has", () => {
    const hint = (buttons: string[], ...sources: AxisSource[]): string[] =>
        describe(new InputLayoutT(buttons, sources.map((source) => new AxisT("", source)))).split("  ·  ");
    assert.deepEqual(hint(["left", "fire", "jump", "run"]), ["Arrows move", "Space jump", "Shift run", "X fire"]);
    assert.deepEqual(hint(["roll", "shove"], AxisSource.pointer_x), ["Mouse aims", "Left click roll", "Right click shove"]);
    assert.deepEqual(hint([], AxisSource.stick_x), ["Arrows move"]);
});
