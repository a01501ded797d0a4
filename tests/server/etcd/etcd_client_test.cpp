#include "server/etcd/etcd_client.hpp"

#include <atomic>
#include <csignal>
#include <future>

#include "net/http_client/http_client.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/etcd.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;
using Kind = RegistryRequest::Kind;
using Keys = std::map<std::string, std::string>;

std::string post(const std::string& url, const std::string& body, const TlsFiles& tls = {}) {
    const HttpReply reply =
        HttpClient{tls}.call({.method = "POST", .url = url, .body = body, .timeout = patience});
    INFO(reply.body);
    REQUIRE(reply.status == 200);
    return reply.body;
}

void require_password(const std::string& url, const TlsFiles& tls = {}) {
    post(url + "/v3/auth/user/add", R"({"name": "root", "password": "sesame"})", tls);
    post(url + "/v3/auth/role/add", R"({"name": "root"})", tls);
    post(url + "/v3/auth/user/grant", R"({"user": "root", "role": "root"})", tls);
    post(url + "/v3/auth/enable", "{}", tls);
}

RegistryReply ask(EtcdClient& client, const RegistryRequest& request) {
    const auto reply = std::make_shared<std::promise<RegistryReply>>();
    client.send(request, [reply](RegistryReply got) { reply->set_value(std::move(got)); });
    return reply->get_future().get();
}

// On a busy machine any request may time out, so these two ask again.
RegistryReply answer(EtcdClient& client, const RegistryRequest& request) {
    RegistryReply reply;
    eventually([&] { return (reply = ask(client, request)).error.empty(); });
    REQUIRE(reply.error.empty());
    return reply;
}

std::string refusal(const EtcdOptions& options, const std::string& cause,
                    const RegistryRequest& request = {.read = {"a"}}) {
    EtcdClient client{options};
    std::string error;
    eventually([&] { return (error = ask(client, request).error).find(cause) < error.size(); });
    CHECK_THAT(error, ContainsSubstring(cause));
    return error;
}

}  // namespace

TEST_CASE("etcd compares, changes and reads keys under the prefix, and ends them with a lease") {
    const Etcd etcd;
    EtcdClient client{{.urls = {own_url() + "/"}}};
    const std::string bytes{"\0\xFF\"\n", 4};
    const Keys rooms{{"rooms/\xFF", bytes}, {"rooms/b", ""}};
    answer(client, {.change = {{"rooms/\xFF", bytes}, {"rooms/b", ""}, {"rooms0", "apart"}}});
    CHECK(answer(client, {.read = {"rooms/", "absent"}}).found == rooms);
    EtcdClient other{{.urls = {own_url()}, .prefix = "/other/"}};
    CHECK(answer(other, {.read = {"rooms/"}}).found.empty());

    CHECK(answer(client, {.expect = {{"rooms/\xFF", bytes}, {"rooms/b", ""}, {"c", {}}}}).applied);
    for (const RegistryRequest::Entry& wrong :
         {RegistryRequest::Entry{"rooms/b", {}}, {"rooms/b", "x"}, {"c", ""}}) {
        const RegistryReply reply =
            answer(client, {.expect = {wrong}, .change = {{"rooms/b", {}}}, .read = {"rooms/"}});
        CHECK_FALSE(reply.applied);
        CHECK(reply.found == rooms);
    }
    CHECK(answer(client, {.change = {{"rooms/b", {}}}, .read = {"rooms/b"}}).found.empty());

    const RegistryReply granted = answer(client, {.kind = Kind::grant, .ttl = 600s});
    const LeaseId lease = granted.lease;
    CHECK(granted.ttl == 600s);
    CHECK(answer(client, {.change = {{"m", "1"}}, .read = {"m"}, .lease = lease}).found ==
          Keys{{"m", "1"}});
    CHECK(answer(client, {.kind = Kind::renew, .lease = lease}).ttl == 600s);
    answer(client, {.kind = Kind::revoke, .lease = lease});
    answer(client, {.kind = Kind::revoke, .lease = lease});
    CHECK(answer(client, {.kind = Kind::renew, .lease = lease}).ttl == 0s);
    CHECK(answer(client, {.read = {"m"}}).found.empty());
    refusal({.urls = {own_url()}}, "lease not found", {.change = {{"m", "2"}}, .lease = lease});
}

TEST_CASE("a transaction that only reads adds nothing to etcd's log") {
    const Etcd etcd;
    EtcdClient client{{.urls = {own_url()}}};
    const auto log_index = [] {
        const std::string status = post(own_url() + "/v3/maintenance/status", "{}");
        return std::stoi(status.substr(status.find("raftIndex") + 12));
    };
    answer(client, {.read = {"a"}});
    const int before = log_index();
    for (int i = 0; i < 50; ++i) answer(client, {.expect = {{"a", {}}}, .read = {"a", "b/"}});
    CHECK(log_index() < before + 25);  // It writes a few entries of its own at the start.
}

