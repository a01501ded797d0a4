#include "tests/server/agones/fake_cluster.hpp"

#include <nlohmann/json.hpp>

namespace tickline::test {

using nlohmann::json;

int FakeCluster::take(const agones::Request& request, Time now) {
    if (request.method == "GET" && request.path == "/gameserver") {
        ++descriptions;
        return 200;
    }
    if (!json::accept(request.body)) return 400;
    const std::string route = request.method + " " + request.path;
    if (route == "POST /health") {
        ++pings;
        return 200;
    }
    for (const char* known : {"POST /ready", "POST /allocate", "POST /shutdown",
                              "PUT /metadata/label", "PATCH /v1beta1/counters/rooms"}) {
        if (route != known) continue;
        queue_.emplace_back(now + apply_delay, request);
        return 200;
    }
    return 404;
}

void FakeCluster::advance(Time now) {
    for (; !queue_.empty() && queue_.front().first <= now; queue_.pop_front()) {
        if (state != "Shutdown") apply(queue_.front().second);
        publish(now);
    }
}

void FakeCluster::apply(const agones::Request& request) {
    const json body = json::parse(request.body);
    if (request.path == "/ready") state = "Ready";
    if (request.path == "/shutdown") state = "Shutdown";
    if (request.path == "/allocate") {
        state = "Allocated";
        ++allocations_;
    }
    if (request.method == "PUT") {
        labels_["agones.dev/sdk-" + body.at("key").get<std::string>()] = body.at("value");
    }
    if (request.method == "PATCH") {
        capacity = std::stoll(body.value("capacity", std::to_string(capacity)));
        rooms = std::min<std::int64_t>(rooms + std::stoll(body.value("countDiff", "0")), capacity);
    }
}

std::string FakeCluster::description() const {
    return json::parse(history.back().line).at("result").dump();
}

bool FakeCluster::allocate(Time now) {
    if ((state != "Ready" && state != "Allocated") || !accepting() || rooms >= capacity) {
        return false;
    }
    state = "Allocated";
    ++rooms;
    ++allocations_;
    publish(now);
    return true;
}

void FakeCluster::mark_outdated(Time now) {
    labels_["tickline/outdated"] = "true";
    publish(now);
}

void FakeCluster::publish(Time now) {
    json server;
    server["object_meta"] = {{"generation", std::to_string(history.size() + 1)},
                             {"labels", labels_},
                             {"annotations", nullptr}};
    if (allocations_ > 0) {
        server["object_meta"]["annotations"]["agones.dev/last-allocated"] =
            std::to_string(allocations_);
    }
    server["status"] = json::parse(R"({"address": "192.0.2.7", "lists": null,
        "ports": [{"name": "web", "port": 7001}, {"name": "game", "port": 7654}]})");
    server["status"]["state"] = state;
    server["status"]["counters"]["rooms"] = {{"count", std::to_string(rooms)},
                                             {"capacity", std::to_string(capacity)}};
    history.push_back({now, json{{"result", server}}.dump()});
}

}  // namespace tickline::test
