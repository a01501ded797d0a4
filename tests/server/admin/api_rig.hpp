#pragma once

#include <nlohmann/json.hpp>

#include "games/ship/register.hpp"
#include "server/admin/api.hpp"
#include "server/journal/posix_disk.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {

using nlohmann::json;

inline const json& openapi() {
    static const json document = json::parse(read_file(source_dir() / "docs/openapi.json"));
    return document;
}

inline void require_fit(const json& value, const json& schema) {
    if (schema.contains("$ref")) {
        const std::string pointer = schema["$ref"].get<std::string>().substr(1);
        return require_fit(value, openapi().at(json::json_pointer{pointer}));
    }
    CAPTURE(value.dump(), schema.dump());
    const std::string type = value.is_number_integer() ? "integer" : value.type_name();
    REQUIRE(type == schema.at("type").get<std::string>());
    if (schema.contains("enum")) REQUIRE(std::ranges::count(schema["enum"], value) == 1);
    if (value.is_array()) {
        for (const json& item : value) require_fit(item, schema.at("items"));
    } else if (value.is_object()) {
        for (const json& key : schema.value("required", json::array()))
            REQUIRE(value.contains(key));
        for (const auto& item : value.items())
            require_fit(item.value(), schema.at("properties").at(item.key()));
    }
}

inline std::string lower_case(std::string_view method) {
    return method == "GET" ? "get" : method == "POST" ? "post" : "delete";
}

// A process can have only one, so the servers of a test share it.
struct RigStore {
    RigStore() { store.start({}); }

    TempDir folder;
    JournalStore store{{.data_dir = folder / "data", .warn = [](const std::string&) {}}};
};

// A real server on two threads. Every answer is held to the OpenAPI file.
struct ApiRig {
    explicit ApiRig(std::shared_ptr<RigStore> shared = std::make_shared<RigStore>())
        : storage(std::move(shared)) {
        server.start();
    }

    static ServerOptions options(const TempDir& folder, Journal& journal) {
        write_file(folder / "space.toml", "format_version = 1\ngame = \"ship\"\n");
        ServerOptions made{.listen = {.address = {Ip::v4(127, 0, 0, 1), 0}, .count = 2},
                           .key = KeyPair::from_secret({1}),
                           .service = {.max_rooms = 3},
                           .level_folders = {folder.path()},
                           .journal = &journal};
        add_ship(made.games);
        return made;
    }

    std::pair<unsigned, json> call(const std::string& method, const std::string& route,
                                   const std::string& target = {},
                                   const std::string& body = {}) const {
        const HttpResponse response =
            answer(api, {method, target.empty() ? route : target, "Bearer sesame", body});
        const json& documented = openapi().at("paths").at(route).at(lower_case(method));
        const json parsed = json::parse(response.body);
        require_fit(parsed, documented.at("responses")
                                .at(std::to_string(response.status))
                                .at("content")
                                .at("application/json")
                                .at("schema"));
        if (response.status / 100 == 2 && !body.empty()) {
            require_fit(
                json::parse(body),
                documented.at("requestBody").at("content").at("application/json").at("schema"));
        }
        return {response.status, parsed};
    }
    unsigned create(const std::string& body) const {
        return call("POST", "/v1/rooms", {}, body).first;
    }

    std::shared_ptr<RigStore> storage;
    JournalStore& store = storage->store;
    TempDir folder;
    PosixDisk disk{folder.path()};
    Server server{options(folder, store.journal())};
    BanList bans{disk, [this](const auto& table) { server.set_bans(table); }};
    Api api{.server = server,
            .store = store,
            .bans = bans,
            .admin_token = "sesame",
            .self = {"192.0.2.1:7777"}};
};

}  // namespace tickline::test
