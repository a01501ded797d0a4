/* A Tickline client for any language or engine. docs/your-client.md walks through it.
 *
 * It never blocks and has no callback: call tickline_poll() once a frame, then read. Use each
 * client from one thread at a time. Text is UTF-8 and never NULL. Colours are 0xRRGGBBAA. Lengths
 * are pixels, with y downward. Every function accepts a NULL client, and treats it as closed.
 *
 * The library owns all that it returns, until the next tickline_poll() or tickline_close().
 * Later versions only add functions, constants, and fields at the end of a struct. That is why
 * lists are read by index, and why the one struct that you fill in carries its size. */
#ifndef TICKLINE_CLIENT_H
#define TICKLINE_CLIENT_H

#include <stdint.h>

#ifndef _WIN32
#define TICKLINE_EXPORT __attribute__((visibility("default")))
#elif defined(TICKLINE_BUILDING)
#define TICKLINE_EXPORT __declspec(dllexport)
#else
#define TICKLINE_EXPORT
#endif

#ifdef __cplusplus
#define TICKLINE_API extern "C" TICKLINE_EXPORT
#else
#define TICKLINE_API extern
#endif

enum { TICKLINE_API_VERSION = 2 };
enum { TICKLINE_NONE = -1 }; /* In place of a slot, an id or a close code. */

typedef struct tickline_client tickline_client;

/* Zero it and set `size`. Any text may be NULL, for its default. */
typedef struct tickline_options {
    uint32_t size;      /* sizeof(tickline_options) */
    uint32_t spectate;  /* Not 0: watch without taking a slot. */
    const char* server; /* HOST:PORT; localhost:7777 by default. */
    const char* room;
    const char* name;
    const char* level; /* For a room that this join makes. */
    const char* password;
    const char* token;
    const char* key;     /* The fingerprint that the server prints. Any other server is refused. */
    uint64_t no_predict; /* Not 0: draw only what the server has sent. Since version 2. */
} tickline_options;

enum { TICKLINE_CONNECTING, TICKLINE_JOINED, TICKLINE_RECONNECTING, TICKLINE_CLOSED };

/* Why a server has closed a client. Later servers may add reasons. */
enum {
    TICKLINE_CLOSE_OTHER,
    TICKLINE_CLOSE_LEFT,
    TICKLINE_CLOSE_BAD_REQUEST,
    TICKLINE_CLOSE_DENIED, /* A wrong password or token. */
    TICKLINE_CLOSE_SERVER_FULL,
    TICKLINE_CLOSE_ROOM_FULL,
    TICKLINE_CLOSE_NO_SUCH_ROOM,
    TICKLINE_CLOSE_NO_SUCH_LEVEL,
    TICKLINE_CLOSE_DRAINING,
    TICKLINE_CLOSE_CANNOT_RESUME,
    TICKLINE_CLOSE_REPLACED, /* The same player has come on another connection. */
    TICKLINE_CLOSE_KICKED,
    TICKLINE_CLOSE_ROOM_CLOSED,
    TICKLINE_CLOSE_SHUTTING_DOWN
};

/* The TICKLINE_API_VERSION of the library that is loaded. */
TICKLINE_API uint32_t tickline_api_version(void);

/* Copies the options. NULL only if memory runs out: any other failure gives a closed client. */
TICKLINE_API tickline_client* tickline_connect(const tickline_options* options);
/* Gives up the slot and frees the client. */
TICKLINE_API void tickline_close(tickline_client* client);

/* Receives, sends, and makes the frame for this moment. Returns the state. A client whose
 * server is lost stays TICKLINE_RECONNECTING until it is back, or until you close it. */
TICKLINE_API int32_t tickline_poll(tickline_client* client);
/* Fit to show: why the client is closed or trying again. Otherwise empty. */
TICKLINE_API const char* tickline_reason(const tickline_client* client);
/* One of TICKLINE_CLOSE_*, or TICKLINE_NONE if the server gave no reason. */
TICKLINE_API int32_t tickline_close_code(const tickline_client* client);

