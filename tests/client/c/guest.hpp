#pragma once

// A client of the C library, at a real server.

#include <algorithm>
#include <memory>

#include "tests/support/process.hpp"
#include "tickline/client.h"

namespace tickline::test {

struct Guest {
    std::unique_ptr<tickline_client, decltype(&tickline_close)> handle;
    std::int32_t state = TICKLINE_CONNECTING;
    std::vector<std::string> log;

    explicit Guest(const tickline_options& options)
        : handle(tickline_connect(&options), tickline_close) {}
    Guest(const ServerProcess& server, tickline_options options)
        : Guest([&] {
              options.size = sizeof options;
              options.server = server.address().c_str();
              return options;
          }()) {}

    operator tickline_client*() const { return handle.get(); }

    void poll() {
        state = tickline_poll(*this);
        const std::vector<std::string> kinds{"session", "sound ", "joined ", "left "};
        for (std::uint32_t i = 0; const tickline_event* event = tickline_get_event(*this, i); ++i) {
            log.push_back(kinds.at(static_cast<std::size_t>(event->kind)) + event->name);
        }
    }
    bool until(const std::function<bool()>& condition) {
        return eventually([&] { return poll(), condition(); });
    }
    [[nodiscard]] auto heard(const std::string& line) const {
        return std::ranges::count(log, line);
    }
    [[nodiscard]] const tickline_entity* body(const std::string& name) const {
        for (std::uint32_t i = 0; const tickline_player* row = tickline_get_player(*this, i); ++i) {
            if (row->name == name) return row->entity;
        }
        return nullptr;
    }
    // Every item of one of the lists.
    template <class T>
    [[nodiscard]] std::vector<T> all(const T* (*get)(const tickline_client*, std::uint32_t)) const {
        std::vector<T> items;
        for (std::uint32_t i = 0; const T* item = get(*this, i); ++i) items.push_back(*item);
        return items;
    }
    // The lines of the feed, as "speaker: text".
    [[nodiscard]] std::string feed() const {
        std::string text;
        for (const tickline_line& line : all(tickline_get_line)) {
            text += std::string{line.speaker} + ": " + line.text + '\n';
        }
        return text;
    }
    [[nodiscard]] bool has_read(const std::string& text) const {
        return feed().find(text) != std::string::npos;
    }
    void hold(const std::string& button) const {
        for (std::uint32_t i = 0; const char* name = tickline_get_button(*this, i); ++i) {
            if (name == button) tickline_hold(*this, 1U << i, nullptr, 0);
        }
    }
};

}  // namespace tickline::test
