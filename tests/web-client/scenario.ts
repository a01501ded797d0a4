// What the browser's tests share. The program's argument names the browser: chromium or firefox.
// A second one picks the tests whose names match it.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { KeyInput } from "puppeteer-core";
import { eventually, type Program } from "./programs";
import { launchBrowser, Rig } from "./rig";
import type { Tab } from "./tab";

export const secret = "a secret for these tests";
export const browser = await launchBrowser(process.argv[2]);

export async function scenario(name: string, run: (rig: Rig) => Promise<void>): Promise<void> {
    if (!new RegExp(process.argv[3] ?? "").test(name)) return;
    await test(name, async () => {
        const rig = new Rig(browser);
        try {
            await run(rig);
            assert.deepEqual(rig.complaints, []);
        } finally {
            await rig.close();
        }
    });
}

// Where `walker` has last seen a player.
export function sighting(walker: Program, name: string): number {
    return parseFloat(walker.output.split("\n").filter((line) => line.endsWith(` ${name}`)).at(-1) ?? "");
}

export async function seesWalking(tab: Tab, name: string): Promise<void> {
    const places = new Set<string | undefined>();
    const placeOf = (wanted: string): string | undefined =>
        [...document.querySelectorAll<HTMLElement>(".name")].find((it) => it.textContent === wanted)?.style.translate;
    await eventually(`${name} walks on the page`, async () => places.add(await tab.page.evaluate(placeOf, name)).size > 4);
}

export async function isSeenMoving(name: string, walker: Program, way: 1 | -1, push: () => Promise<unknown>): Promise<void> {
    await eventually(`${name} is seen`, () => !isNaN(sighting(walker, name)));
    const start = sighting(walker, name);
    await push();
    await eventually(`${name} is seen to move`, () => (sighting(walker, name) - start) * way > 8);
}

export async function isSeenWalking(tab: Tab, walker: Program, key: KeyInput = "ArrowRight"): Promise<void> {
    await isSeenMoving("Ada", walker, key === "ArrowRight" ? 1 : -1, () => tab.page.keyboard.down(key));
    await tab.page.keyboard.up(key);
}

// The same two players go on: nobody has joined anew beside a slot that is still held.
export async function playsOn(tab: Tab, walker: Program, key?: KeyInput): Promise<void> {
    await tab.inRoom(["Ada", "Native"]);
    await seesWalking(tab, "Native");
    await isSeenWalking(tab, walker, key);
    await tab.inRoom(["Ada", "Native"]);
}
