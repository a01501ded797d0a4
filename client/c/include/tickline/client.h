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

enum { TICKLINE_API_VERSION = 3 };
enum { TICKLINE_NONE = -1 }; /* In place of a slot, an id or a close code. */

typedef struct tickline_client tickline_client;

/* Whether a join may make its room, and may enter one that is there. */
enum { TICKLINE_INTENT_EITHER, TICKLINE_INTENT_CREATE, TICKLINE_INTENT_EXISTING };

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
    /* Since version 3. */
    const char* data;     /* For the game's rules: at most 512 bytes. */
    const char* settings; /* For a room that this join makes: "NAME=VALUE, NAME=VALUE". */
    uint32_t gather;      /* Not 0: that room has a host, and waits until all are ready. */
    uint32_t intent;      /* One of TICKLINE_INTENT_*. */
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
    TICKLINE_CLOSE_SHUTTING_DOWN,
    TICKLINE_CLOSE_ROOM_EXISTS = 16, /* The join was to make it. */
    TICKLINE_CLOSE_REFUSED           /* By the game's rules. */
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
/* The option that a refusal blames, such as "name" or "password". Otherwise empty. Since
 * version 3. */
TICKLINE_API const char* tickline_close_field(const tickline_client* client);

/* What the player holds from now on. Bit n is the session's nth button. Axes are clamped to their
 * range, and those not given are 0. A press that is shorter than a tick still counts for one.
 * Aim by the frame of the latest poll: the server is told that this is what the player saw. */
TICKLINE_API void tickline_hold(tickline_client* client, uint32_t buttons, const int32_t* axes,
                                uint32_t axis_count);
/* Whose camera and HUD a spectator gets. */
TICKLINE_API void tickline_watch(tickline_client* client, int32_t slot);
/* Makes the link worse from now on, to try a game on it. Latency is added to the round trip; jitter
 * and loss apply each way. They are clamped to 0 to 5000 ms and 0 to 100%. Since version 2. */
TICKLINE_API void tickline_impair(tickline_client* client, double latency_ms, double jitter_ms,
                                  double loss_percent);

/* These four are since version 3. What comes to nothing is answered with a notice in the feed. */

/* Reaches the game's step once and in order, across a resume too. Returns 0 unless it is one line
 * of at most 128 bytes, from a player, with fewer than 32 others on their way. */
TICKLINE_API uint32_t tickline_command(tickline_client* client, const char* text);
/* At most 200 characters. */
TICKLINE_API void tickline_chat(tickline_client* client, const char* text, uint32_t to_team);
/* Hides the chat of a line's `speaker`, also what has come already. */
TICKLINE_API void tickline_mute(tickline_client* client, const char* speaker, uint32_t muted);

enum {
    TICKLINE_ASK_READY,
    TICKLINE_ASK_NOT_READY,
    TICKLINE_ASK_TAKE_SEAT, /* A spectator's. */
    /* The rest is for the host. */
    TICKLINE_ASK_START, /* Also starts a running match afresh. */
    TICKLINE_ASK_PICK_LEVEL,
    TICKLINE_ASK_REMOVE,
    TICKLINE_ASK_CHAT_ON,
    TICKLINE_ASK_CHAT_OFF
};

/* `name` is that of the level or the player, or NULL. */
TICKLINE_API void tickline_ask(tickline_client* client, int32_t action, const char* name);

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
    /* Since version 3. Either may be empty. */
    const char* description; /* A sentence about the level. */
    const char* help;        /* The goal and what the keys do, in up to 12 lines. */
} tickline_session;

/* A pointer gives world pixels; a stick spans min to max. The library fills in a SEEN axis. */
enum { TICKLINE_POINTER_X, TICKLINE_POINTER_Y, TICKLINE_STICK_X, TICKLINE_STICK_Y, TICKLINE_SEEN };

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

/* The diagonal flip swaps x and y, and comes before the other two. */
enum { TICKLINE_FLIP_DIAGONAL = 1, TICKLINE_FLIP_VERTICAL = 2, TICKLINE_FLIP_HORIZONTAL = 4 };

/* A piece of a sprite's sheet, drawn with its bottom-left corner on that of its cell. */
typedef struct tickline_tile {
    uint32_t sprite;
    uint32_t x; /* On the sheet. */
    uint32_t y;
    uint32_t width;
    uint32_t height;
    int32_t offset_x; /* In the world. */
    int32_t offset_y;
    uint32_t flips;
    uint32_t frames; /* Above 1, so many tiles from this one on show in turn, each for its `ms`. */
    uint32_t ms;
} tickline_tile;

/* Scenery on a grid. Within a layer, it lies between backdrops and props. */
typedef struct tickline_tile_layer {
    const uint16_t* cells; /* Row by row. 0 is empty, and n shows this layer's tile n - 1. */
    uint32_t columns;
    uint32_t rows;
    uint32_t layer;
    uint32_t tile_width;
    uint32_t tile_height;
    uint32_t tint;
    float x; /* The top-left corner. */
    float y;
    float parallax_x; /* The share of the camera's movement by which it scrolls. */
    float parallax_y;
} tickline_tile_layer;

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
/* Since version 3. */
TICKLINE_API const tickline_tile_layer* tickline_get_tile_layer(const tickline_client* client,
                                                                uint32_t index);
