#pragma once

// How one member of a cluster has another answer a request of the HTTP API. Only the member that
// was asked first ever waits for another, so members cannot wait for each other in a circle.

#include "server/admin/api.hpp"

namespace tickline {

// Before the cluster starts.
void answer_other_members(const Api& api);

// Has the member that holds `room` answer the call. On that member, and on a server that is alone,
// it is `here` that answers. It gets the grant, if the cluster has placed a new room there.
HttpResponse answer_at_holder(
    const RouteCall& call, const std::string& room, Wish wish,
    const std::function<HttpResponse(const std::shared_ptr<Tenure>& grant)>& here);

struct MemberAnswer {
    MemberId member;
    HttpResponse response;  // 504 if it gave none.
};
// Each of the other members' answer to a GET, within a few seconds.
std::vector<MemberAnswer> get_from_other_members(Cluster& cluster, const std::string& target);

}  // namespace tickline
