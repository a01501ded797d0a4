#include "server/rooms/join_request.hpp"

#include <algorithm>

#include "protocol/link.hpp"
#include "server/rooms/names.hpp"

namespace tickline {

bool JoinRequest::predicts(const GameType& game) const {
    return game.predictable && !spectator && std::ranges::any_of(predicted_rules, [&](auto& rules) {
               return rules.first == game.name && rules.second == game.rules_version;
           });
}

std::optional<JoinRequest> read_join(Bytes message) {
    constexpr std::size_t max_predicted_rules = 64;
    const wire::Message* verified =
        message.size() <= max_client_message_bytes ? verify_message(message) : nullptr;
    const wire::Join* join = verified != nullptr ? verified->body_as_Join() : nullptr;
    if (join == nullptr || join->role() > wire::Role::MAX) return std::nullopt;

    JoinRequest request;
    request.room =
        name_key(view_of(join->room())).empty() ? default_room_name : view_of(join->room());
    request.name = view_of(join->name());
    request.spectator = join->role() == wire::Role::spectator;
    request.level = view_of(join->level());
    request.password = view_of(join->password());
    request.token = view_of(join->token());
    request.max_bytes_per_second = join->max_bytes_per_second();
    request.data = view_of(join->data());
    request.intent = join->intent();
    request.settings = view_of(join->settings());
    request.gather = join->gather();
    request.delta_format = join->delta_format();
    if (const auto* ticket = join->ticket()) request.ticket.assign(ticket->begin(), ticket->end());
    if (const auto* key = join->retry_key()) request.retry_key.assign(key->begin(), key->end());
    if (const auto* predicts = join->predicts()) {
        if (predicts->size() > max_predicted_rules) return std::nullopt;
        for (const wire::Rules* rules : *predicts) {
            request.predicted_rules.emplace_back(view_of(rules->game()), rules->version());
        }
    }
    return request;
}

}  // namespace tickline
