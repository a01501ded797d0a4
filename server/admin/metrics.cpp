#include "server/admin/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <limits>

namespace tickline {
namespace {

// Figures are summed over the server's threads.
class MetricSheet {
public:
    explicit MetricSheet(const Server& server) : server_(server) {}

    // A name that ends in _total is a counter, and any other a gauge.
    MetricSheet& family(const std::string& name, std::string help) {
        using prometheus::MetricType;
        families_.push_back({name,
                             std::move(help),
                             name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge,
                             {}});
        return *this;
    }

    MetricSheet& value(auto number, const std::string& label = {}, std::string_view is = {}) {
        prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
        metric.counter.value = metric.gauge.value = static_cast<double>(number);
        if (!label.empty()) metric.label.push_back({label, std::string(is)});
        return *this;
    }

    std::uint64_t sum(const std::function<std::uint64_t(std::size_t thread)>& read) const {
        std::uint64_t total = 0;
        for (std::size_t thread = 0; thread < server_.threads(); ++thread) total += read(thread);
        return total;
    }
    std::uint64_t sum(Counter RoomStats::* counter) const {
        return sum([&](std::size_t i) { return (server_.load_meter(i).stats().*counter).get(); });
    }
    std::uint64_t sum(Counter ChannelStats::* counter) const {
        return sum([&](std::size_t i) { return (server_.pool().channel_stats(i).*counter).get(); });
    }
    std::uint64_t sum(Counter SocketStats::* counter) const {
        return sum(
            [&](std::size_t i) { return (server_.pool().socket(i).stats().*counter).get(); });
    }
    void total(const std::string& name, std::string help, auto counter) {
        family("tickline_" + name, std::move(help)).value(sum(counter));
    }

    void histogram(const std::string& name, std::string help,
                   const std::function<const DurationHistogram&(const LoadMeter&)>& of) {
        family(name, std::move(help)).families_.back().type = prometheus::MetricType::Histogram;
        auto& histogram = families_.back().metric.emplace_back().histogram;
        const auto& bounds = DurationHistogram::upper_bounds_us;
        for (std::size_t bucket = 0; bucket <= bounds.size(); ++bucket) {
            histogram.sample_count +=
                sum([&](std::size_t i) { return of(server_.load_meter(i)).buckets[bucket].get(); });
            histogram.bucket.push_back(
                {histogram.sample_count, bucket < bounds.size()
                                             ? static_cast<double>(bounds[bucket]) / 1e6
                                             : std::numeric_limits<double>::infinity()});
        }
        const std::uint64_t ns =
            sum([&](std::size_t i) { return of(server_.load_meter(i)).sum_ns.get(); });
        histogram.sample_sum = static_cast<double>(ns) / 1e9;
    }

