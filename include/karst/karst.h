/* Karst's C API: endless voxel worlds for a renderer of your own. It needs no GPU or display.
 *
 * Space is right-handed with +Y up, and a voxel is a metre. Voxel (i, j, k) fills [i, i + 1) on
 * each axis, up to 2^30 either way. Triples are x, y, z; arrays of voxels run x fastest, then z,
 * then y. Text is UTF-8.
 *
 * Errors. A function that can fail returns a status, and describes a failure in `error`, unless
 * that is NULL. Nothing throws, aborts, prints or handles a signal. A result that you do not want
 * may be NULL wherever its comment says "optional".
 *
 * Threads. There is no global state, but that KARST_SIMD in the environment is read once. One
 * thread at a time may use a world or a mesher, and any number of those may be used at once. A
 * world has threads of its own, which never call you.
 *
 * Ownership. Karst copies what it keeps of your arguments. What it returns by pointer stays its
 * own, and each comment says for how long.
 *
 * Later releases only add to this file: no function, constant or struct changes, but that a
 * `reserved` field may gain a meaning. Leave those 0, and pass over a part that you do not know. */
#ifndef KARST_KARST_H
#define KARST_KARST_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KARST_API __attribute__((visibility("default")))
#else
#define KARST_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t karst_status;
enum {
    KARST_OK = 0,
    KARST_FAILED = 1,    /* The machine did: a full disk, or a world that is in use. */
    KARST_BAD_INPUT = 2, /* An argument or a file is at fault. Nothing has changed. */
    KARST_OUT_OF_MEMORY = 3,
    KARST_BUG = 4,      /* Karst is at fault. Close the world. */
    KARST_CANCELLED = 5 /* Your progress function asked. No edit or file is left half made. */
};

typedef struct karst_error {
    char message[1024]; /* "file:line: cause\n  fix: remedy" */
} karst_error;

/* Such as "0.1.0". It is never freed. */
KARST_API const char* karst_version(void);

/* Is told now and then what part, from 0 to 1, of a long task is done. It is called on your thread,
 * within your call, and must not use the same world or mesher. Return 0 to go on, or else the call
 * fails with KARST_CANCELLED. */
typedef int32_t (*karst_progress)(void* user, const char* task, double done);

/* ---- Worlds ---- */

typedef struct karst_world karst_world;

enum {
    KARST_USE_SEED = 1,  /* `seed` replaces the recipe's. */
    KARST_READ_ONLY = 2, /* Edits are refused, and another program may be playing the file. */
    /* Blocks' faces are merged into rectangles. That takes far fewer triangles, but leaves light
     * and stains only at their corners: it suits a renderer with lights of its own, or a collider.
     */
    KARST_MERGE_FACES = 4,
    KARST_RECORD_EDITS = 8,   /* For karst_take_edits. */
    KARST_SMOOTH_GROUND = 16, /* Only for karst_import, as is the next. */
    KARST_BIG_ENDIAN = 32
};

/* All zeros, or NULL, is the default. */
typedef struct karst_options {
    int64_t seed;    /* With KARST_USE_SEED. */
    int32_t threads; /* Workers, up to 256; 0 is one for each core. */
    uint32_t flags;
    int64_t reserved[6];
} karst_options;

/* `name` is a saved world (.karst), a recipe (.toml) or a preset, such as "overworld". The last two
 * make a throw-away world in memory. `*world` is yours to close, and NULL after a failure. */
KARST_API karst_status karst_open(const char* name, const karst_options* options,
                                  karst_world** world, karst_error* error);
/* The same for a recipe's text. The paths in it start at the current folder. */
KARST_API karst_status karst_open_text(const char* recipe, const karst_options* options,
                                       karst_world** world, karst_error* error);

/* A file that a recipe names: a texture, a model, a heightmap or a recipe that it extends. */
typedef struct karst_file {
    const char* path; /* As the recipe gives it. */
    const void* bytes;
    size_t size;
} karst_file;

/* The same for a recipe whose files, up to 4096, are all in memory. It never reads the disk. */
KARST_API karst_status karst_open_memory(const char* recipe, const karst_file* files, size_t count,
                                         const karst_options* options, karst_world** world,
                                         karst_error* error);

/* Gives a file's bytes and their number, or NULL if there is no such file. They must last until it
 * is called again, or the world is open. It is called on your thread, within your call. */
typedef const void* (*karst_reader)(void* user, const char* path, size_t* size);

/* The same for the recipe at `path` in a file system of your own, such as a game's archive. `read`
 * is asked for that, and then for each file that it names, with the recipe's folder in front. */
KARST_API karst_status karst_open_with_reader(const char* path, karst_reader read, void* user,
                                              const karst_options* options, karst_world** world,
                                              karst_error* error);
