// Uses every function of the header from C++, rightly and wrongly. `cargo xtask examples` runs it under valgrind.

#include <brisance.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#define CHECK(condition) \
    ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, brisance_last_error()), std::exit(1)))
#define OK(call) CHECK((call) == BRISANCE_STATUS_OK)
#define FAILS(status, call) CHECK((call) == BRISANCE_STATUS_##status && *brisance_last_error())

using Files = std::map<std::string, std::string>;

static const char *const EFFECTS = R"(format = 1
[puff]
params.power = 1
[puff.layers.a]
spawn.burst = 4
speed = "power"
sprite = { texture = "dot.tga", blend = "add" }
[puff.layers.b]
spawn.burst = 1
offset = [0, 1, 0]
motion = [{ gravity = 9 }, { collide = { filter = "water" } }]
mesh.model = "builtin:chunk"
light.radius = 2
sound.file = "builtin:explosion"
shake = { amplitude = 1, radius = 99 }
)";

// One red pixel.
static const std::string DOT("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\0\0\xff\xff", 22);

static int64_t read_file(void *user, const char *path, uint8_t *buffer, size_t capacity) {
    const Files &files = *static_cast<Files *>(user);
    auto file = files.find(path);
    if (file == files.end()) return -1;
    std::copy_n(file->second.begin(), std::min(capacity, file->second.size()), buffer);
    return static_cast<int64_t>(file->second.size());
}

static const char *path_at(void *user, size_t index) {
    const Files &files = *static_cast<Files *>(user);
    return index < files.size() ? std::next(files.begin(), static_cast<long>(index))->first.c_str() : nullptr;
}

// A world with one instance of an effect that was read through a file layer.
struct Scene {
    Files files{{"fx/puff.fx.toml", EFFECTS}, {"fx/dot.tga", DOT}};
    BrisanceLibrary *library = nullptr;
    BrisanceWorld *world = nullptr;
    BrisanceEffect effect = 0;
    BrisanceInstance instance = 0;
    BrisanceCamera camera{};

    explicit Scene(const BrisanceSettings *settings = nullptr) {
        BrisanceFileLayer layer{&files, read_file, path_at};
        const char *path = "fx";
        BrisanceLoad load{};
        load.files = &layer;
        load.paths = &path;
        load.path_count = 1;
        OK(brisance_library_load_with(&load, &library));
        OK(brisance_world_create(settings, &world));
        OK(brisance_world_add_effect(world, library, "puff", &effect));
        BrisanceSpawn spawn = brisance_spawn_at({});
        spawn.tag = 7;
        OK(brisance_world_spawn(world, effect, &spawn, &instance));
        OK(brisance_camera_look_at(world, {0, -10, 10}, {}, &camera));
    }

    ~Scene() {
        OK(brisance_world_destroy(world));
        OK(brisance_library_destroy(library));
    }

    BrisanceFrame frame() {
        BrisanceFrame frame;
        OK(brisance_world_frame_vertices(world, &camera, nullptr, &frame));
        return frame;
    }

    BrisanceParticle first() {
        BrisanceParticles particles;
        OK(brisance_instance_particles(world, instance, &particles));
        CHECK(particles.count > 0);
        return particles.items[0];
    }
};

static void no_hits(void *, const BrisanceRay *, BrisanceRayHit *, size_t, const char *) {}

template <class T> static T *some() {
    static T value{};
    return &value;
}

// Every call that takes such a handle, with all else in order, must answer `expected`.
#define EACH(...) \
    for (BrisanceStatus status : {__VA_ARGS__}) CHECK(status == expected)

static void instance_calls(BrisanceWorld *w, BrisanceInstance i, BrisanceStatus expected) {
    BrisanceParam param{"power", {2}, 1};
    BrisanceCamera camera{{0, 0, 9}, {0, 0, -1}, {0, 1, 0}, 60, 0, 64, 64, 0.1f, INFINITY};
    CHECK(brisance_instance_is_alive(w, i) == (expected == BRISANCE_STATUS_OK));
    EACH(brisance_instance_move_to(w, i, {1, 2, 3}), brisance_instance_teleport(w, i, {NAN, 0, 0}),
         brisance_instance_set_rotation(w, i, {}), brisance_instance_set_scale(w, i, 2), brisance_instance_set_velocity(w, i, {}),
         brisance_instance_set_tint(w, i, {1, 0, 0, 1}), brisance_instance_set_time_scale(w, i, 2),
         brisance_instance_set_paused(w, i, true), brisance_instance_set_group(w, i, 1), brisance_instance_set_mask(w, i, 1),
         brisance_instance_set_cull_distance(w, i, 5), brisance_instance_set_importance(w, i, 2),
         brisance_instance_set_param(w, i, &param), brisance_instance_set_override(w, i, some<BrisanceOverride>()),
         brisance_instance_restart(w, i), brisance_instance_seek(w, i, 0.5), brisance_instance_info(w, i, some<BrisanceInstanceInfo>()),
         brisance_instance_bounds(w, i, some<BrisanceBounds>()), brisance_instance_particles(w, i, some<BrisanceParticles>()),
         brisance_instance_exact_bounds(w, i, &camera, some<BrisanceBounds>()), brisance_instance_stop(w, i), brisance_instance_kill(w, i));
}