    [[nodiscard]] std::string text() const {
        return prometheus::TextSerializer{}.Serialize(families_);
    }

private:
    const Server& server_;
    std::vector<prometheus::MetricFamily> families_;
};

void add_room_metrics(MetricSheet& sheet, const Server& server, const JournalStore& store) {
    sheet.histogram("tickline_tick_duration_seconds",
                    "Time that a thread spent on all its rooms in one tick.",
                    &LoadMeter::tick_work);
    sheet.histogram(
        "tickline_tick_lateness_seconds", "How long after their deadline rooms were stepped.",
        [](const LoadMeter& service) -> auto& { return service.stats().tick_lateness; });
    sheet.family("tickline_thread_load_ratio", "Share of a core that each room thread uses.");
    for (std::size_t i = 0; i < server.threads(); ++i) {
        sheet.value(server.load_meter(i).load(), "thread", std::to_string(i));
    }
    sheet.family("tickline_draining", "1 while new rooms are refused.").value(server.draining());
    sheet.total("rooms", "Rooms now.", &RoomStats::rooms);
    sheet.total("clients", "Connected players and spectators.", &RoomStats::clients);
    sheet.total("room_ticks_total", "Steps of all rooms.", &RoomStats::room_ticks);
    sheet.total("skipped_ticks_total", "Steps given up after a stall.", &RoomStats::skipped_ticks);
    sheet.total("failed_rooms_total", "Rooms whose game threw.", &RoomStats::failed_rooms);
    sheet.total("refused_spawns_total", "Entities past a game's cap.", &RoomStats::refused_spawns);
    sheet.total("joins_total", "Joins accepted.", &RoomStats::joins);
    sheet.total("resumes_total", "Resumes accepted.", &RoomStats::resumes);
    sheet.family("tickline_refused_joins_total", "Joins refused or redirected.");
    for (const wire::CloseReason reason : wire::EnumValuesCloseReason()) {
        const auto index = static_cast<std::size_t>(reason);
        sheet.value(sheet.sum([&](std::size_t i) {
            return server.load_meter(i).stats().refusals[index].get();
        }),
                    "reason", wire::EnumNameCloseReason(reason));
    }
    sheet
        .family("tickline_inputs_total", "Players' ticks, by whether their input had come in time.")
        .value(sheet.sum(&RoomStats::inputs_on_time), "timing", "on_time")
        .value(sheet.sum(&RoomStats::inputs_late), "timing", "late");
    sheet.family("tickline_snapshots_total", "Snapshots sent, or held back for a slow link.");
    for (std::size_t kind = 0; const char* name : {"held_back", "full", "delta", "subset"}) {
        sheet.value(sheet.sum([&](std::size_t i) {
            return server.load_meter(i).stats().snapshots[kind].get();
        }),
                    "kind", name);
        ++kind;
    }
    sheet.total("deferred_entities_total", "Entities left for a later snapshot.",
                &RoomStats::entities_deferred);
    sheet.total("dropped_cues_total", "Sound cues too many or too old to send.",
                &RoomStats::cues_dropped);
    sheet.total("exact_views_total", "Corrections sent to predicting clients.",
                &RoomStats::exact_views);
    sheet.family("tickline_dropped_events_total", "Log and feed events lost to a full queue.")
        .value(server.background().dropped_events() + store.stats().events_lost.get());
}

void add_network_metrics(MetricSheet& sheet, const Server& server) {
    const WorkerPool& pool = server.pool();
    sheet.total("received_bytes_total", "UDP payload received.", &ChannelStats::bytes_received);
    sheet.total("sent_bytes_total", "UDP payload sent.", &ChannelStats::bytes_sent);
    sheet.total("received_datagrams_total", "Datagrams received.",
                &ChannelStats::datagrams_received);
    sheet.total("sent_datagrams_total", "Datagrams sent.", &ChannelStats::datagrams_sent);
    sheet.total("handshakes_total", "Key agreements.", &ChannelStats::handshakes);
    sheet.total("passes_total", "Connections that another server's pass spared the key agreement.",
                &ChannelStats::passes);
    sheet.total("retransmissions_total", "Reliable fragments sent again.",
                &ChannelStats::retransmissions);
    sheet.total("migrations_total", "Clients' changes of address.", &ChannelStats::migrations);
    sheet.total("half_open_connections", "Handshakes that await their join.",
                &ChannelStats::half_open);
    sheet.family("tickline_wake_ups_total", "Wake-ups of the room threads.")
        .value(sheet.sum([&](std::size_t i) { return pool.wake_ups(i); }));

    sheet.family("tickline_drops_total", "Datagrams, messages and connections dropped in silence.");
    for (std::size_t cause = 0; cause < drop_names.size(); ++cause) {
        sheet.value(
            sheet.sum([&](std::size_t i) { return pool.channel_stats(i).drops[cause].get(); }),
            "cause", drop_names[cause]);
    }
    sheet
        .value(sheet.sum([&](std::size_t i) { return pool.socket(i).kernel_drops(); }), "cause",
               "kernel")
        .value(sheet.sum(&SocketStats::oversized), "cause", "oversized")
        .value(sheet.sum(&SocketStats::receive_errors), "cause", "receive_error")
        .value(sheet.sum(&SocketStats::send_errors), "cause", "send_error")
        .value(sheet.sum(&RoomStats::bad_messages), "cause", "bad_message")
        .value(sheet.sum(&RoomStats::inputs_too_early), "cause", "input_too_early");
}

void add_journal_metrics(MetricSheet& sheet, JournalStore& store) {
    const JournalStats& stats = store.stats();
    const std::chrono::duration<double> lag = store.writer().lag(std::chrono::steady_clock::now());
    sheet.family("tickline_journal_lag_seconds", "Age of the oldest play not yet written.")
        .value(lag.count());
    sheet.family("tickline_journal_failing", "1 while new matches cannot be stored.")
        .value(!store.trouble().empty());
    const auto count = [&](const std::string& name, std::string help, const Counter& counter) {
        sheet.family("tickline_journal_" + name + "_total", std::move(help)).value(counter.get());
    };
    count("written_bytes", "Bytes recorded.", stats.bytes_written);
    count("write_errors", "Writes that a full or failing disk refused.", stats.write_errors);
    count("slow_writes", "Times that the disk fell half a second behind.", stats.slow_writes);
    count("sync_errors", "Failed syncs.", stats.sync_errors);
    count("gaps", "Gaps in recordings.", stats.gaps);
    count("lost_ticks", "Ticks in those gaps.", stats.ticks_lost);
    count("deleted_files", "Recordings deleted for their age or for space.", stats.files_deleted);
}

void add_cluster_metrics(MetricSheet& sheet, const ClusterStats& stats) {
    const auto family = [&](const std::string& name, std::string help) -> MetricSheet& {
        return sheet.family("tickline_cluster_" + name, std::move(help));
    };
    family("has_lease", "1 while this member has its lease in etcd.").value(stats.has_lease.get());
    family("members", "Members that this one reaches, and itself.").value(stats.members.get());
    family("rooms_without_standby", "Rooms here that would not outlive this machine.")
        .value(stats.rooms_without_standby.get());
    family("standing_by", "Rooms of others that this member is ready to take over.")
        .value(stats.standing_by.get());
    family("replication_lag_seconds", "Age of the oldest play that a standby has not confirmed.")
        .value(static_cast<double>(stats.replication_lag_us.get()) / 1e6);
    family("takeovers_total", "Rooms taken over from a member that had gone.")
        .value(stats.takeovers.get());
    family("moved_rooms_total", "Rooms moved between this member and another.")
        .value(stats.rooms_moved_in.get(), "direction", "in")
        .value(stats.rooms_moved_out.get(), "direction", "out");
    family("stale_rooms_total", "Rooms stopped here because another member had them.")
        .value(stats.stale_rooms.get());
    family("replicated_bytes_total", "Bytes sent to standbys.").value(stats.replicated_bytes.get());
    family("etcd_requests_total", "Requests to etcd.")
        .value(stats.registry_reads.get(), "kind", "read")
        .value(stats.registry_writes.get(), "kind", "write")
        .value(stats.registry_renewals.get(), "kind", "renewal");
    family("etcd_errors_total", "Those that got no answer.").value(stats.registry_errors.get());
}

void add_process_metrics(MetricSheet& sheet) {
    sheet.family("process_cpu_seconds_total", "User and system CPU time.")
        .value(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    long pages = 0;
    long resident_pages = 0;
    if (std::ifstream{"/proc/self/statm"} >> pages >> resident_pages) {
        sheet.family("process_resident_memory_bytes", "Resident memory.")
            .value(resident_pages * sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string render_metrics(const Server& server, JournalStore& store, const Cluster* cluster) {
    MetricSheet sheet{server};
    add_room_metrics(sheet, server, store);
    add_network_metrics(sheet, server);
    if (store.records()) add_journal_metrics(sheet, store);
    if (cluster != nullptr) add_cluster_metrics(sheet, cluster->stats());
    add_process_metrics(sheet);
    return sheet.text();
}

}  // namespace tickline