/* Makes a saved world at `path`, from a recipe's file or a preset. It never overwrites one. */
KARST_API karst_status karst_create(const char* path, const char* recipe,
                                    const karst_options* options, karst_error* error);
/* Returns once every earlier edit is durable. Without it, edits are saved within a second.
 * A throw-away world has no file, so there it only warns; the command `save NEW.karst` keeps one.
 */
KARST_API karst_status karst_save(karst_world* world, karst_error* error);
/* Saves a saved world, and frees any, even if that fails. If its file cannot take the edits, they
 * go to a new one, which the error names. NULL is ignored. */
KARST_API karst_status karst_close(karst_world* world, karst_error* error);

/* Takes the oldest warning that waits, or gives NULL: of a field that the recipe never uses, for
 * instance, or of edits that can no longer be undone. It lasts until the next call of this. */
KARST_API const char* karst_warning(karst_world* world);

/* It is told of the world's reads, edits, questions, exports and maps. With NULL, there is none. */
KARST_API karst_status karst_set_progress(karst_world* world, karst_progress progress, void* user,
                                          karst_error* error);

/* Runs a line of the console's language. `*answer` (optional) is a line of JSON, or empty for a
 * comment, and lasts until the world's next command. */
KARST_API karst_status karst_command(karst_world* world, const char* line, const char** answer,
                                     karst_error* error);

/* ---- Materials ---- */

/* Materials are numbered from 0 while a world is open. A paste may add more. */
enum { KARST_AIR = 0 };

/* How a material is drawn, and so the parts of a mesh. */
enum {
    KARST_SOLID = 0,  /* Opaque cubes. */
    KARST_CUTOUT = 1, /* Cubes with holes in their textures. */
    KARST_GLASS = 2,
    KARST_LIQUID = 3,
    KARST_PLANT = 4,  /* Crossed quads with holes, and with a triangle for each side. */
    KARST_SMOOTH = 5, /* Opaque rock. */
    KARST_PARTS = 8,  /* Room for these, and for two more. */
    KARST_UNSEEN = -1 /* Air's. */
};

enum { KARST_TOP = 0, KARST_SIDE = 1, KARST_BOTTOM = 2 };

typedef struct karst_material {
    const char* name; /* It lasts as long as the world. */
    int32_t part;
    uint8_t colors[3][3]; /* sRGB of the top, a side and the bottom. */
    uint8_t emit[3];      /* Levels of red, green and blue, 0 to 31. */
} karst_material;

/* 0 for NULL. */
KARST_API uint32_t karst_material_count(const karst_world* world);
KARST_API karst_status karst_find_material(const karst_world* world, const char* name,
                                           uint32_t* material, karst_error* error);
/* The same, but a world that lacks one of the catalog's building materials is first given it. */
KARST_API karst_status karst_use_material(karst_world* world, const char* name, uint32_t* material,
                                          karst_error* error);
KARST_API karst_status karst_describe_material(const karst_world* world, uint32_t material,
                                               karst_material* description, karst_error* error);

/* How a material takes light. The first, second and fourth are the recipe's keys of those names. */
typedef struct karst_finish {
    float gloss, glow;
    float emission; /* How much of its own colour it shows in the dark, from 0 to 1. */
    float relief;
    int32_t texture_sizes[3]; /* For each facing, the size at which its picture loses nothing. */
    int32_t unused;
    int64_t reserved[4];
} karst_finish;

KARST_API karst_status karst_material_finish(const karst_world* world, uint32_t material,
                                             karst_finish* finish, karst_error* error);
/* Fills `pixels` with size x size x 4 bytes of sRGB and straight alpha, in rows from the top.
 * `size` is 1 to 2048. The picture tiles; it covers 1 m of a block, or 4 m of smooth rock. */
KARST_API karst_status karst_material_texture(const karst_world* world, uint32_t material,
                                              int32_t facing, int32_t size, uint8_t* pixels,
                                              karst_error* error);

/* ---- Viewers and meshes ---- */

enum { KARST_CHUNK = 32 }; /* Voxels along a chunk. */

typedef struct karst_vertex {
    float position[3]; /* From the chunk's lowest corner; 0 to 33. */
    float uv[2];       /* Right and down in the texture, which repeats. 0 on smooth rock. */
    int8_t normal[3];  /* Over 127. */
    uint8_t facing;    /* KARST_TOP, KARST_SIDE or KARST_BOTTOM. */
    uint32_t material;
} karst_vertex;

typedef struct karst_color {
    uint8_t rgb[3];   /* sRGB: the stain's if there is one, or else the material's. */
    uint8_t stained;  /* 255 or 0. */
    uint8_t light[4]; /* 8 times the levels of red, green, blue and sky. */
    uint8_t tint[3];  /* Over 128, it multiplies linear colour: the biome, and bounced light. */
    uint8_t open;     /* From 0 in a corner to 255 in the open. */
} karst_color;

