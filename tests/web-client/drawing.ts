import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { build } from "./programs";
import { scenario } from "./scenario";

const easel = (): string => readFileSync(`${build}/web-client/tests/out/easel.js`, "utf8");

export async function drawing(): Promise<void> {
    await scenario("a child is drawn around its tilted parent, at its own tilt and length", async (rig) => {
        const { page } = await rig.open("about:blank");
        await page.evaluate(easel());
        // Each is a bar with a tail and a head. The child is 20 pixels ahead of its parent.
        const paint = (parent: number, child: number): Promise<unknown> => page.evaluate(`paintFamily(${parent}, ${child})`);
        assert.deepEqual(await paint(0, 0), { parent: { tail: [46, 50], head: [54, 50] }, child: { tail: [66, 50], head: [74, 50] } });
        assert.deepEqual(await paint(90, 90), { parent: { tail: [50, 46], head: [50, 54] }, child: { tail: [50, 66], head: [50, 74] } });
        assert.deepEqual(await paint(-90, 0), { parent: { tail: [50, 54], head: [50, 46] }, child: { tail: [46, 30], head: [54, 30] } });
        const stretched = await page.evaluate("paintFamily(0, 90, 80)");
        assert.deepEqual(stretched, { parent: { tail: [46, 50], head: [54, 50] }, child: { tail: [70, 30], head: [70, 70] } });
    });

    await scenario("the page draws a map as Tiled does, from wherever it looks", async (rig) => {
        const { page } = await rig.open("about:blank");
        await page.evaluate(easel());
        const game = `${process.env["TICKLINE_TEST_SOURCE"]}/tests/fixtures/maps`;
        const welcome = [...execFileSync(`${build}/tests/bin/tickline-test-atlas`, [`${game}/levels/yard.toml`])];
        const names = ["atlas/ground", "atlas/stone", "atlas/tree"];
        const sheets = Object.fromEntries(names.map((name) => [name, [...readFileSync(`${game}/assets/${name}.png`)]]));
        const home = rig.folder();
        const env = { ...process.env, QT_QPA_PLATFORM: "offscreen", HOME: home, XDG_RUNTIME_DIR: home };
        for (const timeMs of [0, 150]) {
            const flags = ["--no-smoothing", "--hide-layer", "marks", "--advance-animations", `${timeMs}`];
            execFileSync("tmxrasterizer", [...flags, `${game}/levels/yard.tmx`, `${home}/tiled.png`], { env });
            const expected = [...readFileSync(`${home}/tiled.png`)];
            const worst = await page.evaluate(`compareMap(${JSON.stringify({ welcome, sheets, expected, timeMs })})`);
            // Blending rounds in other places.
            assert.ok((worst as number) <= 3, `at ${timeMs} ms a colour is off by ${String(worst)}`);
        }
    });
}