static void effect_calls(Scene &good, BrisanceWorld *w, BrisanceEffect e, BrisanceStatus expected) {
    BrisanceSpawn spawn = brisance_spawn_at({});
    EACH(brisance_world_spawn(w, e, &spawn, nullptr), brisance_effect_prepare(w, e, true, true),
         brisance_effect_stats(w, e, some<BrisanceEffectStats>()), brisance_effect_layer(w, e, 1, some<BrisanceLayerStats>()),
         brisance_effect_param(w, e, 0, some<const char *>()), brisance_effect_instances(w, e, some<BrisanceInstances>()),
         brisance_world_replace_effect(w, e, good.library, "puff"), brisance_world_remove_effect(w, e));
}

static void world_calls(Scene &good, BrisanceWorld *w, BrisanceStatus expected) {
    BrisanceSnapshot *snapshot;
    OK(brisance_snapshot_create(&snapshot));
    EACH(brisance_world_set_wind(w, {1, 0, 0}), brisance_world_set_viewer(w, nullptr), brisance_world_set_ground(w, true, -1),
         brisance_world_shift_origin(w, {}), brisance_world_set_quality(w, 0.5f), brisance_world_set_budget(w, 100),
         brisance_world_set_time_scale(w, 1), brisance_world_set_group_time_scale(w, 1, 2), brisance_world_update(w, 0.1),
         brisance_world_update_with(w, 0.1, no_hits, nullptr), brisance_world_warm_up(w, 0.1), brisance_world_seek(w, 0.1),
         brisance_world_seek_with(w, 0.2, no_hits, nullptr),
         brisance_world_snapshot(w, snapshot), brisance_world_restore(w, snapshot), brisance_world_forget_sounds(w),
         brisance_world_time(w, some<double>()), brisance_world_particle_count(w, some<size_t>()),
         brisance_world_state_hash(w, some<uint64_t>()), brisance_world_events(w, some<BrisanceEvents>()),
         brisance_world_lights(w, some<BrisanceWorldLights>()), brisance_world_shakes(w, some<BrisanceShakes>()),
         brisance_camera_look_at(w, {}, {}, some<BrisanceCamera>()), brisance_world_shake_camera(w, &good.camera),
         brisance_world_frame(w, &good.camera, nullptr, some<BrisanceFrame>()),
         brisance_world_frame_vertices(w, &good.camera, nullptr, some<BrisanceFrame>()),
         brisance_world_pose_mesh(w, good.library, 0, some<BrisancePose>()), brisance_world_apply_reload(w, good.library),
         brisance_world_add_effect(w, good.library, "puff", some<BrisanceEffect>()));
    OK(brisance_snapshot_destroy(snapshot));
    instance_calls(w, good.instance, expected);
    effect_calls(good, w, good.effect, expected);
}

static void library_calls(Scene &good, BrisanceLibrary *l, BrisanceStatus expected) {
    EACH(brisance_library_entries(l, some<BrisanceEntries>()), brisance_library_diagnostics(l, some<BrisanceDiagnostics>()),
         brisance_library_has_changed(l, some<bool>()), brisance_library_reload(l, nullptr),
         brisance_library_texture(l, "fx/dot.tga", some<BrisanceImage>()),
         brisance_library_sound(l, "builtin:explosion", some<BrisanceAudio>()), brisance_world_apply_reload(good.world, l),
         brisance_world_add_effect(good.world, l, "puff", some<BrisanceEffect>()),
         brisance_world_replace_effect(good.world, good.effect, l, "puff"));
}