/* How smooth rock fades from one material to the next. The three vertices of a triangle have the
 * same materials, so interpolate their weights. */
typedef struct karst_blend {
    uint16_t materials[3];
    uint8_t weights[3]; /* Over 255. */
    uint8_t unused[3];
} karst_blend;

/* GLSL 3.30 source, to put in a shader of your own. It defines the functions that turn levels into
 * linear light as the game does: lamplight, skylight and lamp_share. It is never freed. */
KARST_API const char* karst_light_glsl(void);

enum {
    KARST_CAME = 0,      /* The chunk had no mesh. */
    KARST_CHANGED = 1,   /* Replace all of it. */
    KARST_RECOLORED = 2, /* Replace `colors`; there are no vertices or indices. */
    KARST_WENT = 3       /* Free it; there are no arrays. */
};

typedef struct karst_change {
    int32_t kind;
    int32_t chunk[3]; /* Times KARST_CHUNK, its lowest corner. */
    const karst_vertex* vertices;
    const karst_color* colors; /* One for each vertex. */
    const uint32_t* indices;   /* Triangles, anticlockwise from outside. */
    uint32_t vertex_count, index_count;
    uint32_t part_ends[KARST_PARTS]; /* Where each part's indices end, and the next one's begin. */
    /* One for each vertex, if there are any of smooth rock; else NULL. */
    const karst_blend* blends;
    uint64_t reserved[3];
} karst_change;

/* Meshes stream in within `distance` metres of each viewer, from 1 to 512, nearest first. There may
 * be 64 viewers. Where two see the same chunk, it comes once. One whose meshes and light pass 1 GiB
 * sees less far. */
KARST_API karst_status karst_add_viewer(karst_world* world, const double eye[3], double distance,
                                        uint32_t* viewer, karst_error* error);

/* How far a viewer wants each kind of thing, in metres; 0 is not at all. Viewers that overlap cost
 * as much as one. */
typedef struct karst_view {
    double meshes; /* 1 to 512, as are the last two. */
    /* Coarser meshes beyond those, up to 8192. `meshes` must then be 64 or more. A world with no
     * sky has no horizon. */
    double horizon;
    double colliders; /* No light is worked out for these. */
    double instances;
    int64_t reserved[4];
} karst_view;

/* The same with those distances. karst_poll_all hands out what it sees. */
KARST_API karst_status karst_add_view(karst_world* world, const double eye[3],
                                      const karst_view* view, uint32_t* viewer, karst_error* error);
/* Changes any viewer's distances. What stays in range is kept, unless the world's horizon comes or
 * goes. */
KARST_API karst_status karst_set_view(karst_world* world, uint32_t viewer, const karst_view* view,
                                      karst_error* error);
/* What lies along `forward` (optional) comes sooner. */
KARST_API karst_status karst_move_viewer(karst_world* world, uint32_t viewer, const double eye[3],
                                         const double forward[3], karst_error* error);
KARST_API karst_status karst_remove_viewer(karst_world* world, uint32_t viewer, karst_error* error);

/* Call it once a frame. It never waits, and hands out a few megabytes for each viewer. All the
 * chunks that one edit touches come together. The changes and their arrays last until the world's
 * next poll. */
KARST_API karst_status karst_poll(karst_world* world, const karst_change** changes, size_t* count,
                                  karst_error* error);

/* The solid triangles of a chunk, with the faces of cubes merged. */
typedef struct karst_collider {
    int32_t kind; /* KARST_CAME, KARST_CHANGED or KARST_WENT, as for the next two. */
    int32_t chunk[3];
    const float* positions;    /* Three for each vertex, from the chunk's lowest corner. */
    const uint32_t* indices;   /* Triangles, anticlockwise from outside. */
    const uint16_t* materials; /* One for each triangle. */
    uint32_t vertex_count, index_count;
    uint64_t reserved[2];
} karst_collider;

enum {
    KARST_HANGS = 1, /* From a ceiling. */
    /* Karst's meshes show it already; `voxels = false` in the recipe stops that. */
    KARST_HAS_VOXELS = 2
};

/* One shape of one of the recipe's scatters. Its names last as long as the world. */
typedef struct karst_instance {
    double position[3];  /* In the world, where its axis meets the ground. */
    const char* scatter; /* Each is empty if there is no such name. */
    const char* prefab;
    float yaw;            /* Degrees, clockwise from above. */
    float length, radius; /* Metres. */
    uint32_t random;      /* The same every time, to choose a model or a size by. */
    uint32_t flags;
    uint32_t unused;
} karst_instance;

