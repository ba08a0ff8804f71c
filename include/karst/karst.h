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
 * Threads. There is no global state. One thread at a time may use a world or a mesher, and any
 * number of those may be used at once. A world has threads of its own, which never call you.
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
    KARST_BUG = 4 /* Karst is at fault. Close the world. */
};

typedef struct karst_error {
    char message[1024]; /* "file:line: cause\n  fix: remedy" */
} karst_error;

/* Such as "0.1.0". It is never freed. */
KARST_API const char* karst_version(void);

/* ---- Worlds ---- */

typedef struct karst_world karst_world;

enum {
    KARST_USE_SEED = 1,  /* `seed` replaces the recipe's. */
    KARST_READ_ONLY = 2, /* Edits are refused, and another program may be playing the file. */
    /* Blocks' faces are merged into rectangles. That takes far fewer triangles, but leaves light
     * and stains only at their corners: it suits a renderer with lights of its own, or a collider.
     */
    KARST_MERGE_FACES = 4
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
KARST_API karst_status karst_describe_material(const karst_world* world, uint32_t material,
                                               karst_material* description, karst_error* error);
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
    uint64_t reserved[4];
} karst_change;

/* Meshes stream in within `distance` metres of each viewer, from 1 to 512, nearest first. There may
 * be 64 viewers. Where two see the same chunk, it comes once. One whose meshes and light pass 1 GiB
 * sees less far. */
KARST_API karst_status karst_add_viewer(karst_world* world, const double eye[3], double distance,
                                        uint32_t* viewer, karst_error* error);
/* What lies along `forward` (optional) comes sooner. */
KARST_API karst_status karst_move_viewer(karst_world* world, uint32_t viewer, const double eye[3],
                                         const double forward[3], karst_error* error);
KARST_API karst_status karst_remove_viewer(karst_world* world, uint32_t viewer, karst_error* error);

/* Call it once a frame. It never waits, and hands out a few megabytes for each viewer. All the
 * chunks that one edit touches come together. The changes and their arrays last until the world's
 * next poll. */
KARST_API karst_status karst_poll(karst_world* world, const karst_change** changes, size_t* count,
                                  karst_error* error);
/* Waits for the workers for up to `seconds`, from 0 to 60. `*loaded` (optional) is 1 if polling has
 * handed out all there is for the viewers and the edits as they are now, and else 0. */
KARST_API karst_status karst_wait(karst_world* world, double seconds, int32_t* loaded,
                                  karst_error* error);

/* ---- Voxels ---- */
/* These need no viewer: they generate what they lack. A box is two opposite corners, both included.
 */

/* Fills `materials`, which has room for `capacity`, with those of a box of up to 2^30 voxels, in up
 * to 2^22 chunks. */
KARST_API karst_status karst_read(karst_world* world, const int32_t box[6], uint16_t* materials,
                                  size_t capacity, karst_error* error);
/* Red, green, blue and sky, each 0 to 31. */
KARST_API karst_status karst_light(karst_world* world, const int32_t voxel[3], uint8_t levels[4],
                                   karst_error* error);

/* Each is one step to undo, as the console's command of that name, and may touch 16384 chunks.
 * `changed` is optional. */
KARST_API karst_status karst_fill(karst_world* world, const int32_t box[6], uint32_t material,
                                  int64_t* changed, karst_error* error);
KARST_API karst_status karst_sphere(karst_world* world, const double centre[3], double radius,
                                    uint32_t material, int64_t* changed, karst_error* error);
/* With NULL for `rgb`, it washes stains off. */
KARST_API karst_status karst_stain(karst_world* world, const double centre[3], double radius,
                                   const uint8_t rgb[3], int64_t* changed, karst_error* error);
/* A .vox, .schem or .mts file. The console's `paste` also lists the blocks that it did not know. */
KARST_API karst_status karst_paste(karst_world* world, const char* path, const int32_t corner[3],
                                   int64_t* changed, karst_error* error);
KARST_API karst_status karst_undo(karst_world* world, int64_t* changed, karst_error* error);
KARST_API karst_status karst_redo(karst_world* world, int64_t* changed, karst_error* error);
/* Lets liquids flow for up to 3600 seconds. They move at no other time. */
KARST_API karst_status karst_tick(karst_world* world, double seconds, karst_error* error);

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

/* A player's body: 0.6 m wide and 1.8 m tall. It is plain data, so have as many as you like. */
typedef struct karst_body {
    double feet[3];
    double rising;  /* Metres a second. */
    double unspent; /* Seconds that have yet to make a step. Start with 0. */
    int32_t flying;
    int32_t grounded, swimming; /* Results. */
    int32_t wants_jump;         /* Carries a jump over to the next step. Start with 0. */
    int64_t reserved[4];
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

#ifdef __cplusplus
}
#endif

#endif
