// Playing on a desktop, and on a phone held either way.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import type { BoundingBox } from "puppeteer-core";
import { eventually } from "./programs";
import { screens } from "./rig";
import { isSeenMoving, scenario } from "./scenario";
import type { Tab } from "./tab";

const beside = "#bar button, #standings, #footer, #feed, #chat-form, #watching button, #tray, .stick, .touch-button";

function overlap(a: BoundingBox, b: BoundingBox): boolean {
    const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
    return across > 1 && Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 1;
}

function boxesOf(tab: Tab, selector: string): Promise<(BoundingBox & { what: string })[]> {
    return tab.page.$$eval(selector, (all) =>
        all.filter((it) => it.checkVisibility({ visibilityProperty: true })).map((it) => {
            const { x, y, width, height } = it.getBoundingClientRect();
            return { x, y, width, height, what: it.id || it.textContent };
        }),
    );
}

export function centreOf({ x, y, width, height }: BoundingBox): [number, number] {
    return [x + width / 2, y + height / 2];
}

export async function nothingCoversTheGame(tab: Tab): Promise<void> {
    const [view, { width, height }] = [await tab.box("#view"), tab.page.viewport()!];
    assert.ok(view.width > 0.97 * width || view.height > 0.8 * height || view.width > 0.64 * width, JSON.stringify(view));
    for (const box of await boxesOf(tab, beside)) {
        assert.ok(!overlap(box, view), `${box.what} covers the game`);
        assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width + 1 && box.y + box.height <= height + 1, `${box.what} is cut off`);
    }
}

export async function onEachScreen(): Promise<void> {
    await scenario("on each screen nothing covers the game, help is a button away, and names stay apart", async (rig) => {
        const server = await rig.serve(["--level", "meadow"]);
        for (const name of ["Bartholomew", "Cyd", "Dorothea", "Eve"]) rig.walker(server, name);
        for (const [size, screen] of Object.entries(screens)) {
            const tab = await rig.open(`${server.page}#watch&name=Ada`, { screen });
            await tab.shows("#footer", "Watching");
            await eventually("all four are there", async () => (await tab.texts(".name")).length === 4);
            const watched = (await tab.texts("#footer"))[0]!;
            await tab.click("[data-action=next]");
            await tab.lacks("#footer", watched);
            await nothingCoversTheGame(tab);
            await tab.shoot(`${size}-watching`);

            await tab.click("#seat-button");
            await tab.shows("#standings .watched", "Ada");
            await nothingCoversTheGame(tab);
            const names = await boxesOf(tab, ".name");
            assert.ok(names.length >= 3 && names.every((a) => names.every((b) => a === b || !overlap(a, b))), JSON.stringify(names));
            assert.doesNotMatch(String(await tab.texts("#footer, .touch-button")), /fire/);
            await tab.shoot(`${size}-playing`);

            await tab.click("#help-button");
            await tab.shows("#help", "Reach the big star");
            await tab.shows("#help", "Up climbs");
            await tab.shoot(`${size}-help`);
            await tab.click("#help .primary");
            await tab.leave();
            await tab.page.close();
        }
    });

    await scenario("the ship's help says that holding fire charges", async (rig) => {
        const tab = await rig.open(`${(await rig.serve(["--level", "ship"])).page}#play&name=Ada`);
        await tab.inRoom(["Ada"]);
        await tab.click("#help-button");
        await tab.shows("#help", "charge");
    });

    await scenario("one thumb steers, and the other slides from run to jump", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const tab = await rig.open(`${server.page}#play&name=Ada`, { screen: screens.sideways });
        await tab.inRoom(["Ada", "Native"]);
        const height = (): Promise<number> => tab.page.$eval("span.name.watched", (name) => parseFloat(name.style.translate.split(" ")[1]!));
        let floor = NaN;
        await eventually("the player stands", async () => floor === (floor = await height()));

        const [jump, run] = await boxesOf(tab, ".touch-button");
        const thumb = await tab.page.touchscreen.touchStart(...centreOf(run!));
        await tab.shows(".touch-button.held", "run");
        await thumb.move(...centreOf(jump!));
        await eventually("the player has jumped", async () => (await height()) < floor - 3);
        assert.deepEqual(await tab.texts(".touch-button.held"), ["jump", "run"]);
        const stick = await tab.box("#stick");
        await isSeenMoving("Ada", walker, 1, () => tab.page.touchscreen.touchStart(stick.x + 0.9 * stick.width, centreOf(stick)[1]));
        await thumb.end();
        await tab.lacks(".touch-button.held");
    });

    await scenario("results say why, and when the next level follows", async (rig) => {
        const level = `${rig.folder()}/short.toml`;
        writeFileSync(level, 'format_version = 1\n[last_star]\nx = 200\ny = 225\nnext_phase = "levels/lagoon.toml"\n');
        const tab = await rig.open(`${(await rig.serve(["--level", level])).page}#play&name=Ada`, { screen: screens.upright });
        await tab.inRoom(["Ada"]);
        await tab.holding("ArrowRight", () => tab.shows("#results", "Those who finished come first, then the highest score."));
        assert.match(String(await tab.texts("#results")), /Next round in \d[^]*Adafinished/);
        await tab.shoot("upright-results");
        await tab.lacks("#results");
        await tab.page.keyboard.press("F1");
        await tab.shows("#help-title", "Lagoon");
        await tab.page.keyboard.press("Escape");
        await tab.inRoom(["Ada"]);
        await tab.predicts();
    });

    await scenario("leaving and joining again does not revive a player", async (rig) => {
        const level = `${rig.folder()}/ledge.toml`;
        writeFileSync(level, "format_version = 1\ninitial_lives = 1\nfloor_gaps = [128, 160, 192]\n");
        const { page, program } = await rig.serve(["--level", level]);
        await (await rig.open(`${page}#play&name=Ada`)).inRoom(["Ada"]);
        const twin = await rig.open(`${page}#play&name=Ada`);
        await twin.inRoom(["Ada", "Ada 2"]);
        // It is out for a few seconds only, which a busy machine may miss.
        for (let tries = 0; !program.output.includes('"Ada 2" resumed'); ++tries) {
            assert.ok(tries < 5, program.output);
            await twin.holding("ArrowRight", () => twin.shows("#headline", "You are out"));
            await twin.leave();
            await twin.fill("#name-field", "Ada");
            await twin.click("#play-button");
            await twin.inRoom(["Ada", "Ada 2"]);
        }
    });

    await scenario("a player who is out is told what comes next", async (rig) => {
        const level = `${rig.folder()}/pit.toml`;
        writeFileSync(level, "format_version = 1\ninitial_lives = 1\nplayer_start_x = 90\nfloor_gaps = [64, 96, 128]\n");
        const tab = await rig.open(`${(await rig.serve(["--level", level])).page}#play&name=Ada`, { screen: screens.sideways });
        await tab.shows("#headline", "You are out");
        await tab.shows("#footer", "You start again in a few seconds");
        await tab.shoot("sideways-out");
    });
}