/* All that grow in one chunk. One goes when its ground is dug away. */
typedef struct karst_planting {
    int32_t kind;
    int32_t chunk[3];
    const karst_instance* instances;
    uint32_t count;
    uint32_t unused;
    uint64_t reserved[2];
} karst_planting;

typedef struct karst_lod_vertex {
    float position[3]; /* Metres from the node's lowest corner. */
    float morph;       /* Added to y, it puts the vertex on the next coarser level's surface. */
    float sea_depth;   /* Metres of the flood over it, up to 27; less than 0 on dry land. */
    int8_t normal[3];  /* Over 127. */
    uint8_t daylight;  /* 255 in the open. */
    uint8_t top[4];    /* sRGB of level ground. The last is 255 if that glows, and else 0. */
    uint8_t side[4];   /* sRGB of steep ground. The last is 255 for smooth rock, and else 0. */
    uint8_t canopy[4]; /* sRGB of its trees, and over 255 how much of the ground they hide. */
} karst_lod_vertex;

enum { KARST_BUILT = 0, KARST_GLOWING = 1, KARST_GROWN = 2 };

/* A part of a far tree, or of what has been built. */
typedef struct karst_lod_box {
    float min[3], max[3]; /* Metres from the node's lowest corner. */
    uint8_t rgb[3];
    uint8_t kind;
} karst_lod_box;

/* A node of the horizon: a cube of 2^level chunks a side. While any viewer has a horizon, the nodes
 * and the chunks that you hold show each place just once, with no gaps. */
typedef struct karst_lod_change {
    int32_t kind;
    int32_t chunk[3]; /* Its lowest. With the level, this names it. */
    int32_t level;    /* From 1. */
    uint32_t vertex_count, index_count, box_count;
    const karst_lod_vertex* vertices;
    const uint32_t* indices;
    const karst_lod_box* boxes;
    /* Each is two distances from the eye, as multiples of the viewer's `meshes`. Between the first
     * two, apply more and more of each vertex's `morph`. Between the others, shrink the boxes that
     * are KARST_GROWN away, and fade the canopy in. */
    float morph_range[2], canopy_range[2];
    uint64_t reserved[2];
} karst_lod_change;

typedef struct karst_changes {
    const karst_change* meshes;
    const karst_lod_change* horizon;
    const karst_collider* colliders;
    const karst_planting* plantings;
    size_t mesh_count, horizon_count, collider_count, planting_count;
    uint64_t reserved[4];
} karst_changes;

/* As karst_poll, for all that a karst_view can ask for. Once a viewer has asked for more than
 * meshes, karst_poll is refused. */
KARST_API karst_status karst_poll_all(karst_world* world, karst_changes* changes,
                                      karst_error* error);

enum { KARST_MESHES = 0, KARST_COLLIDERS = 1, KARST_INSTANCES = 2 };

/* `*ready` is 1 if polling has handed out all of that kind in the box, with every edit so far. It
 * is 0 for a box that is out of every viewer's range. It never waits. */
KARST_API karst_status karst_is_ready(karst_world* world, const int32_t box[6], int32_t kind,
                                      int32_t* ready, karst_error* error);
/* Waits for the workers for up to `seconds`, from 0 to 60. `*loaded` (optional) is 1 if polling has
 * handed out all there is for the viewers and the edits as they are now, and else 0. */
KARST_API karst_status karst_wait(karst_world* world, double seconds, int32_t* loaded,
                                  karst_error* error);

/* Gives the calling thread the low priority of a world's workers, for good. A thread of your own
 * that polls then takes no time from your frames. */
KARST_API void karst_lower_thread_priority(void);

/* The light and air at some hour. Colours are linear. */
typedef struct karst_sky {
    float towards_sun[3];
    float towards_light[3]; /* The sun, or at night the moon. */
    float direct[3];        /* Its light, on a surface that faces it. */
    float ambient[3];       /* That of the open sky. */
    float zenith[3];
    float horizon[3];    /* Fog has this colour too. */
    float extinction[3]; /* Over d metres, exp(-d x this) of a colour gets through the fog. */
    float sea[3];        /* The flood's colour. */
    float clouds;        /* Roughly the part of the sky that they cover. */
    int32_t has_sky;     /* If not, there is no sun, and the hour changes nothing. */
    int64_t reserved[4];
} karst_sky;

/* `hour` runs from 0 to 24; the sun rises at 6. The command `time` gives the world's own. */
KARST_API karst_status karst_sky_at(const karst_world* world, double hour, karst_sky* sky,
                                    karst_error* error);

/* ---- Voxels ---- */
/* These need no viewer: they generate what they lack. A box is two opposite corners, both included.
 */

/* Fills `materials`, which has room for `capacity`, with those of a box of up to 2^30 voxels, in up
 * to 2^22 chunks. */
KARST_API karst_status karst_read(karst_world* world, const int32_t box[6], uint16_t* materials,
                                  size_t capacity, karst_error* error);
