#include "server/rooms/welcome.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/stage_codec.hpp"

namespace tickline {
namespace {

std::unique_ptr<wire::RedirectT> redirect_to_wire(const std::optional<Redirect>& redirect) {
    if (!redirect) return nullptr;
    auto table = std::make_unique<wire::RedirectT>();
    table->address = redirect->address;
    table->key.assign(redirect->key.begin(), redirect->key.end());
    table->web_url = redirect->web_url;
    return table;
}

}  // namespace

void send_welcome(Link& link, const WelcomeFields& fields, const Level& level) {
    wire::WelcomeT welcome;
    welcome.epoch = fields.epoch;
    welcome.room = fields.room;
    welcome.name = fields.name;
    welcome.role = fields.slot == no_slot ? wire::Role::spectator : wire::Role::player;
    welcome.slot = fields.slot;
    welcome.ticket.assign(fields.ticket.begin(), fields.ticket.end());
    welcome.tick = fields.tick;
    welcome.rules = std::make_unique<wire::RulesT>();
    welcome.rules->game = level.game().name;
    welcome.rules->version = level.game().rules_version;
    welcome.input = to_wire(level.game().input);
    welcome.level_name = fields.level_name;
    if (fields.predicts) welcome.level.assign(level.text().begin(), level.text().end());
    welcome.stage = to_wire(level.stage());
    welcome.commands = fields.commands;
    welcome.starts_at = fields.starts_at;
    welcome.delta_format = delta_format;
    welcome.term = fields.term;
    link.send_reliable(encode_message(welcome));
}

void send_standby(Link& link, const std::optional<Redirect>& standby) {
    wire::StandbyT message;
    message.redirect = redirect_to_wire(standby);
    link.send_reliable(encode_message(message));
}

void send_notice(Link& link, std::string text) {
    wire::LineT line;
    line.kind = wire::LineKind::notice;
    line.text = std::move(text);
    link.send_reliable(encode_message(line));
}

void close_link(Link& link, const CloseNotice& notice, const std::optional<Pass>& pass) {
    wire::CloseT close;
    close.reason = notice.reason;
    close.text = notice.text;
    close.field = notice.field;
    close.redirect = redirect_to_wire(notice.redirect);
    if (close.redirect && pass) {
        close.redirect->pass.assign(pass->bytes.begin(), pass->bytes.end());
        close.redirect->pass_secret.assign(pass->secret.begin(), pass->secret.end());
    }
    link.send_reliable(encode_message(close));
    link.close();
}

}  // namespace tickline
