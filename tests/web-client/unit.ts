// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { pageAfterMove } from "../src/net/redirect";
import { describe } from "../src/page/bindings";
import { faultInName } from "../src/page/names";
import { handover, readJoin } from "../src/page/visit";
import { type Entity, none, place, type Scene } from "../src/scene";
import { AxisSource, AxisT, EntityT, InputLayoutT } from "../src/wire";
import { build } from "./programs";

function sceneOf(...entities: Partial<Entity>[]): Scene {
    const whole = entities.map((entity, id): [number, Entity] => [id, { ...new EntityT(id, none), scale: 1, ...entity }]);
    const cameras = { camera: { x: 0, y: 0 }, steadyCamera: { x: 0, y: 0 } };
    return { entities: new Map(whole), players: [], phase: 0, secondsLeft: 0, watched: none, hud: [], ...cameras };
}

await test("the module with the bundled games is at most 400 KB compressed", () => {
    const { size } = statSync(`${build}/share/tickline/game.wasm.gz`);
    assert.ok(size <= 400_000, `${size} bytes`);
});

await test("a name's length is counted in characters", () => {
    for (const letter of ["a", "Ж", "😀", "e\u0301", "🇳🇴"]) {
        assert.equal(faultInName("name", ` ${letter.repeat(32)} `), "");
        assert.equal(faultInName("name", letter.repeat(33)), "That is 33 characters; the limit is 32.");
        assert.equal(faultInName("room", letter.repeat(64)), "");
        assert.equal(faultInName("room", letter.repeat(65)), "That is 65 characters; the limit is 64.");
    }
});

await test("a child's offset turns with its parent", () => {
    const scene = sceneOf({ x: 100, y: 50, rotation: 90, scale: 2 }, { parent: 0, x: -6, y: 2 });
    const { x, y, scale } = place(scene.entities.get(1)!, scene);
    assert.deepEqual([Math.round(x), Math.round(y), scale], [98, 44, 2]);
});

await test("a redirect leads to the other server's page, as this browser can reach it", () => {
    const after = (webUrl: string, udp: string): string | undefined =>
        pageAfterMove(webUrl, udp, new URL("http://first.test:7780/"))?.href;
    assert.equal(after("wss://second.test/game/play", "10.0.0.2:7777"), "https://second.test/game/");
    assert.equal(after("ws://:7781/play", "10.0.0.2:7777"), "http://10.0.0.2:7781/");
    assert.equal(after("ws://:7781/play", "[2001:db8::2]:7777"), "http://[2001:db8::2]:7781/");
    assert.equal(after("ws://:7781/play", "127.0.0.1:7787"), "http://first.test:7781/");
    assert.equal(after("ws://127.0.0.1:7781/play", "127.0.0.1:7787"), "http://first.test:7781/");
    for (const webUrl of ["", "javascript:alert(1)", "ws://a b/play"]) assert.equal(after(webUrl, "10.0.0.2:7777"), undefined);
});

await test("the link to another server's page holds a password or token only for lack of a ticket", () => {
    assert.equal(handover(readJoin("#play&room=den&password=sesame&token=a.b.c&ticket=00ff")), "#room=den&play=&ticket=00ff");
    assert.equal(handover(readJoin("#watch&room=den&password=sesame")), "#room=den&password=sesame&watch=&ticket=");
});

await test("the hint names the controls that the game has", () => {
    const hint = (buttons: string[], ...sources: AxisSource[]): string[] =>
        describe(new InputLayoutT(buttons, sources.map((source) => new AxisT("", source)))).split("  ·  ");
    assert.deepEqual(hint(["left", "fire", "jump", "run"]), ["Arrows move", "Space jump", "Shift run", "X fire"]);
    assert.deepEqual(hint(["roll", "shove"], AxisSource.pointer_x), ["Mouse aims", "Left click roll", "Right click shove"]);
    assert.deepEqual(hint([], AxisSource.stick_x), ["Arrows move"]);
});
