import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { shiftableClock } from "./probes";
import { eventually } from "./programs";
import type { Server } from "./rig";
import { playsOn, scenario, secret } from "./scenario";

// With this set, the long absences are waited out. Otherwise the page's clock is put forward.
const inRealTime = process.env["TICKLINE_TEST_REAL_TIME"] !== undefined;

function logged(server: Server, event: string): number {
    return server.program.output.split(`"Ada" ${event}`).length - 1;
}

async function hasStandby(holder: Server, standby: Server): Promise<boolean> {
    const metrics = async (server: Server): Promise<string> => (await fetch(`${server.operator}/metrics`)).text();
    return /rooms_without_standby 0/.test(await metrics(holder)) && /standing_by 1/.test(await metrics(standby));
}

function countSockets(): void {
    const opened = { sockets: 0 };
    const construct = (socket: typeof WebSocket, words: [string, string]): WebSocket => {
        ++opened.sockets;
        return new socket(...words);
    };
    Object.assign(window, { opened, WebSocket: new Proxy(WebSocket, { construct }) });
}

export async function resuming(): Promise<void> {
    await scenario("a player resumes after an outage and after a reload", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const relay = await rig.relay(server);
        const tab = await rig.open(`${relay.page}#play&name=Ada`);
        await playsOn(tab, walker);

        relay.down = true;
        await tab.shows("#notice", "Reconnecting");
        relay.down = false;
        await playsOn(tab, walker, "ArrowLeft");

        await tab.page.reload();
        await playsOn(tab, walker);
        assert.equal(logged(server, "joined"), 1);
    });

    await scenario("a player resumes after a crash, and after a restart of a minute", async (rig) => {
        let server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const tab = await rig.open(`${server.page}#play&name=Ada`, { prepare: shiftableClock });
        await playsOn(tab, walker);

        await server.program.stop("SIGKILL");
        await tab.shows("#notice", "Reconnecting");
        server = await rig.serve([], server);
        await playsOn(tab, walker, "ArrowLeft");

        await server.program.stop("SIGTERM");
        await tab.shows("#notice", "Reconnecting");
        await tab.page.evaluate(countSockets);
        for (let seconds = 0; seconds < 60; ++seconds) {
            await sleep(inRealTime ? 1000 : 30);
            if (!inRealTime) await tab.page.evaluate("skip(1000)");
        }
        assert.equal(await tab.page.evaluate("opened.sockets"), 0); // Firefox would count each failure.
        server = await rig.serve([], server);
        await playsOn(tab, walker);
        assert.equal(logged(server, "joined"), 0);
    });

    await scenario("a first join waits for a server that is restarting", async (rig) => {
        const server = await rig.serve();
        const tab = await rig.open(`${server.page}#name=Ada`, { prepare: shiftableClock });
        await tab.shows("#vacant");
        await server.program.stop("SIGTERM");
        await tab.click("#play-button");
        await tab.shows("#notice", "The server cannot be reached. Connecting");
        await tab.page.evaluate("skip(60_000)");
        await rig.serve([], server);
        await tab.inRoom(["Ada"]);
    });

    await scenario("a player resumes after the browser was frozen for two minutes", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const tab = await rig.open(`${server.page}#play&name=Ada`, { prepare: shiftableClock });
        await playsOn(tab, walker);
        if (!inRealTime) await tab.page.evaluate("skipAfterPause(120_000)");
        await rig.frozen(async () => {
            await eventually("the server misses the player", () => walker.output.includes("Ada is away"));
            if (inRealTime) await sleep(120_000);
        });
        await playsOn(tab, walker, "ArrowLeft");
        assert.equal(logged(server, "joined"), 1);
    });

    await scenario("a player follows a room from server to server", async (rig) => {
        const moves = ["--move-secret", secret, "--move-listen", "127.0.0.1:0"];
        const first = await rig.serve(moves);
        const friendly = await rig.serve([...moves, "--web-origin", first.page]);
        const strict = await rig.serve([...moves, "--web", ":0"]); // On every address.
        const walker = rig.walker(first, "Native");
        const tab = await rig.open(`${first.page}#play&name=Ada`);
        const address = (): Promise<string> => tab.page.evaluate(() => location.href).catch(() => "");
        await playsOn(tab, walker);

        rig.move("main", first, friendly);
        await first.program.stop("SIGTERM");
        await playsOn(tab, walker, "ArrowLeft");
        assert.equal(await address(), `${first.page}#room=main`);

        // This one refuses the origin of the page that is open, so the browser goes to its own.
        rig.move("main", friendly, strict);
        await eventually("the other page is open", async () => (await address()) === `${strict.page}#room=main`);
        await playsOn(tab, walker);
    });

    await scenario("a player turns to the standby when the member that served its page dies", async (rig) => {
        const cluster = ["--cluster", await rig.etcd(), "--move-secret", secret, "--move-listen", "127.0.0.1:0"];
        const holder = await rig.serve(cluster);
        const walker = rig.walker(holder, "Native");
        const tab = await rig.open(`${holder.page}#play&name=Ada`);
        await playsOn(tab, walker);
        const standby = await rig.serve(cluster);
        await eventually("the room has a standby", () => hasStandby(holder, standby));
        await playsOn(tab, walker, "ArrowLeft");

        await holder.program.stop("SIGKILL");
        await eventually("the player is at the standby", () => logged(standby, "resumed") > 0, () => standby.program.output);
        await playsOn(tab, walker);
    });
}
