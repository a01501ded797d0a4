// Capture the flag: teams, bots, widgets, two thumbs and fair hits.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { volley } from "./probes";
import { eventually } from "./programs";
import { type Rig, screens } from "./rig";
import { scenario } from "./scenario";
import { centreOf, nothingCoversTheGame } from "./screens";
import type { Tab } from "./tab";

const hitsToFell = 8; // Of a scout's, on a trooper.
const volleys = Number(process.env["TICKLINE_TEST_VOLLEYS"] ?? 1); // For each round trip.

// An open field. Blue starts 80 pixels below red, so walking to and fro crosses red's line of fire.
export function range(rig: Rig): string {
    const folder = rig.folder();
    const boxes = { "red base": [220, 80], "blue base": [220, 160], "red flag": [150, 76], "blue flag": [300, 76] };
    const objects = Object.entries(boxes).map(([name, [x, y]], id) => `<object id="${id + 1}" name="${name}" x="${x}" y="${y}" width="16" height="16"/>`);
    const map = 'orientation="orthogonal" width="30" height="17" tilewidth="16" tileheight="16"';
    writeFileSync(`${folder}/range.tmx`, `<map ${map}><objectgroup id="1">${objects.join("")}</objectgroup></map>`);
    writeFileSync(`${folder}/range.toml`, 'format_version = 1\ngame = "ctf"\nname = "Range"\nmap = "range.tmx"\n');
    return `${folder}/range.toml`;
}

function pressWidget(tab: Tab, text: string): Promise<void> {
    return tab.click(`button.widget[data-hotkey="${["Trooper", "Scout", "Sniper", "Join", "Boots"].indexOf(text) + 1}"]`);
}

export async function teams(): Promise<void> {
    await scenario("teams and bots are listed, a shop's buttons work, and team chat stays in the team", async (rig) => {
        const server = await rig.serve(["--level", "outpost"]);
        const ada = await rig.open(`${server.page}#play&name=Ada&settings=bots=4`, { screen: screens.desktop });
        await ada.shows(".widgets.top", "Red 0");
        await ada.shows("#standings .tag.bot");
        const colours = await ada.page.$$eval("bdi.who", (all) => all.map((who) => who.style.color));
        assert.deepEqual([...new Set(colours)].sort(), ["rgb(255, 98, 87)", "rgb(85, 174, 255)"]);
        await ada.shows("button.widget", "Boots $2");
        await ada.page.keyboard.press("5");
        await ada.shows('#hud [aria-label="coins: 1"]');
        await ada.shows("button.widget:disabled", "Boots");

        const bo = await rig.open(`${server.page}#play&name=Bo`, { screen: screens.upright });
        await bo.shows("#tray", "Boots $2");
        await nothingCoversTheGame(bo);
        await bo.shoot("upright-teams");
        await pressWidget(bo, "Boots");
        await bo.lacks("button.widget", "Boots $2");

        await ada.page.bringToFront();
        await ada.click("#team-field");
        await ada.page.keyboard.type("go left\n");
        await ada.shows(".line", "Ada (team): go left");
        await ada.click("#team-field");
        await ada.page.keyboard.type("good luck\n");
        await bo.page.waitForFunction(() => document.querySelector("#feed")!.textContent.includes("Ada: good luck"));
        assert.doesNotMatch(await bo.page.$eval("#feed", (feed) => feed.textContent), /go left/);
        await ada.shoot("desktop-teams");
        await bo.page.setViewport(screens.sideways);
        await bo.shows("#view .widgets.menu");
        await nothingCoversTheGame(bo);
        await bo.shoot("sideways-teams");
    });

    await scenario("two thumbs move and aim at once", async (rig) => {
        const server = await rig.serve(["--level", range(rig)]);
        const ada = await rig.open(`${server.page}#play&name=Ada&settings=bots=0`, { screen: screens.sideways });
        await ada.inRoom(["Ada"]);
        await (await rig.open(`${server.page}#play&name=Bo`)).inRoom(["Ada", "Bo"]);
        await ada.page.bringToFront();
        const [[moveX, moveY], [aimX, aimY]] = [centreOf(await ada.box("#stick")), centreOf(await ada.box("#aim"))];
        const start = (await ada.box(".name.watched")).y;
        await ada.page.touchscreen.touchStart(aimX, aimY + 50);
        const left = await ada.page.touchscreen.touchStart(moveX, moveY - 50);
        await eventually("the player backs away", async () => (await ada.box(".name.watched")).y < start - 10);
        await left.end();
        await ada.shows(".line.remark", "Ada shot Bo");
    });

    for (const roundTripMs of [0, 100, 200]) {
        await scenario(`exactly aimed shots hit a strafing target at ${roundTripMs} ms`, async (rig) => {
            const server = await rig.serve(["--level", range(rig)]);
            const tab = await rig.open(`${(await rig.relay(server, roundTripMs / 2)).page}#play&name=Ada&settings=bots=0`);
            await pressWidget(tab, "Scout");
            rig.walker(server, "Native");
            await tab.inRoom(["Ada", "Native"]);
            await tab.predicts();
            await eventually("the net graph shows the delay", async () => parseFloat(await tab.plotted("round trip")) >= roundTripMs - 5);

            // A busy machine makes inputs late, and a shot that is late is not the one that was aimed.
            const tally = { all: { shots: 0, hits: 0 }, onTime: { shots: 0, hits: 0 } };
            for (let done = 0; done < volleys || tally.onTime.hits === 0; ++done) {
                assert.ok(done < volleys + 15, `Every volley had late inputs: ${JSON.stringify(tally)}`);
                const { shots, onTime } = await tab.page.evaluate(volley, "Native", hitsToFell);
                for (const count of onTime ? [tally.all, tally.onTime] : [tally.all]) {
                    count.shots += shots;
                    count.hits += hitsToFell;
                }
            }
            console.log(`At ${roundTripMs} ms: ${JSON.stringify(tally)}`);
            assert.ok(tally.onTime.hits >= 0.99 * tally.onTime.shots, JSON.stringify(tally));
        });
    }
}
