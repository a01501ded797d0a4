// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { pageAfterMove } from "../src/net/redirect";
import { hintFor, readHelp } from "../src/page/help";
import { faultInName } from "../src/page/names";
import { handover, readJoin, roomOfToken, tokenIn } from "../src/page/visit";
import { type Entity, none, place, type Scene } from "../src/scene";
import { lifts } from "../src/view/name_labels";
import { explainOrder } from "../src/view/results";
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
        hintFor(new InputLayoutT(buttons, sources.map((source) => new AxisT("", source))), readHelp("", buttons)).split("  ·  ");
    assert.deepEqual(hint(["left", "fire", "jump", "run"]), ["Arrows move", "Space jump", "Shift run", "X fire"]);
    assert.deepEqual(hint(["roll", "shove"], AxisSource.pointer_x), ["Mouse aim", "Left click roll", "Right click shove"]);
    assert.deepEqual(hint([], AxisSource.stick_x), ["Arrows move"]);
});

await test("help can rename a button and say what follows being out, however it is typed", () => {
    for (const text of ["Win.\nfire (glow): hold it.\nOut: wait.", " Win.\r\n\r\nFire(glow) : hold it.\r\nout:wait.\r\n"]) {
        const help = readHelp(text, ["fire"]);
        assert.deepEqual(help.lines, ["Win.", "Glow: hold it.", "When you are out, wait."]);
        assert.equal(help.whenOut, "Wait.");
        assert.equal(hintFor(new InputLayoutT(["fire"]), help), "Space glow");
    }
    assert.deepEqual(readHelp("Tip (new): duck.", ["fire"]).lines, ["Tip (new): duck."]);
});

await test("a token is found in whatever was pasted, and names its room", () => {
    const token = `eyJhbGciOiJIUzI1NiJ9.${Buffer.from('{"room":"Höhle ??>"}').toString("base64url")}.c2ln`;
    for (const pasted of [` ${token}\n`, `"${token}"`, `Bearer ${token}`, `http://a.test/#token=${token}&x`, token.replace(".", ".\r\n")]) {
        assert.equal(tokenIn(pasted), token);
    }
    assert.equal(roomOfToken(token), "Höhle ??>");
    for (const nonsense of ["", "a.b.c", "a.bnVsbA.c"]) assert.equal(roomOfToken(nonsense), "");
});

await test("names that would overlap are stacked three high, and the rest left out", () => {
    const box = (x: number): Parameters<typeof lifts>[0][0] => ({ x, bottom: 100, width: 40, height: 10 });
    assert.deepEqual(lifts([box(0), box(30), box(10), box(20), box(70)]), [0, 10, 20, undefined, 0]);
});

await test("results explain only an order that they have", () => {
    const row = (score: number, finished = false): { score: number; finished: boolean } => ({ score, finished });
    assert.match(explainOrder([row(1, true), row(9)]), /finished come first/);
    assert.match(explainOrder([row(9), row(1)]), /^The highest score/);
    assert.equal(explainOrder([row(1), row(9)]), "");
});
