#include "server/web/replay_routes.hpp"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "recording/clip.hpp"
#include "recording/film.hpp"

namespace tickline {
namespace {

constexpr std::size_t max_known_showings = 256;
constexpr Duration max_index_age = std::chrono::seconds{2};  // A world may have ended since.
// Each moment of work is followed by as much rest, which may be put off for this long.
constexpr Duration max_rest_owed = std::chrono::seconds{20};

HttpResponse replay_refusal(unsigned status, const std::string& sentence) {
    return {status, sentence + "\n", "text/plain; charset=utf-8", {{"Cache-Control", "no-store"}}};
}

HttpResponse no_such_replay() {
    return replay_refusal(404,
                          "There is no such replay. The link may be incomplete, or the server may "
                          "have deleted the recording to make room.");
}

HttpResponse deflated(Bytes bytes, const char* type = "application/octet-stream") {
    uLongf size = compressBound(bytes.size());
    std::string body(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(body.data()), &size, bytes.data(), bytes.size(),
                  Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    if (size > ReplayRoutes::max_answer_bytes) throw std::length_error("it is too large");
    body.resize(size);
    return {200,
            std::move(body),
            type,
            {{"Content-Encoding", "deflate"}, {"Cache-Control", "no-store"}}};
}

HttpResponse index_of(const Showing& showing) {
    nlohmann::json stretches = nlohmann::json::array();
    for (const Stretch& stretch : showing.stretches) {
        stretches.push_back({{"from", stretch.from}, {"to", stretch.to}});
    }
    const nlohmann::json index{{"room", printable(showing.room, max_shown_text_bytes)},
                               {"round", showing.round},
                               {"open", !showing.only},
                               {"hides", showing.game->has_secrets},
                               {"clipTicks", ReplayRoutes::clip_ticks},
                               {"filmTicks", ReplayRoutes::film_ticks},
                               {"stretches", std::move(stretches)}};
    return {200, index.dump(), "application/json", {{"Cache-Control", "no-store"}}};
}

template <class Number>
std::optional<Number> number_in_query(const HttpTarget& target, const std::string& name) {
    const auto found = target.query.find(name);
    if (found == target.query.end()) return std::nullopt;
    const char* last = found->second.data() + found->second.size();
    Number number{};
    const auto [end, error] = std::from_chars(found->second.data(), last, number);
    return error == std::errc{} && end == last ? std::optional(number) : std::nullopt;
}

std::vector<std::uint8_t> plain_clip(Replay& replay, Tick last) {
    std::vector<std::uint8_t> clip;
    write_clip(
        replay, replay.reader().header(), last,
        [&](Bytes piece) { clip.insert(clip.end(), piece.begin(), piece.end()); },
        plain_recording_format);
    return clip;
}

}  // namespace

HttpResponse ReplayRoutes::answer(const HttpRequest& request, const Ip& client) {
    const Time now = std::chrono::steady_clock::now();
    if (!begin_work(client, now)) {
        HttpResponse refusal = replay_refusal(429, "The server is busy with replays.");
        refusal.headers["Retry-After"] = "1";
        return refusal;
    }
    HttpResponse response;
    try {
        response = work_out(HttpTarget{request.target}, now);
    } catch (const std::system_error&) {
        response = no_such_replay();  // Its text would name a path.
    } catch (const std::exception& error) {
        response = replay_refusal(
            500, "The recording cannot be shown: " + printable(error.what(), max_shown_text_bytes));
    }
    end_work(now);
    return response;
}

bool ReplayRoutes::begin_work(const Ip& client, Time now) {
    const std::scoped_lock lock(mutex_);
    channel::Budget& budget = sources_[hash_bytes(client.source().bytes) % sources_.size()];
    if (at_work_ == max_at_once || rested_at_ > now + max_rest_owed ||
        !budget.take(now, requests_per_second, request_burst)) {
        return false;
    }
    ++at_work_;
    return true;
}

void ReplayRoutes::end_work(Time began) {
    const std::scoped_lock lock(mutex_);
    rested_at_ = std::max(rested_at_, began) + (2 * (std::chrono::steady_clock::now() - began));
    --at_work_;
}

HttpResponse ReplayRoutes::work_out(const HttpTarget& target, Time now) {
    const std::vector<std::string>& path = target.segments;
    if (path.size() != 2 && path.size() != 3) return no_such_replay();
    const bool for_index = path.size() == 2;
    const auto showing = showing_of(path[1], for_index ? now - max_index_age : Time::min(), now);
    if (!showing) return no_such_replay();
    return for_index ? index_of(*showing) : piece_of(*showing, target);
}

// `found_since` concerns only a showing that may yet open up.
std::shared_ptr<const Showing> ReplayRoutes::showing_of(const std::string& id, Time found_since,
                                                        Time now) {
    {
        const std::scoped_lock lock(mutex_);
        const auto known = std::ranges::find(known_, id, &Known::id);
        if (known != known_.end() && (!known->showing->only || known->found >= found_since)) {
            known_.splice(known_.begin(), known_, known);
            return known->showing;
        }
    }
    std::optional<Showing> found = find_(id);
    if (!found) return nullptr;
    std::vector<Stretch>& stretches = found->stretches;
    if (stretches.size() > max_stretches) {
        stretches.erase(stretches.begin(), stretches.end() - max_stretches);
    }
    const auto showing = std::make_shared<const Showing>(*std::move(found));

    const std::scoped_lock lock(mutex_);
    known_.remove_if([&](const Known& known) { return known.id == id; });
    known_.push_front({id, now, showing});
    if (known_.size() > max_known_showings) known_.pop_back();
    return showing;
}

HttpResponse ReplayRoutes::piece_of(const Showing& showing, const HttpTarget& target) {
    const std::string& kind = target.segments.back();
    if (kind != "clip" && kind != "film" && kind != "stage") return no_such_replay();
    if (kind == "clip" && showing.only) {
        return replay_refusal(403, "The room plays on, so its state is still a secret.");
    }
    const Tick from = number_in_query<Tick>(target, "from").value_or(-1);
    const auto stretch = std::ranges::find_if(
        showing.stretches, [&](const Stretch& one) { return one.from <= from && from < one.to; });
    if (stretch == showing.stretches.end()) {
        return replay_refusal(400, "`from` has to be a tick of the replay.");
    }

    const std::unique_ptr<ByteSource> source = stretch->open();
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Level> level = level_;
    lock.unlock();
    Replay replay{*source, games_, level, from};
    replay.advance_to(from);
    lock.lock();
    level_ = replay.simulation().level().shared_from_this();
    lock.unlock();

    if (kind == "stage") return deflated(film_stage(replay));
    if (kind == "clip")
        return deflated(plain_clip(replay, std::min(from + clip_ticks, stretch->to)));
    const Sight sight{number_in_query<Slot>(target, "player").value_or(no_slot),
                      number_in_query<int>(target, "reveal") == 1, showing.only};
    return deflated(make_film(replay, std::min(from + film_ticks, stretch->to), sight));
}

}  // namespace tickline
