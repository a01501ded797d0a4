#include "server/cluster/records.hpp"

#include <nlohmann/json.hpp>

#include "server/rooms/names.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {

using Json = nlohmann::json;

MemberId MemberRecord::id() const {
    return to_string(fingerprint_of(redirect.key));
}

std::string MemberRecord::text() const {
    return Json{{"peer_address", peer_address}, {"address", redirect.address},
                {"key", redirect.key},          {"web_url", redirect.web_url},
                {"process", process},           {"lease", lease}}
        .dump();
}

std::optional<MemberRecord> MemberRecord::parse(const std::string& text) try {
    const Json json = Json::parse(text);
    return MemberRecord{json.at("peer_address"),
                        {json.at("address"), json.at("key"), json.at("web_url")},
                        json.at("process"),
                        json.at("lease")};
} catch (const Json::exception&) {
    return std::nullopt;
}

RoomRecord RoomRecord::renewed(Entropy& entropy) const {
    RoomRecord next = *this;
    next.serial = draw<std::uint64_t>(entropy);
    next.text = Json{{"name", name},     {"id", id},           {"term", term},
                     {"holder", holder}, {"standby", standby}, {"serial", next.serial}}
                    .dump(-1, ' ', false, Json::error_handler_t::replace);
    return next;
}

RoomRecord RoomRecord::parse(const std::string& text) try {
    const Json json = Json::parse(text);
    return {
        json.at("name"),   json.at("id"), json.at("term"), json.at("holder"), json.at("standby"),
        json.at("serial"), text};
} catch (const Json::exception&) {
    return {.name = {}, .holder = {}, .text = text};
}

std::string member_key(const MemberId& member) {
    return members_prefix + member;
}

// The last character keeps a name that ends in '/' from reading as a folder.
std::string room_key(std::string_view name) {
    return rooms_prefix + name_key(name) + '.';
}

}  // namespace tickline