/* These three are the same, and `capacity` counts voxels. A density is the metres by which a
 * voxel's centre is inside smooth rock, up to about 2 either way. */
KARST_API karst_status karst_read_densities(karst_world* world, const int32_t box[6],
                                            float* densities, size_t capacity, karst_error* error);
/* Four bytes for each: sRGB and then 255, or zeros if it is clean. */
KARST_API karst_status karst_read_stains(karst_world* world, const int32_t box[6], uint8_t* stains,
                                         size_t capacity, karst_error* error);
/* Four bytes for each, as karst_light gives. */
KARST_API karst_status karst_read_light(karst_world* world, const int32_t box[6], uint8_t* levels,
                                        size_t capacity, karst_error* error);
/* Red, green, blue and sky, each 0 to 31. */
KARST_API karst_status karst_light(karst_world* world, const int32_t voxel[3], uint8_t levels[4],
                                   karst_error* error);

/* Each is one step to undo, as the console's command of that name, and may touch 16384 chunks.
 * `*changed` (optional) counts the voxels whose material or stain has changed, so smooth rock may
 * move a little while it is 0. */
KARST_API karst_status karst_fill(karst_world* world, const int32_t box[6], uint32_t material,
                                  int64_t* changed, karst_error* error);
KARST_API karst_status karst_sphere(karst_world* world, const double centre[3], double radius,
                                    uint32_t material, int64_t* changed, karst_error* error);
/* With NULL for `rgb`, it washes stains off. */
KARST_API karst_status karst_stain(karst_world* world, const double centre[3], double radius,
                                   const uint8_t rgb[3], int64_t* changed, karst_error* error);
/* A .vox, .schem, .schematic, .litematic or .mts file. The console's `paste` also lists the blocks
 * that it did not know. */
KARST_API karst_status karst_paste(karst_world* world, const char* path, const int32_t corner[3],
                                   int64_t* changed, karst_error* error);

enum { KARST_KEEP = 0xffff }; /* In place of a material, it leaves a voxel alone. */

/* Gives each of the box's `count` voxels its material. `densities` (optional) then places the
 * surface of smooth rock exactly, and makes air of any smooth material where it is 0 or less. It
 * must not be above 0 in air, a liquid or a plant. Writing what was read changes nothing. */
KARST_API karst_status karst_write(karst_world* world, const int32_t box[6],
                                   const uint16_t* materials, const float* densities, size_t count,
                                   int64_t* changed, karst_error* error);

enum {
    KARST_TOOL_BLOCKS = 0, /* Every voxel becomes the material. */
    KARST_TOOL_DIG,        /* It leaves air, or under a sea its water. */
    KARST_TOOL_ADD,        /* Only what is not solid becomes the material. */
    KARST_TOOL_SMOOTH,     /* Evens smooth rock out. */
    KARST_TOOL_FLATTEN,    /* Moves smooth rock towards the plane. */
    KARST_TOOL_PAINT,      /* Changes the material, and moves no surface. */
    KARST_TOOL_STAIN,
    KARST_TOOL_BLAST /* Digs a ragged crater, and leaves soot. */
};
enum {
    KARST_BOXY = 1, /* A cube in place of a ball. A blast is always round. */
    KARST_WASH = 2  /* KARST_TOOL_STAIN takes stains off. */
};

/* One dab of one of the game's tools. */
typedef struct karst_brush {
    int32_t tool;
    uint32_t flags;
    double centre[3];
    double radius; /* Up to 400. */
    uint32_t material;
    uint8_t rgb[3];
    uint8_t unused;
    double plane_point[3], plane_normal[3]; /* For flattening. The normal points out of the rock. */
    int64_t reserved[4];
} karst_brush;

KARST_API karst_status karst_use_brush(karst_world* world, const karst_brush* brush,
                                       int64_t* changed, karst_error* error);
/* The edits between these two make one step to undo. A stroke within another is part of that. */
KARST_API karst_status karst_begin_stroke(karst_world* world, karst_error* error);
KARST_API karst_status karst_end_stroke(karst_world* world, karst_error* error);
KARST_API karst_status karst_undo(karst_world* world, int64_t* changed, karst_error* error);
KARST_API karst_status karst_redo(karst_world* world, int64_t* changed, karst_error* error);
/* Lets liquids flow for up to 3600 seconds. They move at no other time. */
KARST_API karst_status karst_tick(karst_world* world, double seconds, karst_error* error);

/* ---- Edits as bytes ---- */
/* Copies of a world with the same recipe, files and seed stay alike if they apply the same bytes in
 * the same order. What these calls return lasts until the next of them. */

/* With KARST_RECORD_EDITS, gives what this copy's own edits, undoing and liquids have changed since
 * the last call, in up to 4096 chunks. Call it until `*size` is 0. */
