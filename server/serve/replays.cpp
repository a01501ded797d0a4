#include "server/serve/replays.hpp"

#include "recording/film.hpp"
#include "server/journal/replay_ids.hpp"
#include "server/web/replay_routes.hpp"

namespace tickline {
namespace {

std::optional<Showing> showing_for(const ReplayClaim& claim, Disk& disk, const Games& games,
                                   bool open_at_once) {
    const std::vector<RecordedPart> parts = recorded_parts(disk, claim);
    std::optional<RecordedRound> round = find_round(parts, claim.round, games);
    if (!round) return std::nullopt;
    Showing showing{parts.back().header.room, claim.round, round->game,
                    std::move(round->stretches)};
    if (keeps_secrets(*round->game) && !round->world_has_ended && !open_at_once) {
        showing.only = claim.join_id;
    }
    return showing;
}

}  // namespace

Option ReplayLinks::option() {
    return {"--open-replays", &open_at_once_,
            "Let a round's replay show all of its secrets while the room plays on"};
}

void ReplayLinks::configure(Configuration& config) {
    config.server.service.name_replay = [this](const auto&... round) { return namer_(round...); };
}

void ReplayLinks::bind(const Serving& serving, WebOptions& web) {
    const ReplayIds ids{serving.config.server.key.secret_key};
    namer_ = [this, ids](const auto&... round) {
        return page_ + "replay.html#" + ids.seal(claim_to_replay(round...));
    };

    const Games& games = serving.config.server.games;
    Disk& disk = serving.api.store.disk();
    const auto routes =
        std::make_shared<ReplayRoutes>(games, [this, ids, &games, &disk](const std::string& id) {
            const std::optional<ReplayClaim> claim = ids.open(id);
            return claim ? showing_for(*claim, disk, games, open_at_once_) : std::nullopt;
        });
    web.replays = std::bind_front(&ReplayRoutes::answer, routes);
}

}  // namespace tickline
