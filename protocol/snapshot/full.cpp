#include "protocol/snapshot/full.hpp"

#include "protocol/snapshot/quantise.hpp"
#include "protocol/wire.hpp"
#include "tickline/expect.hpp"

namespace tickline::snapshot {
namespace {

wire::Entity entity_to_wire(const Entity& entity) {
    return {entity.id,         entity.parent,   entity.owner,      entity.sprite, entity.frame,
            entity.layer,      entity.flags,    entity.generation, entity.tint,   entity.position.x,
            entity.position.y, entity.rotation, entity.scale};
}

Entity entity_from_wire(const wire::Entity& entity) {
    return {entity.id(),    entity.parent(),          entity.owner(),    entity.sprite(),
            entity.frame(), entity.layer(),           entity.flags(),    entity.generation(),
            entity.tint(),  {entity.x(), entity.y()}, entity.rotation(), entity.scale()};
}

wire::View view_to_wire(const View& view) {
    const PlayerView player = unpack(Row{}, view);
    return {player.camera.x,
            player.camera.y,
            player.steady_camera.x,
            player.steady_camera.y,
            view.hud[0],
            view.hud[1],
            view.hud[2],
            view.hud[3]};
}

View view_from_wire(const wire::View& view) {
    return view_of({.camera = {view.camera_x(), view.camera_y()},
                    .steady_camera = {view.steady_x(), view.steady_y()},
                    .hud = {view.hud0(), view.hud1(), view.hud2(), view.hud3()}});
}

// The verifier does not check that the structs in a vector are aligned, so they are copied out.
template <class Struct>
void for_each_struct(const flatbuffers::Vector<const Struct*>* structs, const auto& visit) {
    if (structs == nullptr) return;
    for (std::size_t i = 0; i < structs->size(); ++i) {
        Struct item;
        std::memcpy(&item, structs->Data() + (i * sizeof item), sizeof item);
        visit(item);
    }
}

void set_bit(std::vector<std::uint8_t>& bitmap, std::size_t index) {
    if (bitmap.size() <= index / 8) bitmap.resize((index / 8) + 1);
    bitmap[index / 8] |= static_cast<std::uint8_t>(1U << (index % 8));
}

bool has_bit(const flatbuffers::Vector<std::uint8_t>* bitmap, std::size_t index) {
    return bitmap != nullptr && index / 8 < bitmap->size() &&
           ((bitmap->data()[index / 8] >> (index % 8)) & 1) != 0;
}

// Where a part ends.
struct Cut {
    std::size_t entities = 0;
    std::size_t players = 0;
};

}  // namespace

std::size_t full_bytes(const Frame& frame) {
    return (frame.entities.size() * sizeof(wire::Entity)) +
           (frame.rows.size() * sizeof(wire::Player));
}

struct FullWriter::Draft {
    flatbuffers::FlatBufferBuilder builder{2 * max_unreliable_bytes};
    bool subset = false;
    std::vector<wire::Entity> entities;
    std::vector<wire::Player> players;
    std::vector<wire::Cue> cues;
    std::vector<std::uint8_t> live_roots;
    std::vector<std::uint8_t> live_slots;
    std::vector<Cut> cuts;

    void begin(bool as_subset) {
        subset = as_subset;
        entities.clear();
        players.clear();
        live_roots.clear();
        live_slots.clear();
    }
    void add(Entities states) {
        EntityUnpacker unpack_entity;
        for (const auto& state : states) entities.push_back(entity_to_wire(unpack_entity(state)));
    }
    void add(const Row& row) {
        players.emplace_back(row.slot, row.entity, row.score,
                             static_cast<wire::PlayerStatus>(row.status));
    }

