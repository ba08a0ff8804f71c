// Each prints a line of JSON for each thing that it measures.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace karst {

class Gpu;

void bench_noise();
/// On the volumes in `folder`, or on volumes of its own.
void bench_blocks(const std::optional<Path>& folder);
void bench_smooth(const std::optional<Path>& folder);
void bench_generation();
/// From a press of the button to the new meshes.
void bench_brush();
/// A fresh region, beside a queue flood fill.
void bench_fresh_light(const char* preset);
/// From placing or removing a lamp to the colours that are ready for upload.
void bench_torch(const char* preset);
/// From the press of the button to the new meshes and colours.
void bench_blast(const char* preset);
/// Frames of one lamp and of a thousand, on the Vulkan device.
void bench_lamps(const Gpu& gpu);
/// How much leaves, grass and distant land flicker in a pan of an eighth of a pixel a frame.
void bench_shimmer(const Gpu& gpu);
/// The share of the triangles in the frustum that rock hides, from places underground.
void bench_culling(const char* preset, double view);
/// The main thread's frames in VR, in real time, while walking, turning and sculpting.
void bench_vr_play(const char* preset);
/// Frames of 2560 × 1440 pixels, and for two eyes of 2064 × 2208, by the GPU's own clock.
void bench_gpu(const Gpu& gpu);
/// A server on one core, with 64 players who move and edit, in real time. Half come by WebSocket,
/// and 8 speak.
void bench_crowd(const char* preset);
/// From an invite to a world of a million edited voxels, until it is meshed and lit 64 m round.
void bench_join(const char* preset);
/// How long speech takes through delay and loss, and whether the copies end the same.
void bench_speech();
/// What a join over a slow uplink adds to another player's round trips.
void bench_uplink();
/// Its memory figure is the whole process's peak so far, so it runs before the others.
void bench_load(const char* preset, double view);
/// A preset from its text until it can be played, and until nothing is left to come; and the same
/// again after a teleport of 1,000 km.
void bench_horizon(const char* preset, double view);
/// In full detail with its light, on one thread.
void bench_lit_generation(const char* preset);
/// Low over the land in real time, at 100 m/s with the usual view.
void bench_journey(const char* preset, double metres);
/// For each of 20 seeds, follows 1,000 streams to their ends, and walks the caves of one massif.
void bench_waters(const char* preset);
/// The shape of the `karst` preset's cave networks, beside those of some Survex files.
void bench_cave_shapes(const std::vector<std::string>& surveys);
/// 512 × 128 × 512 voxels of `overworld`, from its text to a durable file of each format.
void bench_export();
/// A sheet of 100 seeds, and the search for each name that a preset has.
void bench_finding(const char* preset);
/// The size and the error of a preset's highest mountain as a light model, and the cost of 4 km.
void bench_light_models(const char* preset);
/// Loading on two workers, beside one.
void bench_threads(const char* preset);
/// Ten times the usual materials, fields, edits and view, beside the usual.
void bench_scale();
/// The memory through an hour of walking and building, played as fast as it can be.
void bench_hour();
/// A town of shaped blocks beside the same in cubes, a paste of a million blocks, and the map.
void bench_building();
/// In real time, at 30 m/s.
void bench_flight(double metres);

}  // namespace karst
