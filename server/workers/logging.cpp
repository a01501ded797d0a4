#include "server/workers/logging.hpp"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "base/plain_text.hpp"

namespace tickline {
namespace {

// Only the logger's one thread writes to it.
class RationedSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    explicit RationedSink(bool json) : json_(json) {
        out_.set_formatter(std::make_unique<spdlog::pattern_formatter>(
            json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
                 : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v",
            spdlog::pattern_time_type::utc));
    }

private:
    struct Ration {
        double lines = Logging::burst_lines;
        spdlog::log_clock::time_point topped_up = spdlog::log_clock::now();
    };

    void sink_it_(const spdlog::details::log_msg& line) override {
        Ration& ration = line.level >= spdlog::level::warn ? serious_ : routine_;
        const double seconds = std::chrono::duration<double>(line.time - ration.topped_up).count();
        ration.lines = std::min(Logging::burst_lines, ration.lines + (std::max(seconds, 0.0) *
                                                                      Logging::lines_per_second));
        ration.topped_up = line.time;
        if (ration.lines < 1) {
            ++left_out_;
            return;
        }
        --ration.lines;
        if (line.time - told_of_left_out_ > std::chrono::seconds{1}) flush_();
        write(line.level, {line.payload.data(), line.payload.size()});
    }

    void flush_() override {
        if (left_out_ == 0) return;
        told_of_left_out_ = spdlog::log_clock::now();
        write(spdlog::level::warn,
              fmt::format("{} log lines were left out", std::exchange(left_out_, 0)));
    }

    void write(spdlog::level::level_enum level, std::string_view message) {
        std::string text = printable(message);
        if (json_) text = nlohmann::json(text).dump();
        out_.log({"", level, text});
    }

    bool json_;
    spdlog::sinks::stderr_sink_st out_;
    Ration routine_;
    Ration serious_;
    std::uint64_t left_out_ = 0;
    spdlog::log_clock::time_point told_of_left_out_;
};

}  // namespace

Logging::Logging(const LogOptions& options) {
    constexpr std::size_t max_queued_lines = 1024;
    spdlog::init_thread_pool(max_queued_lines, 1);
    const auto logger = std::make_shared<spdlog::async_logger>(
        "tickline", std::make_shared<RationedSink>(options.json), spdlog::thread_pool(),
        spdlog::async_overflow_policy::overrun_oldest);
    logger->set_level(spdlog::level::from_str(options.level));
    spdlog::set_default_logger(logger);
}

Logging::~Logging() {
    spdlog::default_logger()->flush();
    spdlog::shutdown();
    spdlog::set_default_logger(spdlog::stderr_logger_mt("tickline"));
}

}  // namespace tickline