/* What the player holds from now on. Bit n is the session's nth button. Axes are clamped to their
 * range, and those not given are 0. A press that is shorter than a tick still counts for one. */
TICKLINE_API void tickline_hold(tickline_client* client, uint32_t buttons, const int32_t* axes,
                                uint32_t axis_count);
/* Whose camera and HUD a spectator gets. */
TICKLINE_API void tickline_watch(tickline_client* client, int32_t slot);
/* Makes the link worse from now on, to try a game on it. Latency is added to the round trip; jitter
 * and loss apply each way. They are clamped to 0 to 5000 ms and 0 to 100%. Since version 2. */
TICKLINE_API void tickline_impair(tickline_client* client, double latency_ms, double jitter_ms,
                                  double loss_percent);

/* What follows is fixed from one TICKLINE_EVENT_SESSION to the next. */

typedef struct tickline_asset {
    const char* name;     /* A key into your art, such as "ship/shot". Never a path. */
    const char* fallback; /* To use if you lack `name`. May be empty. */
} tickline_asset;

typedef struct tickline_session {
    const char* room;
    const char* name; /* Yours, as the server has it. */
    const char* game;
    const char* level;
    const char* title;
    const tickline_asset* music; /* Its name is empty if there is none. */
    float music_volume;          /* 0 to 1. */
    uint32_t rules_version;
    int32_t slot; /* TICKLINE_NONE for a spectator. */
    uint32_t view_width;
    uint32_t view_height;
    uint32_t background;
    uint32_t blend_ticks; /* For a cross-fade between a player's frames; 0 is none. */
    /* Since version 2. */
    uint32_t predicting;         /* Not 0: what you hold shows at once. */
    const char* why_unpredicted; /* Fit to show, if the library cannot. Otherwise empty. */
} tickline_session;

/* A pointer gives world pixels; a stick spans min to max. */
enum { TICKLINE_POINTER_X, TICKLINE_POINTER_Y, TICKLINE_STICK_X, TICKLINE_STICK_Y };

typedef struct tickline_axis {
    const char* name;
    int32_t source;
    int32_t min;
    int32_t max;
} tickline_axis;

/* A sprite repeated over a rectangle. Within a layer, props lie behind entities. */
typedef struct tickline_prop {
    uint32_t sprite;
    uint32_t frame;
    uint32_t layer;
    float x; /* The top-left corner. */
    float y;
    float width;
    float height;
} tickline_prop;

/* A picture as high as the view, repeated sideways. Within a layer, it lies behind props. */
typedef struct tickline_backdrop {
    uint32_t sprite;
    uint32_t layer;
    float parallax; /* The share of the camera's movement by which it scrolls. */
    float drift;    /* Pixels a second by which it scrolls left on its own. */
} tickline_backdrop;

enum { TICKLINE_HUD_NUMBER, TICKLINE_HUD_ICONS, TICKLINE_HUD_BAR };

typedef struct tickline_hud_field {
    const char* name;
    int32_t style;
    uint32_t sprite;
    int32_t max;
    int32_t value; /* The one field here that changes with every frame. */
} tickline_hud_field;

/* NULL until the first join. */
TICKLINE_API const tickline_session* tickline_get_session(const tickline_client* client);
/* These, like every function with an index, count from 0 and return NULL past the end. */
TICKLINE_API const char* tickline_get_button(const tickline_client* client, uint32_t index);
TICKLINE_API const tickline_axis* tickline_get_axis(const tickline_client* client, uint32_t index);
TICKLINE_API const tickline_asset* tickline_get_sprite(const tickline_client* client,
                                                       uint32_t index);
TICKLINE_API const tickline_asset* tickline_get_sound(const tickline_client* client,
                                                      uint32_t index);
TICKLINE_API const tickline_prop* tickline_get_prop(const tickline_client* client, uint32_t index);
TICKLINE_API const tickline_backdrop* tickline_get_backdrop(const tickline_client* client,
                                                            uint32_t index);