TEST_CASE("the client passes over a node that is frozen and one that is gone") {
    Etcd frozen{own_url("http", 1), {"--listen-peer-urls", "http://" + own_host(1) + ":23800"}};
    const Etcd working;
    frozen.freeze();
    EtcdClient client{{.urls = {own_url("http", 1), own_url("http", 2), own_url()}}};
    CHECK(answer(client, {.change = {{"a", "1"}}, .read = {"a"}}).found == Keys{{"a", "1"}});
    refusal({.urls = {own_url("http", 2)}}, own_host(2) + ":23790: Connection refused");
}

TEST_CASE("every request to a frozen etcd ends with an error, however many wait") {
    Etcd etcd;
    etcd.freeze();
    std::atomic<int> errors{0};
    const auto count = [&](const RegistryReply& reply) { errors += reply.error.empty() ? 0 : 1; };
    {
        EtcdClient client{{.urls = {own_url()}}};
        for (int i = 0; i < 5000; ++i) client.send({.read = {"a"}}, count);
        REQUIRE(eventually([&] { return errors == 5000; }));
        for (int i = 0; i < 100; ++i) client.send({.kind = Kind::renew, .lease = 1}, count);
    }
    CHECK(errors == 5100);
}

TEST_CASE("the client logs in, and again when etcd has forgotten its token") {
    const Etcd etcd;
    const EtcdOptions options{.urls = {own_url()}, .user = "root", .password = "sesame"};
    EtcdClient client{options};
    answer(client, {.change = {{"a", "1"}}});
    require_password(own_url());
    CHECK(answer(client, {.read = {"a"}}).found.size() == 1);

    refusal({.urls = {own_url()}}, "a user and password are needed");
    CHECK_THAT(refusal({.urls = {own_url()}, .user = "root", .password = "barley"},
                       "invalid user ID or password"),
               !ContainsSubstring("barley"));

    // Setting a password ends the user's tokens, as their time does.
    const std::string login = R"({"name": "root", "password": "sesame"})";
    const std::string granted = post(own_url() + "/v3/auth/authenticate", login);
    const std::size_t start = granted.find("\"token\":\"") + 9;
    const std::string token = granted.substr(start, granted.find('"', start) - start);
    REQUIRE(http_call({.method = "POST",
                       .url = own_url() + "/v3/auth/user/changepw",
                       .body = login,
                       .headers = {"Authorization: " + token},
                       .timeout = patience})
                .status == 200);
    CHECK(answer(client, {.change = {{"b", "2"}}, .read = {"b"}}).found.size() == 1);
}

TEST_CASE("over TLS the client checks etcd's certificate and name, and shows its own") {
    const TempDir files;
    REQUIRE(Process{{source_dir() / "tests/cluster/certificates.sh", files.path(), own_host()}}
                .wait() == 0);
    const std::string url = own_url("https");
    const Etcd etcd{url + ',' + own_url("https", 1),
                    {"--cert-file", files / "etcd.pem", "--key-file", files / "etcd.key",
                     "--trusted-ca-file", files / "ca.pem", "--client-cert-auth"}};
    const EtcdOptions good{.urls = {url},
                           .user = "root",
                           .password = "sesame",
                           .ca_file = files / "ca.pem",
                           .certificate_file = files / "client.pem",
                           .key_file = files / "client.key"};
    EtcdClient client{good};
    answer(client, {.change = {{"a", "1"}}});
    require_password(url, {good.ca_file, good.certificate_file, good.key_file});
    CHECK(answer(client, {.read = {"a"}}).found.size() == 1);

    EtcdOptions bad = good;
    bad.ca_file = files / "stranger.pem";
    refusal(bad, "SSL certificate");
    bad = good;
    bad.urls = {own_url("https", 1)};
    refusal(bad, "subject name");
    bad = good;
    bad.certificate_file = files / "named.pem";
    bad.key_file = files / "named.key";
    refusal(bad, "CommonName");
    refusal({.urls = {url}, .ca_file = good.ca_file}, "no HTTP answer");
}

TEST_CASE("options for etcd that cannot work are refused with the cause") {
    const auto [options, cause] = GENERATE(table<EtcdOptions, std::string>({
        {{.urls = {}}, "from 1 to 16 URLs"},
        {{.urls = {"ftp://host"}}, "must start with http"},
        {{.urls = {"http://root:sesame@host"}}, "cannot hold a user"},
        {{.urls = {"http://host"}, .password = "sesame"}, "go together"},
        {{.urls = {"http://host"}, .ca_file = "ca.pem"}, "must start with https"},
        {{.urls = {"https://host"}, .ca_file = "/absent.pem"}, "/absent.pem"},
    }));
    CHECK_THROWS_WITH(EtcdClient{options},
                      ContainsSubstring(cause) && !ContainsSubstring("sesame"));
}

}  // namespace tickline::test
