/* Streams in the meshes round the player, digs a pit, and lets the player fall into it.
 *
 *   cc dig.c $(pkg-config --cflags --libs karst) -o dig && ./dig hills */
#include <karst/karst.h>
#include <stdio.h>
#include <stdlib.h>

static karst_error error;

static void check(karst_status status) {
    if (status == KARST_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(status);
}

/* A game would poll once a frame, and upload what it is given. */
static void load(karst_world* world, const char* when) {
    size_t kinds[4] = {0}, triangles = 0;
    for (int32_t loaded = 0; !loaded; check(karst_wait(world, 0.01, &loaded, &error))) {
        const karst_change* changes = NULL;
        size_t count = 0;
        check(karst_poll(world, &changes, &count, &error));
        for (size_t i = 0; i < count; ++i) {
            ++kinds[changes[i].kind];
            triangles += changes[i].index_count / 3;
        }
    }
    printf("%s: %zu meshes came, %zu changed and %zu were recoloured, with %zu triangles\n", when,
           kinds[KARST_CAME], kinds[KARST_CHANGED], kinds[KARST_RECOLORED], triangles);
}

int main(int count, char** words) {
    karst_world* world = NULL;
    check(karst_open(count > 1 ? words[1] : "flat", NULL, &world, &error));

    karst_body body;
    uint32_t viewer = 0;
    check(karst_spawn(world, &body, NULL, &error));
    check(karst_add_viewer(world, body.feet, 64, &viewer, &error));
    load(world, "at first");

    const double eye[3] = {body.feet[0], body.feet[1] + 1.6, body.feet[2]}, down[3] = {0, -1, 0};
    karst_hit hit;
    karst_material ground;
    check(karst_ray(world, eye, down, 10, &hit, &error));
    check(karst_describe_material(world, hit.material, &ground, &error));
    printf("standing on %s\n", ground.name);

    int64_t dug = 0;
    check(karst_sphere(world, body.feet, 4, KARST_AIR, &dug, &error));
    printf("dug %lld voxels\n", (long long)dug);
    load(world, "after digging");

    const double still[2] = {0, 0}, before = body.feet[1];
    check(karst_move_body(world, &body, still, 0, 2, &error));
    printf("fell %.1f m\n", before - body.feet[1]);

    check(karst_close(world, &error));
    return 0;
}
