// Watching a round again: from the results' link, and from a file.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { eventually, tickline } from "./programs";
import { screens } from "./rig";
import { scenario } from "./scenario";
import type { Tab } from "./tab";
import { range } from "./teams";

async function tickOf(tab: Tab): Promise<number> {
    await tab.shows("#tick", "tick");
    return Number((await tab.texts("#tick"))[0]!.slice("tick ".length));
}

function isAt(tab: Tab, tick: number): Promise<void> {
    return eventually(`the replay is at tick ${tick}`, async () => (await tickOf(tab)) === tick);
}

function placeOf(tab: Tab): Promise<string> {
    return tab.page.$eval("span.name.watched", (name) => `${name.textContent} at ${name.style.translate}`);
}

// The kinds of piece that the viewer has fetched: clips to simulate, or films that the server has made.
function piecesOf(tab: Tab): Promise<string[]> {
    return tab.page.evaluate(() => [...new Set(performance.getEntriesByType("resource").flatMap(({ name }) => /\/(clip|film)\?/.exec(name)?.[1] ?? []))]);
}

async function replayLink(tab: Tab): Promise<string> {
    await tab.shows("#results-replay");
    return tab.page.$eval("a#results-replay", (link) => link.href);
}

export async function replays(): Promise<void> {
    await scenario("a round's replay pauses, seeks, steps, follows, and links to a moment", async (rig) => {
        const level = `${rig.folder()}/short.toml`;
        writeFileSync(level, "format_version = 1\n[last_star]\nx = 300\ny = 225\n");
        const server = await rig.serve(["--level", level]);
        const ada = await rig.open(`${server.page}#play&room=den&password=sesame&name=Ada`);
        await ada.inRoom(["Ada"]);
        const bo = await rig.open(`${server.page}#play&room=den&password=sesame&name=<b>Bo`);
        await bo.inRoom(["Ada", "<b>Bo"]);
        await bo.page.keyboard.down("ArrowRight");
        await ada.page.bringToFront();
        await ada.page.keyboard.down("ArrowRight");
        const link = await replayLink(ada);

        const viewer = await rig.open(link, { screen: screens.desktop });
        await viewer.shows("#title", "Round 1 in den");
        const first = await tickOf(viewer);
        await eventually("it plays", async () => (await tickOf(viewer)) > first);
        await viewer.click("#toggle");
        await viewer.page.keyboard.press("End");
        const last = Number(await viewer.page.$eval("input#scrubber", (scrubber) => scrubber.max)) + 1;
        await isAt(viewer, last);
        await viewer.fill("#scrubber", String(last - 41));
        await isAt(viewer, last - 40);
        await viewer.click("#forward");
        await isAt(viewer, last - 39);
        await viewer.page.keyboard.press(",");
        await isAt(viewer, last - 40);
        await viewer.page.select("#player", "1");
        await viewer.shows(".name.watched", "<b>Bo");
        await viewer.page.select("#speed", "0.1");
        await viewer.click("#share");
        await viewer.shows("#shared", "link");
        await viewer.shoot("desktop-replay");
        assert.deepEqual(await piecesOf(viewer), ["clip"]);

        const moment = await viewer.page.$eval("input#link", (field) => field.value);
        const phone = await rig.open(moment, { screen: screens.upright });
        await isAt(phone, last - 40);
        await phone.shows(".name.watched", "<b>Bo");
        assert.equal((await placeOf(phone)).split("cqw")[0], (await placeOf(viewer)).split("cqw")[0]);
        await phone.shoot("upright-replay");
        await phone.page.setViewport(screens.sideways);
        await phone.shoot("sideways-replay");
        const started = Date.now();
        await phone.click("#toggle");
        await eventually("it plays on", async () => (await tickOf(phone)) >= last - 34);
        assert.ok(Date.now() - started > 900, "Six ticks at a tenth of the speed take a second.");

        const guess = await rig.open(link.replace(/#(.)/, (_, letter) => (letter === "A" ? "#B" : "#A")));
        await guess.shows("#trouble", "replay");
        assert.deepEqual(await guess.texts("#view"), []);

        await server.program.stop("SIGINT");
        const recordings = `${server.data}/recordings`;
        const file = readdirSync(recordings, { recursive: true }).map(String).find((name) => name.endsWith(".tlr"));
        const fromFile = await rig.open(`${await rig.showRecording(`${recordings}/${file}`)}&tick=${last - 40}&player=1`, { screen: screens.desktop });
        await isAt(fromFile, last - 40);
        await fromFile.shows(".name.watched", "<b>Bo");
        assert.equal(await placeOf(fromFile), await placeOf(viewer));
    });

    await scenario("a replay keeps a game's secrets until its room has closed", async (rig) => {
        const server = await rig.serve(["--level", range(rig)]);
        const ada = await rig.open(`${server.page}#play&name=Ada&settings=bots=0,captures=1`);
        await ada.inRoom(["Ada"]);
        await ada.holding("ArrowRight", () => ada.shows(".line.remark", "Ada took the Blue flag"));
        await ada.page.keyboard.down("ArrowLeft");
        const link = await replayLink(ada);

        const early = await rig.open(link, { screen: screens.sideways });
        await early.shows("#limited", "only what its player saw");
        await early.shows(".widgets.top", "Red 0");
        assert.deepEqual([await piecesOf(early), await early.texts("#following, #revealing")], [["film"], []]);
        const route = `${server.page}replays/${new URL(link).hash.slice(1)}`;
        assert.equal((await fetch(`${route}/clip?from=0`)).status, 403);

        tickline("admin", "close", "main", "--data", server.data);
        await eventually("the link opens", async () => (await (await fetch(route)).text()).includes('"open":true'));
        const late = await rig.open(link, { screen: screens.desktop });
        await late.shows("#revealing");
        await late.shows("#tick");
        await late.page.keyboard.press("End");
        await late.shows("#verdict", "Red wins 1 to 0.");
        await late.shoot("desktop-replay-teams");
        assert.deepEqual(await piecesOf(late), ["clip"]);
    });
}
