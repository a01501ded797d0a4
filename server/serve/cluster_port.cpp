#include "server/serve/cluster_port.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/trim.hpp>

#include "server/journal/layout.hpp"
#include "server/journal/whole_file.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

template <class Value>
Value await_member(std::future<Value> result, const char* otherwise) {
    if (result.wait_for(std::chrono::seconds{15}) != std::future_status::ready) {
        throw std::runtime_error(otherwise);
    }
    return result.get();
}

// Settles a promise with the value, unless there is an error.
template <class Value>
auto settler(const std::shared_ptr<std::promise<Value>>& promise) {
    return [promise](const std::string& error, const Value& value) {
        error.empty() ? promise->set_value(value)
                      : promise->set_exception(std::make_exception_ptr(std::runtime_error(error)));
    };
}

std::string remembered_cluster(Disk& disk) {
    constexpr std::size_t max_bytes = 256;
    return disk.exists(cluster_file) ? boost::trim_copy(read_tail(disk, cluster_file, max_bytes))
                                     : "";
}

}  // namespace

ClusterPort::ClusterPort(EtcdOptions etcd, JournalStore& store)
    : store_(store),
      batches_(store.writer().health(), [this] { bell_.ring(); }),
      etcd_(std::move(etcd)) {}

ClusterPort::~ClusterPort() = default;

void ClusterPort::post(Work work) {
    if (work_.push(std::move(work))) bell_.ring();
}

void ClusterPort::locate(const std::string& room, bool create) {
    post([=](Member& member, Time now) { member.locate(room, create, now); });
}

void ClusterPort::start(MovePort& port, const Start& start, const Recovered& recovered) {
    server_ = &start.api.server;
    limits_ = &start.server;
    Entropy entropy = Entropy::from_system();
    MemberRecord self = start.self;
    self.process = draw<std::uint64_t>(entropy);
    // No room changes hands once a second for good, so its term stays below the time.
    const auto first_term = static_cast<std::uint64_t>(store_.disk().unix_time());
    member_ = std::make_unique<Member>(
        ClusterContext{port.environment(), *this, start.server.games, start.credentials, entropy,
                       self, batches_, store_.writer().intake(), store_.feed(), stats_},
        Reclaimer::Folder{recovered, remembered_cluster(store_.disk()), first_term},
        std::chrono::steady_clock::now());
    answer_threads_.start();
    port.listen_to(bell_, [this](Time now) {
        work_.take_all([&](const Work& work) { work(*member_, now); });
    });
    port.start(*member_);
    port_ = &port;
}

void ClusterPort::stop() {
    if (port_ == nullptr) return;
    const auto left = std::make_shared<std::promise<void>>();
    const std::future<void> has_left = left->get_future();
    post([left](Member& member, Time now) { member.stop([left] { left->set_value(); }, now); });
    has_left.wait_for(Member::stop_time + std::chrono::seconds{1});
    std::exchange(port_, nullptr)->stop();
}

std::vector<MemberInfo> ClusterPort::members() {
    const auto result = std::make_shared<std::promise<std::vector<MemberInfo>>>();
    auto outcome = result->get_future();
    post([result](Member& member, Time now) { result->set_value(member.members(now)); });
    return await_member(std::move(outcome), "The cluster's thread does not answer.");
}

std::string ClusterPort::trouble() const {
    return stats_.has_joined.get() != 0 ? "" : "it has not joined its cluster yet";
}

Whereabouts ClusterPort::find(const std::string& room, Wish wish) {
    const auto result = std::make_shared<std::promise<Whereabouts>>();
    auto outcome = result->get_future();
    post([=](Member& member, Time now) {
        member.find(
            room, wish, [result](const Whereabouts& found) { result->set_value(found); }, now);
    });
    return await_member(std::move(outcome), "The cluster's thread does not answer.");
}

Redirect ClusterPort::move(const std::string& room, const std::string& target) {
    const auto result = std::make_shared<std::promise<Redirect>>();
    auto outcome = result->get_future();
    post([=](Member& member, Time now) { member.move(room, target, settler(result), now); });
    return await_member(std::move(outcome),
                        "etcd does not answer. The room stands still until it says who has it.");
}

void ClusterPort::answer(const std::string& topic, Answerer answerer) {
    answerers_[topic] = std::move(answerer);
}

std::future<std::string> ClusterPort::ask(const MemberId& member, const std::string& topic,
                                          std::string question) {
    const auto result = std::make_shared<std::promise<std::string>>();
    auto outcome = result->get_future();
    post([=, question = std::move(question)](Member& own, Time /*now*/) {
        own.ask(member, topic, question, settler(result));
    });
    return outcome;
}

RegistryReply ClusterPort::call(RegistryRequest request) {
    const auto result = std::make_shared<std::promise<RegistryReply>>();
    auto outcome = result->get_future();
    etcd_.send(std::move(request),
               [result](RegistryReply reply) { result->set_value(std::move(reply)); });
    return outcome.get();
}

void ClusterPort::ask_registry(RegistryRequest request, OnReply then) {
    etcd_.send(std::move(request), [this, then = std::move(then)](RegistryReply reply) {
        post([then, reply = std::move(reply)](Member& /*member*/, Time now) { then(reply, now); });
    });
}

MemberLoad ClusterPort::load() {
    MemberLoad load;
    if (server_->draining()) load.state = MemberLoad::State::draining;
    load.rooms = server_->occupancy().rooms;
    load.clients = server_->occupancy().clients;
    load.threads = static_cast<std::uint32_t>(server_->threads());
    double busy = 0;
    for (std::size_t thread = 0; thread < server_->threads(); ++thread) {
        busy += server_->load_meter(thread).load() / load.threads;
    }
    load.busy_percent = static_cast<std::uint32_t>(100 * busy);
    load.full = load.rooms >= limits_->service.max_rooms ||
                load.clients >= limits_->service.max_clients ||
                (limits_->max_load > 0 && busy > limits_->max_load);
    return load;
}

void ClusterPort::remember_cluster(const std::string& name) {
    replace_file(store_.disk(), cluster_file, name + '\n', Disk::Access::create);
}

void ClusterPort::answer(const std::string& topic, std::string question, OnAnswer then) {
    const auto reply = [this, then = std::move(then)](const std::string& error,
                                                      const std::string& text) {
        post([=](Member& /*member*/, Time /*now*/) { then(error, text); });
    };
    const auto answerer = answerers_.find(topic);
    if (answerer == answerers_.end()) return reply("That member does not serve this.", {});
    const auto job = [reply, &answer = answerer->second, question = std::move(question)] {
        try {
            reply({}, answer(question));
        } catch (const std::exception& error) {
            reply(error.what(), {});
        }
    };
    if (!answer_threads_.post(job)) reply("That member is busy, or stopping.", {});
}

void ClusterPort::inform(const std::string& text) {
    spdlog::info("{}", text);
}

}  // namespace tickline
