// The card at a round's end.

import type { RoomState } from "../net/room_state";
import type { Scene } from "../scene";
import { Phase, type RoundOverT, textOf } from "../wire";
import { byId, setHidden, setText, show } from "./dom";
import { byMerit, colourOf, type Standing, standingRow, standingsOf } from "./standings";

function rowsOf({ standings }: RoundOverT): Standing[] {
    return standings.map((it, index) => {
        const { slot, score, bot, finished } = it;
        return { rank: index + 1, slot, score, bot, finished, name: textOf(it.name), team: textOf(it.team), colour: colourOf(slot, it), away: false };
    });
}

// For a game that gives no verdict. Empty if the order is not one that can be told from the rows.
export function explainOrder(rows: { finished: boolean; score: number }[]): string {
    if (rows.some((row, index) => index > 0 && byMerit(rows[index - 1]!, row) > 0)) return "";
    return rows.some((row) => row.finished) ? "Those who finished come first, then the highest score." : "The highest score comes first.";
}

export function showReplayLink(link: HTMLAnchorElement, replay: string): void {
    setHidden(link.id, replay === "");
    if (replay !== "" && link.href !== replay) link.href = replay;
}

// Whoever has come after the round's end was sent no results, and sees the players as they stand.
export function showResults(scene: Scene, { results, roster, self, replay }: RoomState): void {
    setHidden("results", scene.phase !== Phase.results);
    if (scene.phase !== Phase.results) return;
    const rows = results?.standings.length ? rowsOf(results) : standingsOf(scene, roster);
    setText(byId("verdict"), textOf(results?.verdict) || explainOrder(rows));
    setText(byId("next-round"), `Next round in ${scene.secondsLeft}`);
    show(byId("ranking"), [rows, scene.watched], () => rows.map((row) => standingRow(row, scene.watched)));
    showReplayLink(byId("results-replay"), textOf(results?.replay) && replay);
    setHidden("results-pick", !self?.host);
}