    void cut_into_parts() {
        cuts.clear();
        std::size_t room = full_part_bytes - (cues.size() * sizeof(wire::Cue)) - live_roots.size() -
                           live_slots.size();
        Cut cut;
        do {
            cut.entities = std::min(entities.size(), cut.entities + (room / sizeof(wire::Entity)));
            while (cut.entities < entities.size() && entities[cut.entities].parent() != no_entity) {
                --cut.entities;
            }
            const std::size_t start = cuts.empty() ? 0 : cuts.back().entities;
            room -= (cut.entities - start) * sizeof(wire::Entity);
            cut.players = std::min(players.size(), cut.players + (room / sizeof(wire::Player)));
            cuts.push_back(cut);
            room = full_part_bytes;
        } while (cut.entities < entities.size() || cut.players < players.size());
        expect(cuts.size() <= max_full_parts, "a full snapshot keeps to its number of parts");
    }

    Bytes build(std::size_t part, std::uint32_t epoch, Tick tick, const Personal& personal) {
        const Cut from = part == 0 ? Cut{} : cuts[part - 1];
        const Cut to = cuts[part];
        builder.Clear();
        const auto structs = [&](const auto& items, std::size_t begin, std::size_t end) {
            using Offset = decltype(builder.CreateVectorOfStructs(items.data(), 0));
            return begin < end ? builder.CreateVectorOfStructs(&items[begin], end - begin)
                               : Offset{};
        };
        const auto bitmap = [&](const std::vector<std::uint8_t>& bytes) {
            using Offset = decltype(builder.CreateVector(bytes));
            return part == 0 && !bytes.empty() ? builder.CreateVector(bytes) : Offset{};
        };
        // Named first, since arguments are evaluated in no fixed order and the bytes would vary.
        const auto part_entities = structs(entities, from.entities, to.entities);
        const auto part_players = structs(players, from.players, to.players);
        const auto part_cues = structs(cues, 0, part == 0 ? cues.size() : 0);
        const auto roots = bitmap(live_roots);
        const auto slots = bitmap(live_slots);
        const wire::View view = view_to_wire(personal.view);
        const InputReport report = quantise(personal.report);
        return finish_message(
            builder, wire::CreateFullSnapshot(
                         builder, epoch, tick, static_cast<std::uint8_t>(part),
                         static_cast<std::uint8_t>(cuts.size()), subset, part_entities,
                         part_players, static_cast<wire::Phase>(personal.round.phase),
                         personal.round.seconds_left, personal.watched, &view, report.newest_tick,
                         to_milliseconds(report.lead), report.on_time, part_cues, roots, slots));
    }
};

FullWriter::FullWriter() : draft_(std::make_unique<Draft>()) {
    draft_->cues.reserve(max_full_cues);
    draft_->cuts.reserve(max_full_parts);
}

FullWriter::~FullWriter() = default;

void FullWriter::choose_all(const Frame& frame) {
    draft_->begin(false);
    draft_->add(frame.entities);
    for (const Row& row : frame.rows) draft_->add(row);
}

std::size_t FullWriter::choose_subset(const History& history, Catalogue& catalogue,
                                      const Interest& interest, std::size_t limit_bytes) {
    KeySet chosen;
    std::size_t bytes = 0;
    const auto is_live = [&](std::size_t index) { return catalogue.unit(index).live; };
    catalogue.offer(interest, is_live, [&](UnitIndex index, bool must) {
        const Key key = catalogue.unit(index).key;
        bytes += is_family(key) ? catalogue.family(index).size() * sizeof(wire::Entity)
                                : sizeof(wire::Player);
        if (bytes > limit_bytes && !must) return false;
        chosen.add(key);
        return true;
    });

    const Frame& frame = history.newest();
    draft_->begin(true);
    draft_->entities.reserve((limit_bytes / sizeof(wire::Entity)) + (2 * max_family_size));
    draft_->players.reserve(frame.rows.size());
    for (const EntityState& entity : frame.entities) {
        if (!entity.is_root()) continue;
        set_bit(draft_->live_roots, entity.id);
        if (chosen.has(entity.id)) draft_->add(catalogue.family(catalogue.index_of(entity.id)));
    }
    for (const Row& row : frame.rows) {
        set_bit(draft_->live_slots, row.slot);
        if (chosen.has(key_of_slot(row.slot))) draft_->add(row);
    }
    return frame.entities.size() - draft_->entities.size();
}

MessagesSent FullWriter::send(Link& link, std::uint32_t epoch, Tick tick, const Personal& personal,
                              std::span<const TimedCue> cues) {
    draft_->cues.clear();
    for (const TimedCue& timed : cues) {
        draft_->cues.emplace_back(timed.cue.player, timed.cue.sound,
                                  static_cast<std::uint8_t>(tick - timed.tick));
    }
    draft_->cut_into_parts();
    MessagesSent sent{.messages = draft_->cuts.size()};
    for (std::size_t part = 0; part < sent.messages; ++part) {
        const Bytes message = draft_->build(part, epoch, tick, personal);
        expect(message.size() <= max_unreliable_bytes, "a part fits in a datagram");
        link.send_unreliable(message);
        sent.bytes += message.size();
    }
    return sent;
}

FullReader::Progress FullReader::add(const wire::FullSnapshot& part) {
    if (part.parts() > max_full_parts || part.part() >= part.parts()) return Progress::malformed;
    if (part.tick() < tick_) return Progress::stale;
    if (part.tick() > tick_) {
        tick_ = part.tick();
        part_count_ = part.parts();
        awaited_ = (1U << part_count_) - 1;
        if (parts_.size() < part_count_) parts_.resize(part_count_);
    }
    if (part.parts() != part_count_) return Progress::malformed;
    const std::uint32_t bit = 1U << part.part();
    if ((awaited_ & bit) == 0) return Progress::stale;

    Frame& frame = parts_[part.part()];
    frame.entities.clear();
    frame.rows.clear();
    EntityPacker pack;
    for_each_struct(part.entities(), [&](const wire::Entity& entity) {
        frame.entities.push_back(pack(entity_from_wire(entity)));
    });
    for_each_struct(part.players(), [&](const wire::Player& player) {
        frame.rows.push_back({player.slot(), player.entity(), player.score(),
                              static_cast<std::uint32_t>(player.status())});
    });
    if (!frame.well_formed()) return Progress::malformed;
    if (part.part() == 0) read_first_part(part);
    awaited_ &= ~bit;
    return awaited_ == 0 ? Progress::complete : Progress::partial;
}

void FullReader::read_first_part(const wire::FullSnapshot& part) {
    subset_ = part.subset();
    personal_ = {.report = {part.input_tick(), std::chrono::milliseconds{part.input_lead_ms()},
                            part.input_on_time()},
                 .watched = part.watched(),
                 .view = part.view() != nullptr ? view_from_wire(*part.view()) : View{},
                 .round = {static_cast<Phase>(part.phase()), part.seconds_left()}};
    cues_.clear();
    for_each_struct(part.cues(), [&](const wire::Cue& cue) {
        cues_.push_back({tick_ - cue.age(), {cue.sound(), cue.player()}});
    });
    if (!subset_) return;
    live_ = {};
    for (Key key = 0; key < key_count; ++key) {
        if (is_family(key) ? has_bit(part.live_roots(), key)
                           : has_bit(part.live_slots(), slot_of_key(key))) {
            live_.add(key);
        }
    }
}

void FullReader::read(Frame& frame, std::vector<TimedCue>& cues) const {
    for (const Frame& part : std::span{parts_}.first(part_count_)) {
        frame.entities.insert(frame.entities.end(), part.entities.begin(), part.entities.end());
        frame.rows.insert(frame.rows.end(), part.rows.begin(), part.rows.end());
    }
    cues = cues_;
}

KeySet FullReader::replaced(const Frame& frame) const {
    KeySet keys;
    for (Key key = 0; key < key_count; ++key) {
        if (!live_.has(key)) keys.add(key);
    }
    for (const EntityState& entity : frame.entities) keys.add(entity.id);
    for (const Row& row : frame.rows) keys.add(key_of_slot(row.slot));
    return keys;
}

}  // namespace tickline::snapshot