TICKLINE_API const tickline_tile* tickline_get_tile(const tickline_client* client,
                                                    uint32_t layer_index, uint32_t index);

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
    double starts_in;  /* Seconds that are left of the room's countdown. Since version 3. */
} tickline_frame;

enum {
    TICKLINE_SHOWN = 1,
    TICKLINE_MIRRORED = 2,
    TICKLINE_HURT = 4,
    TICKLINE_BLINK = 8,     /* The hidden half of the hurt blink. */
    TICKLINE_STRETCHED = 32 /* A line: the sprite keeps its height, and is `scale` pixels long. */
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

/* Someone who has a seat. While a room gathers, it has members but may have no players yet. */
typedef struct tickline_member {
    const char* name;
    const char* team; /* Empty for none. */
    int32_t slot;
    uint32_t colour; /* The one that the game gives, or else the slot's. */
    uint32_t connected;
    uint32_t bot;
    uint32_t ready; /* While the room gathers. */
    uint32_t host;
} tickline_member;

enum { TICKLINE_PLAYER_PLAYING, TICKLINE_PLAYER_OUT, TICKLINE_PLAYER_FINISHED };

typedef struct tickline_player {
    const char* name;
    const tickline_entity* entity; /* NULL if the frame holds none. */
    int32_t slot;
    int32_t status;
    int32_t score;
    uint32_t colour;
    uint32_t connected;            /* 0 while the slot is kept for a player who may come back. */
    const tickline_member* member; /* NULL for one who has just left. Since version 3. */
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

/* What follows is what the room gives its players to read and press. Since version 3. */

enum { TICKLINE_WIDGET_LABEL, TICKLINE_WIDGET_BAR, TICKLINE_WIDGET_BUTTON };

enum {
    TICKLINE_PLACE_TOP_LEFT,
    TICKLINE_PLACE_TOP,
    TICKLINE_PLACE_TOP_RIGHT,
    TICKLINE_PLACE_LEFT,
    TICKLINE_PLACE_CENTRE,
    TICKLINE_PLACE_RIGHT,
    TICKLINE_PLACE_BOTTOM_LEFT,
    TICKLINE_PLACE_BOTTOM,
    TICKLINE_PLACE_BOTTOM_RIGHT,
    TICKLINE_PLACE_WORLD /* Centred on x and y, which are an offset if there is an `entity`. */
};

/* Stack those of one place on the screen in their order, in rows whose columns line up. */
typedef struct tickline_widget {
    const char* text;
    const char* command; /* A button's, for tickline_command(). If empty, it is greyed out. */
    int32_t kind;
    int32_t place;
    uint32_t colour;
    uint32_t beside; /* Not 0: it goes on the row of the widget before it. */
    float fill;      /* Of a bar, 0 to 1. */
    float x;
    float y;
    int32_t entity; /* The id of the one that it follows, or TICKLINE_NONE. */
} tickline_widget;

enum {
    TICKLINE_LINE_REMARK, /* The game's. */
    TICKLINE_LINE_NOTICE, /* To this client alone: why something was not done, say. */
    TICKLINE_LINE_CHAT,
    TICKLINE_LINE_TEAM_CHAT
};

typedef struct tickline_line {
    uint64_t number; /* Rises from 1 over the client's life, so it tells which lines are new. */
    const char* text;
    const char* speaker; /* Of chat. Otherwise empty. */
    int32_t kind;
    int32_t slot;    /* The speaker's, or TICKLINE_NONE. */
    uint32_t colour; /* Of a remark, or of the speaker's name. 0 if there is none. */
} tickline_line;

typedef struct tickline_party {
    const char* next_level; /* Empty unless the host has picked one. */
    uint32_t gathering;     /* Not 0: the world stands still until all are ready. */
    uint32_t chat_off;
} tickline_party;

typedef struct tickline_results {
    const char* verdict; /* The game's word on why they are so. May be empty. */
    const char* replay;  /* The link to the round's replay, for a browser. May be empty. */
    uint32_t round;
} tickline_results;

typedef struct tickline_standing {
    const tickline_member* member; /* As at the round's end. */
    int32_t score;
    uint32_t finished; /* Not 0: has reached the round's goal. */
} tickline_standing;

/* By ascending slot. */
TICKLINE_API const tickline_member* tickline_get_member(const tickline_client* client,
                                                        uint32_t index);
TICKLINE_API const tickline_widget* tickline_get_widget(const tickline_client* client,
                                                        uint32_t index);
/* The feed's last 100, oldest first. */
TICKLINE_API const tickline_line* tickline_get_line(const tickline_client* client, uint32_t index);
/* NULL unless the room has a host. */
TICKLINE_API const tickline_party* tickline_get_party(const tickline_client* client);
/* The levels to pick from. Only the host is told them. */
TICKLINE_API const char* tickline_get_level(const tickline_client* client, uint32_t index);
/* Of the last round that has ended, whatever has begun since. NULL before that. */
TICKLINE_API const tickline_results* tickline_get_results(const tickline_client* client);
/* The rows of those results, best first. */
TICKLINE_API const tickline_standing* tickline_get_standing(const tickline_client* client,
                                                            uint32_t index);

#endif
