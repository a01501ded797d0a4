/* Joins a room, runs and jumps for two seconds, and prints what a renderer would draw and play.
 *
 *     walker [HOST:PORT] */
#include <stdio.h>
#include <string.h>
#include <tickline/client.h>

enum { frames_to_play = 120 };

#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) {
    Sleep(16);
}
#else
#include <threads.h>
static void wait_a_frame(void) {
    thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
}
#endif

static uint32_t button_bit(const tickline_client* client, const char* wanted) {
    const char* name;
    for (uint32_t i = 0; (name = tickline_get_button(client, i)); ++i) {
        if (strcmp(name, wanted) == 0) return 1U << i;
    }
    return 0;
}

static void handle_events(const tickline_client* client) {
    const tickline_event* event;
    for (uint32_t i = 0; (event = tickline_get_event(client, i)); ++i) {
        if (event->kind == TICKLINE_EVENT_SESSION) {
            const tickline_session* session = tickline_get_session(client);
            printf("playing %s on %s\n", session->game, session->level);
        }
        if (event->kind == TICKLINE_EVENT_SOUND) printf("sound %s\n", event->name);
        if (event->kind == TICKLINE_EVENT_JOINED) printf("%s joined\n", event->name);
        if (event->kind == TICKLINE_EVENT_LEFT) printf("%s left\n", event->name);
    }
}

static void draw(const tickline_client* client, const tickline_frame* frame) {
    const tickline_entity* entity;
    for (uint32_t i = 0; (entity = tickline_get_entity(client, i)); ++i) {
        if (!(entity->flags & TICKLINE_SHOWN)) continue;
        printf("draw %s frame %u at %.1f, %.1f turned by %.1f\n",
               tickline_get_sprite(client, entity->sprite)->name, entity->frame,
               entity->x - frame->camera_x, entity->y - frame->camera_y, entity->rotation);
    }
}

int main(int argc, char** argv) {
    const tickline_options options = {
        .size = sizeof options, .server = argc > 1 ? argv[1] : NULL, .name = "Walker"};
    tickline_client* client = tickline_connect(&options);

    for (int frames = 0; tickline_poll(client) != TICKLINE_CLOSED;) {
        handle_events(client);
        const tickline_frame* frame = tickline_get_frame(client);
        if (frame && ++frames == frames_to_play) {
            draw(client, frame);
            tickline_close(client);
            return 0;
        }
        const uint32_t jump = frames % 40 >= 20 ? button_bit(client, "jump") : 0;
        tickline_hold(client, button_bit(client, "right") | jump, NULL, 0);
        wait_a_frame();
    }
    fprintf(stderr, "%s\n", tickline_reason(client));
    tickline_close(client);
    return 1;
}
