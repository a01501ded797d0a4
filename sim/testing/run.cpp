#include "sim/testing/run.hpp"

namespace tickline::testing {

void Run::look(Slot as) {
    world->pose(scene);
    saved.clear();
    world->save(saved);

    viewer = as;
    const Seats seats = world->seats();
    told = {seats.count, seats.bots};
    if (viewer != no_slot) {
        told.team = world->team(viewer);
        told.viewpoint = world->viewpoint(viewer);
    }
    if (world->level().game().has_secrets) {
        told.visible = scene.entities;
        world->hide(told.viewpoint, told.visible);
    }
    world->show(viewer, told.widgets);
}

StateWriter view_of(const Simulation& world, Slot slot) {
    StateWriter view;
    world.save_view(slot, view);
    return view;
}

}  // namespace tickline::testing
