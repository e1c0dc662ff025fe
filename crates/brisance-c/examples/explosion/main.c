// The loop of a game, without a window: fires an explosion and follows it until it has finished.
// Give it a source and the name of an effect in it to play another.

#include <brisance.h>
#include <stdio.h>
#include <stdlib.h>

static void check(BrisanceStatus status) {
    if (status != BRISANCE_STATUS_OK) {
        fprintf(stderr, "%s\n", brisance_last_error());
        exit(1);
    }
}

// A renderer would upload frame->vertices and frame->indices, and then make these calls.
static void draw(const BrisanceFrame *frame, BrisanceLibrary *library) {
    uint32_t added = 0, blended = 0;
    for (size_t i = 0; i < frame->draw_count; i++) {
        const BrisanceDraw *call = &frame->draws[i];
        const BrisanceMaterial *material = &frame->materials[call->material];
        BrisanceImage image = {0};
        if (material->texture) {
            check(brisance_library_texture(library, material->texture, &image));
        }
        // Bind image.rgba, uploaded once, and draw call->index_count indices from call->first_index.
        *(material->blend == BRISANCE_BLEND_ADD ? &added : &blended) += call->index_count / 3;
    }
    printf("  %u added and %u blended triangles\n", added, blended);
}

int main(int argc, char **argv) {
    BrisanceLibrary *library;
    check(argc > 1 ? brisance_library_load(argv[1], &library) : brisance_library_builtin(&library));

    BrisanceWorld *world;
    BrisanceEffect effect;
    check(brisance_world_create(NULL, &world));
    check(brisance_world_add_effect(world, library, argc > 2 ? argv[2] : "explosion", &effect));

    BrisanceInstance blast;
    BrisanceSpawn spawn = brisance_spawn_at((BrisancePoint){0, 1, 0});
    check(brisance_world_spawn(world, effect, &spawn, &blast));

    for (int step = 1; step <= 600; step++) {
        check(brisance_world_update(world, 1.0 / 60.0));

        BrisanceEvents events;
        check(brisance_world_events(world, &events));
        for (size_t i = 0; i < events.sound_count; i++) {
            printf("frame %d: play %s\n", step, events.sounds[i].file);
        }
        if (events.finished_count > 0 && events.finished[0].instance == blast) {
            printf("finished after %d frames\n", step);
            break;
        }

        BrisanceCamera camera;
        BrisanceFrame frame;
        check(brisance_camera_look_at(world, (BrisancePoint){0, 5, 40}, (BrisancePoint){0, 5, 0}, &camera));
        check(brisance_world_shake_camera(world, &camera));
        check(brisance_world_frame_vertices(world, &camera, NULL, &frame));
        if (step % 60 == 15) {
            printf("frame %d: %zu sprites, %zu lights\n", step, frame.sprite_count, frame.light_count);
            draw(&frame, library);
        }
    }

    check(brisance_world_destroy(world));
    check(brisance_library_destroy(library));
    return 0;
}
