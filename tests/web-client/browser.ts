// The page in a headless browser, against real servers and a native client.

import { drawing } from "./drawing";
import { evening } from "./evening";
import { joining } from "./joining";
import { lobby } from "./lobby";
import { playing } from "./playing";
import { predicting } from "./predicting";
import { replays } from "./replays";
import { resuming } from "./resuming";
import { browser } from "./scenario";
import { onEachScreen } from "./screens";
import { teams } from "./teams";

for (const suite of [drawing, joining, lobby, evening, onEachScreen, teams, replays, playing, predicting, resuming]) await suite();
await browser.close();