KARST_API karst_status karst_take_edits(karst_world* world, const void** bytes, size_t* size,
                                        karst_error* error);
/* Whole or not at all. It is no step to undo, and is not recorded. Bytes that are damaged, or are
 * from another world, are KARST_BAD_INPUT. */
KARST_API karst_status karst_apply_edits(karst_world* world, const void* bytes, size_t size,
                                         int64_t* changed, karst_error* error);
/* Every edit that the world has, in up to 2^20 chunks, for a copy that joins late. */
KARST_API karst_status karst_snapshot(karst_world* world, const void** bytes, size_t* size,
                                      karst_error* error);
/* Those take the place of all this copy's own edits, and it forgets what it could undo. */
KARST_API karst_status karst_load_snapshot(karst_world* world, const void* bytes, size_t size,
                                           int64_t* changed, karst_error* error);

/* ---- Questions for the recipe ---- */
/* These load no chunk, and know nothing of edits. Places are in metres, so the centre of voxel 0 is
 * at 0.5. Each takes up to 2^30 of them. */

/* The highest ground under an open sky, before scatters and rooms. */
typedef struct karst_column {
    double height;     /* NaN if there is none. Cubes end at ceil(height - 0.5). */
    double water;      /* The surface of the flood that covers it, or NaN. */
    uint32_t material; /* KARST_AIR if there is no ground. */
    int32_t biome;     /* The one with the greatest share, or -1. */
} karst_column;

/* `places` has x and z for each. */
KARST_API karst_status karst_columns(karst_world* world, const double* places, size_t count,
                                     karst_column* columns, karst_error* error);
/* At origin + index x step, each as x and z, with x fastest. */
KARST_API karst_status karst_column_grid(karst_world* world, const double origin[2],
                                         const double step[2], const int32_t size[2],
                                         karst_column* columns, karst_error* error);
/* Each is NULL past the last, and lasts as long as the world. Every biome's share is a field. */
KARST_API const char* karst_biome_name(const karst_world* world, uint32_t biome);
KARST_API const char* karst_field_name(const karst_world* world, uint32_t field);
/* `points` has three numbers for each value. */
KARST_API karst_status karst_field_points(karst_world* world, const char* name,
                                          const double* points, size_t count, double* values,
                                          karst_error* error);
KARST_API karst_status karst_field_grid(karst_world* world, const char* name,
                                        const double origin[3], const double step[3],
                                        const int32_t size[3], double* values, karst_error* error);

/* ---- Rays and bodies ---- */

typedef struct karst_hit {
    double normal[3]; /* 0 if the ray began inside something. */
    double distance;
    int32_t voxel[3];
    uint32_t material; /* KARST_AIR if it met nothing; the rest is then 0. */
} karst_hit;

/* It passes through liquid, for `reach` metres, up to 100000. `direction` has any length but 0. */
KARST_API karst_status karst_ray(karst_world* world, const double origin[3],
                                 const double direction[3], double reach, karst_hit* hit,
                                 karst_error* error);

/* The first solid that a box meets as it moves by `motion`, for up to 1024 m. `size` has its sides,
 * each 0.001 to 64. What it only touches does not count, so it may slide along a floor. */
KARST_API karst_status karst_sweep(karst_world* world, const double centre[3], const double size[3],
                                   const double motion[3], karst_hit* hit, karst_error* error);

/* A body that walks, swims and flies as a player does. It is plain data, so have as many as you
 * like. */
typedef struct karst_body {
    double feet[3];
    double rising;  /* Metres a second. */
    double unspent; /* Seconds that have yet to make a step. Start with 0. */
    int32_t flying;
    int32_t grounded, swimming; /* Results. */
    int32_t wants_jump;         /* Carries a jump over to the next step. Start with 0. */
    /* 0.05 to 32 m; 0 is the player's 0.6 and 1.8. It steps up a third of its height. Against
     * smooth rock its edges are rounded. */
    double width, height;
    int64_t reserved[2];
} karst_body;

enum { KARST_SPRINT = 1, KARST_JUMP = 2 /* or rise */, KARST_DESCEND = 4 };

/* Where the world's player starts. `look` (optional) is the yaw and pitch in degrees: yaw 0 looks
 * along -Z, and 90 along +X. */
KARST_API karst_status karst_spawn(karst_world* world, karst_body* body, double look[2],
                                   karst_error* error);
/* Runs the game's physics for up to 60 seconds, in steps of 1/120. `along` is x and z; a length of
 * 1 or more is full speed. */
KARST_API karst_status karst_move_body(karst_world* world, karst_body* body, const double along[2],
                                       uint32_t flags, double seconds, karst_error* error);

/* ---- Files and maps ---- */
/* Each does as the program's command of that name, and its errors call options by that command's
 * flags. For each struct, all zeros or NULL is the default. */

