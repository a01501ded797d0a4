#include "recording/film.hpp"

#include <bit>
#include <utility>

#include "protocol/picture_codec.hpp"
#include "protocol/widget_codec.hpp"
#include "sim/visibility.hpp"

namespace tickline {
namespace {

constexpr std::size_t max_filmed_name_bytes = 256;
constexpr std::size_t max_filmed_cues = 16;
constexpr Tick ticks_between_filmed_widgets = 6;  // As in a room.

std::uint32_t stage_number(const Level& level) {
    const std::string& text = level.text();
    return static_cast<std::uint32_t>(
        hash_bytes({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}));
}

class FilmMaker {
public:
    FilmMaker(const Replay& replay, const Sight& sight) : replay_(replay), sight_(sight) {}

    void add_tick() {
        choose_player();
        pose();
        add_if_changed(encode_message(roster_of(replay_)), roster_);
        if (widgets_.empty() || replay_.tick() % ticks_between_filmed_widgets == 0) add_widgets();
        add_remarks();
        if (replay_.events().round_over) add_verdict();
        add_picture();
    }

    std::vector<std::uint8_t> take() { return std::move(film_); }

private:
    [[nodiscard]] const Simulation& world() const { return replay_.simulation(); }
    [[nodiscard]] bool conceals() const {
        return world().level().game().has_secrets && (sight_.only || !sight_.reveals);
    }

    void choose_player() {
        const std::vector<RecordedPlayer>& players = replay_.reader().players();
        const auto wanted = std::ranges::find_if(players, [&](const RecordedPlayer& player) {
            if (!sight_.only) return player.slot == sight_.follows;
            return *sight_.only != 0 && player.join_id == *sight_.only;
        });
        const Slot first = players.empty() ? no_slot : players.front().slot;
        watched_ = wanted != players.end() ? wanted->slot : first;
        reader_ = wanted == players.end() && sight_.only ? no_slot : watched_;
        viewer_ = {watched_ != no_slot ? world().viewpoint(watched_) : public_viewpoint,
                   reader_ == no_slot};
    }

    void pose() {
        world().pose(conceals() ? whole_ : shown_);
        if (conceals()) conceal(world(), viewer_, whole_, shown_);
    }

    void add_widgets() {
        add_if_changed(encode_message(widget_changes({}, widgets_of(world(), reader_, shown_))),
                       widgets_);
    }

    void add_remarks() {
        for (const Remark& remark : replay_.events().remarks) {
            if (is_addressed(remark.to, world(), reader_)) add(encode_message(line_of(remark)));
        }
    }

    void add_verdict() {
        wire::RoundOverT over;
        over.round = replay_.rounds();
        over.verdict = printable(replay_.events().verdict, max_shown_text_bytes);
        add(encode_message(over));
    }

    void add_picture() {
        if (&world().level() != level_.get()) {
            level_ = world().level().shared_from_this();
            stage_ = stage_number(*level_);
        }
        wire::FullSnapshotT picture = whole_snapshot(shown_, watched_view());
        picture.epoch = stage_;
        picture.tick = replay_.tick();
        for (const Cue& cue : replay_.events().cues) {
            if (picture.cues.size() == max_filmed_cues) break;
            if (conceals() && !is_audible(cue, world(), viewer_, shown_)) continue;
            picture.cues.emplace_back(cue.player, cue.sound, 0);
        }
        add(encode_message(picture));
    }

    [[nodiscard]] PlayerView watched_view() const {
        const PlayerView* view = shown_.player(watched_);
        return view != nullptr ? *view : PlayerView{.slot = no_slot};
    }

    void add_if_changed(std::vector<std::uint8_t> message, std::vector<std::uint8_t>& last) {
        if (message != last) add(message);
        last = std::move(message);
    }

    void add(Bytes message) {
        const auto size =
            std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(message.size()));
        film_.insert(film_.end(), size.begin(), size.end());
        film_.insert(film_.end(), message.begin(), message.end());
    }

    const Replay& replay_;
    const Sight& sight_;
    Slot watched_ = no_slot;  // Whose camera it is.
    Slot reader_ = no_slot;   // Whose widgets and remarks are shown. None for a spectator.
    Viewer viewer_;
    Scene whole_;
    Scene shown_;
    std::shared_ptr<const Level> level_;
    std::uint32_t stage_ = 0;
    std::vector<std::uint8_t> roster_;  // These two as last added.
    std::vector<std::uint8_t> widgets_;
    std::vector<std::uint8_t> film_;
};

}  // namespace

std::vector<std::uint8_t> make_film(Replay& replay, Tick last, const Sight& sight) {
    FilmMaker maker{replay, sight};
    while (replay.tick() < last && replay.advance() && replay.tick() <= last) maker.add_tick();
    return maker.take();
}

std::vector<std::uint8_t> film_stage(const Replay& replay) {
    const Level& level = replay.simulation().level();
    wire::WelcomeT welcome;
    welcome.epoch = stage_number(level);
    welcome.stage = unpacked_stage(level.stage());
    return encode_message(welcome);
}

wire::RosterT roster_of(const Replay& replay) {
    wire::RosterT roster;
    for (const RecordedPlayer& player : replay.reader().players()) {
        const Team team = replay.simulation().team(player.slot);
        wire::MemberT& member = *roster.members.emplace_back(std::make_unique<wire::MemberT>());
        member.slot = player.slot;
        member.name = printable(player.name, max_filmed_name_bytes);
        member.bot = player.bot;
        member.team = printable(team.name, max_filmed_name_bytes);
        member.colour = team.colour;
    }
    return roster;
}

std::vector<Widget> widgets_of(const Simulation& world, Slot reader, const Scene& shown) {
    std::vector<Widget> widgets;
    world.show(reader, widgets);
    std::erase_if(widgets, [&](const Widget& widget) {
        return widget.entity != no_entity && shown.entity(widget.entity) == nullptr;
    });
    widgets.resize(std::min(widgets.size(), max_widgets));
    for (Widget& widget : widgets) widget.command.clear();
    return widgets;
}

bool is_addressed(const Audience& audience, const Simulation& world, Slot reader) {
    if (audience.player != no_slot && audience.player != reader) return false;
    return audience.team.empty() || (reader != no_slot && world.team(reader).name == audience.team);
}

wire::LineT line_of(const Remark& remark) {
    wire::LineT line;
    line.text = printable(remark.text, max_shown_text_bytes);
    line.colour = remark.colour;
    return line;
}

}  // namespace tickline