static void handles() {
    BrisanceWorld *dead_world;
    BrisanceLibrary *dead_library;
    {
        Scene gone;
        dead_world = gone.world;
        dead_library = gone.library;
    }
    Scene scene;
    for (BrisanceLibrary *library : {dead_library, reinterpret_cast<BrisanceLibrary *>(scene.world)}) {
        library_calls(scene, library, BRISANCE_STATUS_DEAD_HANDLE);
        FAILS(DEAD_HANDLE, brisance_library_destroy(library));
    }
    library_calls(scene, nullptr, BRISANCE_STATUS_NULL_POINTER);
    library_calls(scene, scene.library, BRISANCE_STATUS_OK);
    world_calls(scene, nullptr, BRISANCE_STATUS_NULL_POINTER);
    world_calls(scene, dead_world, BRISANCE_STATUS_DEAD_HANDLE);
    FAILS(DEAD_HANDLE, brisance_world_destroy(dead_world));
    FAILS(NULL_POINTER, brisance_world_restore(scene.world, nullptr));
    FAILS(DEAD_HANDLE, brisance_world_restore(scene.world, reinterpret_cast<BrisanceSnapshot *>(scene.world)));
    OK(brisance_world_destroy(nullptr));
    world_calls(scene, scene.world, BRISANCE_STATUS_OK);
    for (BrisanceInstance instance : {scene.instance, BrisanceInstance{0}, ~BrisanceInstance{0}})
        instance_calls(scene.world, instance, BRISANCE_STATUS_DEAD_HANDLE);
    for (BrisanceEffect effect : {scene.effect, 0u, ~0u}) effect_calls(scene, scene.world, effect, BRISANCE_STATUS_DEAD_HANDLE);
}

static void arguments() {
    Scene scene;
    BrisanceWorld *w = scene.world;
    BrisanceLibrary *untouched = nullptr;
    BrisanceSpawn spawn = brisance_spawn_at({});
    spawn.param_count = 1;
    BrisanceStatus expected = BRISANCE_STATUS_NULL_POINTER;
    EACH(brisance_world_create(nullptr, nullptr), brisance_library_builtin(nullptr), brisance_library_load(nullptr, &untouched),
         brisance_library_load_with(nullptr, &untouched), brisance_snapshot_create(nullptr), brisance_world_time(w, nullptr),
         brisance_world_spawn(w, scene.effect, nullptr, nullptr), brisance_world_spawn(w, scene.effect, &spawn, nullptr),
         brisance_world_add_effect(w, scene.library, nullptr, some<BrisanceEffect>()),
         brisance_world_frame(w, nullptr, nullptr, some<BrisanceFrame>()), brisance_world_frame(w, &scene.camera, nullptr, nullptr),
         brisance_world_update_with(w, 1, nullptr, nullptr), brisance_world_shake_camera(w, nullptr),
         brisance_instance_set_param(w, scene.instance, nullptr), brisance_instance_set_override(w, scene.instance, nullptr),
         brisance_sprite_unpack(nullptr, some<BrisanceSprite>()));

    BrisanceSettings no_settings{};
    BrisanceSpawn no_spawn{};
    BrisanceCamera no_camera{};
    BrisanceOverride odd{};
    odd.rate.kind = 9;
    expected = BRISANCE_STATUS_INVALID_ARGUMENT;
    EACH(brisance_world_create(&no_settings, some<BrisanceWorld *>()), brisance_world_spawn(w, scene.effect, &no_spawn, nullptr),
         brisance_world_frame(w, &no_camera, nullptr, some<BrisanceFrame>()), brisance_instance_set_override(w, scene.instance, &odd),
         brisance_library_load("\xff", &untouched), brisance_effect_layer(w, scene.effect, 2, some<BrisanceLayerStats>()),
         brisance_world_pose_mesh(w, scene.library, 0, some<BrisancePose>()));

    FAILS(LOAD_FAILED, brisance_library_load("no/such/folder", &untouched));
    FAILS(NOT_FOUND, brisance_world_add_effect(w, scene.library, "pufff", some<BrisanceEffect>()));
    CHECK(std::strstr(brisance_last_error(), "did you mean `puff`?") && !untouched && *brisance_version());
    odd.layer = "c";
    FAILS(NOT_FOUND, brisance_instance_set_override(w, scene.instance, &odd));
    CHECK(std::strstr(brisance_last_error(), "it has `a`, `b`"));
}