TICKLINE_API const tickline_hud_field* tickline_get_hud_field(const tickline_client* client,
                                                              uint32_t index);

/* What follows is made anew by each poll. */

enum { TICKLINE_PHASE_PLAYING, TICKLINE_PHASE_COUNTDOWN, TICKLINE_PHASE_RESULTS };

typedef struct tickline_frame {
    int64_t tick; /* Of the newest snapshot. The frame is interpolated a little behind it. */
    int32_t phase;
    uint32_t seconds_left; /* Of the countdown or the results. */
    int32_t viewed_slot;   /* Whose camera and HUD these are, or TICKLINE_NONE. */
    float camera_x;        /* The view's top-left corner, looking ahead. */
    float camera_y;
    float steady_camera_x; /* The same without lookahead. */
    float steady_camera_y;
    /* Since version 2. Ticks, with their fraction. */
    double drawn_tick; /* At which all that is not predicted is drawn. */
    double own_tick;   /* At which your own player is: ahead of `tick` if it is predicted. */
} tickline_frame;

enum {
    TICKLINE_SHOWN = 1,
    TICKLINE_MIRRORED = 2,
    TICKLINE_HURT = 4,
    TICKLINE_BLINK = 8 /* The hidden half of the hurt blink. */
};

/* Ready to draw: a child's position, scale and flags already take its parent into account. */
typedef struct tickline_entity {
    int32_t id;
    uint32_t generation; /* Changes when the entity jumps, or its id is reused. */
    int32_t parent;      /* An id, or TICKLINE_NONE. */
    int32_t owner;       /* A slot, or TICKLINE_NONE. */
    uint32_t sprite;
    uint32_t frame;
    uint32_t layer;
    uint32_t flags;
    uint32_t tint;
    float x; /* The centre. */
    float y;
    float rotation; /* Degrees, clockwise. */
    float scale;
} tickline_entity;

enum { TICKLINE_PLAYER_PLAYING, TICKLINE_PLAYER_OUT, TICKLINE_PLAYER_FINISHED };

typedef struct tickline_player {
    const char* name;
    const tickline_entity* entity; /* NULL if the frame holds none. */
    int32_t slot;
    int32_t status;
    int32_t score;
    uint32_t colour;
    uint32_t connected; /* 0 while the slot is kept for a player who may come back. */
} tickline_player;

/* Skip any kind that you do not know. */
enum {
    TICKLINE_EVENT_SESSION, /* A join, a resume or a new level: read the session again. */
    TICKLINE_EVENT_SOUND,
    TICKLINE_EVENT_JOINED, /* Also for each player who was there before you. */
    TICKLINE_EVENT_LEFT
};

typedef struct tickline_event {
    const char* name; /* Of who joined or left, or of the sound. */
    int32_t kind;
    int32_t slot;   /* Who joined, left or caused the sound; or TICKLINE_NONE. */
    uint32_t sound; /* For tickline_get_sound(). */
} tickline_event;

typedef struct tickline_stats {
    uint64_t snapshots;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t resumes;
    float round_trip_ms;
    float interpolation_delay_ms;
    float loss;           /* Of the server's recent datagrams, 0 to 1. */
    uint64_t corrections; /* How often the server has refuted the prediction. Since version 2. */
} tickline_stats;

/* NULL until the first snapshot of a level. During an outage the last frame stays. */
TICKLINE_API const tickline_frame* tickline_get_frame(const tickline_client* client);
/* In the order to draw them. */
TICKLINE_API const tickline_entity* tickline_get_entity(const tickline_client* client,
                                                        uint32_t index);
/* By ascending slot. */
TICKLINE_API const tickline_player* tickline_get_player(const tickline_client* client,
                                                        uint32_t index);
/* Those of the latest poll. Each happens once. */
TICKLINE_API const tickline_event* tickline_get_event(const tickline_client* client,
                                                      uint32_t index);
TICKLINE_API const tickline_stats* tickline_get_stats(const tickline_client* client);

#endif
