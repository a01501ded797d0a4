#include "render-client/request.hpp"

#include "client/client.hpp"
#include "schemas/messages_generated.h"

namespace tickline::render {

void pass_on(const Request& request, Client& client) {
    using Kind = Request::Kind;
    using wire::PartyAction;
    switch (request.kind) {
        case Kind::command:
            client.command(request.text);  // It explains a refusal in the feed.
            return;
        case Kind::chat:
        case Kind::team_chat:
            return client.chat(request.text, request.kind == Kind::team_chat);
        case Kind::mute:
        case Kind::unmute:
            return client.mute(request.text, request.kind == Kind::mute);
        case Kind::ready:
            return client.ask(PartyAction::ready);
        case Kind::not_ready:
            return client.ask(PartyAction::not_ready);
        case Kind::take_seat:
            return client.ask(PartyAction::take_seat);
        case Kind::start:
            return client.ask(PartyAction::start);
        case Kind::pick_level:
            return client.ask(PartyAction::pick_level, request.text);
        case Kind::remove:
            return client.ask(PartyAction::remove, request.text);
        case Kind::chat_on:
            return client.ask(PartyAction::chat_on);
        case Kind::chat_off:
            return client.ask(PartyAction::chat_off);
        default:
            return;
    }
}

}  // namespace tickline::render