static void drawing() {
    BrisanceSettings settings = brisance_default_settings();
    settings.z_up = settings.left_handed = true;
    settings.units_per_metre = 100;
    Scene scene(&settings);
    BrisanceOverride faster{};
    faster.layer = "a";
    faster.speed = {BRISANCE_AMOUNT_KIND_TIMES, 3, 0};
    OK(brisance_instance_set_override(scene.world, scene.instance, &faster));
    OK(brisance_world_update(scene.world, 0.1));
    CHECK(scene.first().velocity.z == 300 && std::string(scene.first().layer) == "a");

    BrisanceEvents events;
    BrisanceAudio audio;
    OK(brisance_world_events(scene.world, &events));
    CHECK(events.sound_count == 1 && events.sounds[0].tag == 7 && std::fabs(events.sounds[0].position.z - 100) < 1);
    OK(brisance_library_sound(scene.library, events.sounds[0].file, &audio));
    CHECK(audio.sample_count > audio.rate && std::fabs(audio.samples[audio.sample_count - 1]) <= 1);

    BrisanceFrame frame = scene.frame();
    CHECK(frame.sprite_count == 4 && frame.vertex_count == 16 && frame.index_count == 24 && frame.draws[0].index_count == 24);
    CHECK(frame.mesh_count == 1 && frame.light_count == 1 && frame.lights[0].radius == 200 && frame.batches[0].sprite_count == 4);
    BrisanceSprite sprite;
    OK(brisance_sprite_unpack(frame.sprites, &sprite));
    CHECK(sprite.size[0] == 100 && std::fabs(frame.vertices[0].position.x) == 50 && frame.vertices[frame.indices[23]].color.a == 1);

    const BrisanceMaterial &material = frame.materials[frame.styles[sprite.style].material];
    CHECK(material.is_common && material.passes[0].color_rule.destination == BRISANCE_BLEND_FACTOR_ONE);
    BrisanceImage image;
    OK(brisance_library_texture(scene.library, material.passes[0].stages[0].images.items[0], &image));
    CHECK(image.width == 1 && std::memcmp(image.rgba, "\xff\0\0\xff", 4) == 0);

    BrisancePose pose;
    OK(brisance_world_pose_mesh(scene.world, scene.library, 0, &pose));
    CHECK(pose.materials[pose.runs[0].material].passes[0].is_lit);
    CHECK(std::fabs(pose.vertices[pose.indices[pose.index_count - 1]].position.z - frame.meshes[0].position.z) < 50);

    OK(brisance_world_update(scene.world, 2));
    OK(brisance_world_events(scene.world, &events));
    CHECK(events.finished_count == 1 && events.finished[0].instance == scene.instance && events.finished[0].tag == 7);
}

static void rays() {
    Scene scene;
    auto shelf = [](void *user, const BrisanceRay *rays, BrisanceRayHit *hits, size_t count, const char *filter) {
        CHECK(std::string(filter) == "water");
        FAILS(BUSY, brisance_world_destroy(static_cast<BrisanceWorld *>(user)));
        for (size_t i = 0; i < count; i++) {
            float fraction = static_cast<float>(0.5 - rays[i].origin.y) / rays[i].reach.y;
            hits[i] = {rays[i].reach.y < 0 && fraction <= 1, fraction, {0, 1, 0}};
        }
    };
    OK(brisance_world_update_with(scene.world, 0.9, shelf, scene.world));
    BrisanceWorldLights lights;
    OK(brisance_world_lights(scene.world, &lights));
    CHECK(lights.count == 1 && lights.items[0].position.y > 0.49);
}

static void reloading() {
    Scene scene;
    OK(brisance_world_update(scene.world, 0.1));
    std::string &text = scene.files["fx/puff.fx.toml"];
    text.replace(text.find("burst = 4"), 9, "burst = 9");
    for (bool broken : {false, true}) {
        BrisanceReload reload;
        OK(brisance_library_reload(scene.library, &reload));
        OK(brisance_world_apply_reload(scene.world, scene.library));
        CHECK(std::string((broken ? reload.kept : reload.changed).items[0]) == "puff" && (reload.errors.count > 0) == broken);
        CHECK(scene.frame().sprite_count == 9);
        text += "[[[";
    }
}

static void threads() {
    Scene scene;
    std::vector<std::thread> all;
    for (int thread = 0; thread < 4; thread++) {
        all.emplace_back([&] {
            BrisanceSpawn spawn = brisance_spawn_at({});
            for (int i = 0; i < 50; i++) OK(brisance_world_spawn(scene.world, scene.effect, &spawn, nullptr));
        });
    }
    for (std::thread &thread : all) thread.join();
    BrisanceEffectStats stats;
    OK(brisance_effect_stats(scene.world, scene.effect, &stats));
    CHECK(stats.instances == 201);
}

int main() {
    for (auto test : {handles, arguments, drawing, rays, reloading, threads}) test();
    std::puts("the interface holds");
}