enum {
    KARST_BAKE_LIGHT = 1,    /* Into a .glb file's vertex colours. */
    KARST_LOCAL = 2,         /* The box's lowest corner becomes the origin. */
    KARST_SURFACE = 4,       /* Only what can be seen from outside. */
    KARST_COMPRESS = 8,      /* A .glb file, with meshopt. */
    KARST_PRINT = 16,        /* One solid body on a base. */
    KARST_CAST = 32,         /* The same of the caves' air. */
    KARST_PRINT_LIQUIDS = 64 /* In a print, as if they were solid. */
};

typedef struct karst_export_options {
    uint32_t flags;
    int32_t tile;      /* Above 0, it writes a file for each cube of so many voxels a side. */
    double simplify;   /* Metres by which smooth rock may move, up to 16. */
    int64_t triangles; /* Above 0, a budget of 12 to 2 million. */
    double fit;        /* Above 0, millimetres for the longest side. */
    double nozzle;     /* Millimetres, of a print; 0 stands for 0.4. */
    int64_t reserved[1];
} karst_export_options;

/* To .glb, .obj, .stl, .3mf, .vox or .schem. `*count` (optional) is of triangles, or of a .vox
 * file's voxels. If it is cancelled, the tiles that it has finished stay. */
KARST_API karst_status karst_export(karst_world* world, const char* path, const int32_t box[6],
                                    const karst_export_options* options, int64_t* count,
                                    karst_error* error);

/* A 0 or a NULL leaves an option out. One that does not suit the file is refused. */
typedef struct karst_import_options {
    int64_t seed;   /* With KARST_USE_SEED. */
    uint32_t flags; /* That, and for a heightmap KARST_SMOOTH_GROUND and KARST_BIG_ENDIAN. */
    int32_t threads;
    const char *recipe, *blocks; /* For a model, as is the next. */
    int32_t at[3];
    int32_t unused;
    int32_t size[2];      /* For a heightmap, as are the next four. */
    const char* encoding; /* "brightness", "terrain-rgb" or "terrarium". */
    double spacing, height, exaggerate;
    double clearance[2]; /* For a survey. */
    int64_t reserved[4];
} karst_import_options;

/* Makes a saved world, or of a heightmap or a survey a recipe too, and never overwrites one.
 * `notes` (optional) gets as much as fits in `capacity` of what the user should know, a line each.
 */
KARST_API karst_status karst_import(const char* path, const char* output,
                                    const karst_import_options* options, karst_progress progress,
                                    void* user, char* notes, size_t capacity, karst_error* error);

/* Up to 8192 a side. It lasts until the world's next map or slice. */
typedef struct karst_image {
    const uint8_t* pixels; /* sRGB and alpha, in rows from the top. */
    int32_t width, height;
} karst_image;

/* The box from above, with north up and a pixel for each `scale` metres, 1 to 4096. */
KARST_API karst_status karst_map(karst_world* world, const int32_t box[6], int32_t scale,
                                 karst_image* image, karst_error* error);
/* A cut through the box's middle, across x, y or z for an `axis` of 0, 1 or 2. */
KARST_API karst_status karst_slice(karst_world* world, const int32_t box[6], int32_t axis,
                                   karst_image* image, karst_error* error);

/* ---- Noise alone ---- */
/* The same bits on every CPU, and as a recipe of that seed gives. Any thread may call these. */

enum { KARST_PERLIN = 0, KARST_SIMPLEX = 1, KARST_CELLULAR = 2 };

/* Features are about 1 across, and values run from -1 to 1; plain cellular ones, from 0. */
typedef struct karst_noise {
    int64_t seed;
    int32_t kind;
    int32_t dimensions; /* 3, or 2, which ignores y. */
    int32_t octaves;    /* 1 to 16. */
    int32_t ridged;
    double lacunarity; /* 1 to 8; usually 2. With one octave, it and the next are ignored. */
    double gain;       /* 0 to 4; usually 0.5. */
} karst_noise;

/* Fills `values` with the samples at origin + index x step. It is fastest where the sizes along x
 * and z are multiples of 32. */
KARST_API karst_status karst_noise_grid(const karst_noise* noise, const double origin[3],
                                        const double step[3], const int32_t size[3], float* values,
                                        karst_error* error);
/* The same for every combination of these coordinates, of which each axis has its `size`. */
KARST_API karst_status karst_noise_axes(const karst_noise* noise, const double* x, const double* y,
                                        const double* z, const int32_t size[3], float* values,
                                        karst_error* error);
/* `points` has three numbers for each value. */
KARST_API karst_status karst_noise_points(const karst_noise* noise, const double* points,
                                          size_t count, float* values, karst_error* error);

