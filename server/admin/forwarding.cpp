// A question is "METHOD TARGET\nBODY", and its answer "STATUS\nBODY".

#include "server/admin/forwarding.hpp"

#include <fmt/format.h>

#include "server/admin/request_body.hpp"

namespace tickline {
namespace {

constexpr const char* api_topic = "api";
constexpr unsigned ask_another = 307;  // The body is that member's id.
constexpr int max_members_asked = 4;
constexpr std::chrono::seconds reading_time{5};
constexpr std::chrono::seconds changing_time{45};  // A move may take most of it.

HttpResponse parse_answer(const std::string& text) {
    return {static_cast<unsigned>(std::stoul(text)), text.substr(text.find('\n') + 1)};
}

// A request on its way to another member.
class Forwarded {
public:
    Forwarded(Cluster& cluster, MemberId member, const HttpRequest& request)
        : member_(std::move(member)),
          deadline_(std::chrono::steady_clock::now() +
                    (request.method == "GET" ? reading_time : changing_time)),
          answer_(cluster.ask(member_, api_topic,
                              request.method + ' ' + request.target + '\n' + request.body)) {}

    MemberAnswer await() {
        try {
            if (answer_.wait_until(deadline_) != std::future_status::ready) {
                throw std::runtime_error("the time is up");
            }
            return {member_, parse_answer(answer_.get())};
        } catch (const std::exception& error) {
            return {member_, error_response(504, fmt::format("The member {} does not answer: {}",
                                                             member_, error.what()))};
        }
    }

private:
    MemberId member_;
    Time deadline_;
    std::future<std::string> answer_;
};

}  // namespace

void answer_other_members(const Api& api) {
    api.cluster->answer(api_topic, [&api](const std::string& question) {
        const std::size_t space = question.find(' ');
        const std::size_t end = question.find('\n');
        const HttpResponse response =
            answer_forwarded(api, {.method = question.substr(0, space),
                                   .target = question.substr(space + 1, end - space - 1),
                                   .body = question.substr(end + 1)});
        return fmt::format("{}\n{}", response.status, response.body);
    });
}

HttpResponse answer_at_holder(
    const RouteCall& call, const std::string& room, Wish wish,
    const std::function<HttpResponse(const std::shared_ptr<Tenure>& grant)>& here) {
    if (call.api.cluster == nullptr) return here(nullptr);
    const MemberId self = to_string(fingerprint_of(call.api.self.key));
    MemberId next = self;
    for (int asked = 0; asked <= max_members_asked; ++asked) {
        if (next != self) {
            HttpResponse response =
                Forwarded{*call.api.cluster, next, call.request}.await().response;
            if (response.status != ask_another) return response;
            next = response.body;
            continue;
        }
        const Whereabouts found = call.api.cluster->find(room, wish);
        if (found.kind == Whereabouts::Kind::unknown) throw HttpError(503, found.why);
        if (found.kind == Whereabouts::Kind::full) {
            throw HttpError(503, "No member of the cluster takes a new room.");
        }
        if (found.kind != Whereabouts::Kind::elsewhere) return here(found.tenure);
        if (call.forwarded) return {ask_another, found.member};
        next = found.member;
    }
    throw HttpError(503, "The room is between two members. Try again.");
}

std::vector<MemberAnswer> get_from_other_members(Cluster& cluster, const std::string& target) {
    std::vector<Forwarded> asked;
    for (const MemberInfo& member : cluster.members()) {
        if (!member.self) asked.emplace_back(cluster, member.id, HttpRequest{"GET", target});
    }
    std::vector<MemberAnswer> answers;
    answers.reserve(asked.size());
    for (Forwarded& request : asked) answers.push_back(request.await());
    return answers;
}

}  // namespace tickline