/* ---- Meshers alone ---- */
/* Each takes up to 2^30 samples. With a `margin` of 1, the outer layer is the neighbours': it is
 * not meshed, positions start within it, and the meshes of neighbours meet. With 0 there is none.
 * So a piece N long takes N + 2 voxels, or N + 3 densities, as those lie at its corners. The
 * results last until the mesher's next call. */

typedef struct karst_mesher karst_mesher;

KARST_API karst_status karst_create_mesher(karst_mesher** mesher, karst_error* error);
/* NULL is ignored. */
KARST_API void karst_destroy_mesher(karst_mesher* mesher);

/* With NULL, there is none. */
KARST_API karst_status karst_set_mesher_progress(karst_mesher* mesher, karst_progress progress,
                                                 void* user, karst_error* error);

/* A rectangle of visible faces. */
typedef struct karst_quad {
    int32_t voxel[3]; /* The lowest of those whose faces it covers. */
    uint8_t size[3];  /* How many those are along each axis; 1 along its own. */
    uint8_t value;
    int8_t normal[3];
    uint8_t unused;
} karst_quad;

/* A voxel of 0 is air, as is all outside the array; any other value is an opaque kind of block. */
KARST_API karst_status karst_mesh_blocks(karst_mesher* mesher, const uint8_t* voxels,
                                         const int32_t size[3], int32_t margin,
                                         const karst_quad** quads, size_t* count,
                                         karst_error* error);

enum { KARST_NEG_Z = 0, KARST_POS_Z, KARST_NEG_Y, KARST_POS_Y, KARST_NEG_X, KARST_POS_X };

/* The same in 8 bytes, for a vertex shader to unpack. */
typedef struct karst_packed_quad {
    uint8_t voxel[3];
    uint8_t width;  /* Along x; or along z, if it faces along x. */
    uint8_t height; /* Along y; or along z, if it faces along y. */
    uint8_t face;   /* KARST_NEG_Z to KARST_POS_X. */
    uint8_t value;
    uint8_t unused;
} karst_packed_quad;

/* As karst_mesh_blocks, for up to 256 voxels a side within the margin. Both are fastest for 64 a
 * side with a margin of 1, which they read in place. Up to that size, the quads are sorted by face.
 */
KARST_API karst_status karst_mesh_packed(karst_mesher* mesher, const uint8_t* voxels,
                                         const int32_t size[3], int32_t margin,
                                         const karst_packed_quad** quads, size_t* count,
                                         karst_error* error);

typedef struct karst_surface {
    const float* positions;  /* Three for each vertex, in samples. */
    const float* normals;    /* Likewise; of length 1, and outwards. */
    const uint32_t* indices; /* Triangles, anticlockwise from outside. */
    size_t vertex_count, index_count;
} karst_surface;

/* Marching cubes. A density is finite, of any scale, and above 0 inside. */
KARST_API karst_status karst_mesh_smooth(karst_mesher* mesher, const float* densities,
                                         const int32_t size[3], int32_t margin,
                                         karst_surface* surface, karst_error* error);

enum {
    KARST_UINT8 = 0,
    KARST_INT8,
    KARST_UINT16,
    KARST_INT16,
    KARST_UINT32,
    KARST_INT32,
    KARST_UINT64,
    KARST_INT64,
    KARST_FLOAT32,
    KARST_FLOAT64
};

/* An array of any type, in any order. It is read where it lies. */
typedef struct karst_array {
    const void* data; /* The sample at (0, 0, 0). */
    int32_t type;
    int32_t size[3];
    int64_t strides[3]; /* Bytes to the next sample along each axis, of either sign. */
} karst_array;

enum { KARST_INSIDE_BELOW = 1 /* As in a signed distance field. */ };

/* All zeros, or NULL, is the default. */
typedef struct karst_mesh_options {
    double level;      /* Of the surface, within 1e30 of 0. */
    double spacing[3]; /* Between samples, 1e-20 to 1e20. All zeros means 1. */
    int32_t margin;
    uint32_t flags;
    int64_t reserved[4];
} karst_mesh_options;

/* As karst_mesh_smooth, for such an array. Samples above the level are inside. */
KARST_API karst_status karst_mesh_isosurface(karst_mesher* mesher, const karst_array* array,
                                             const karst_mesh_options* options,
                                             karst_surface* surface, karst_error* error);
/* As karst_mesh_blocks, for such an array of whole numbers, with two triangles and four vertices
 * for each quad. `*labels` (optional) has each triangle's number, in the array's type. The level
 * and the flags play no part. */
KARST_API karst_status karst_mesh_cubes(karst_mesher* mesher, const karst_array* array,
                                        const karst_mesh_options* options, karst_surface* surface,
                                        const void** labels, karst_error* error);

#ifdef __cplusplus
}
#endif

#endif
