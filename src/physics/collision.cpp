#include "physics/collision.hpp"

#include "physics/surface.hpp"

namespace karst {
namespace {

/// An overlap with a cube of less than this is a touch. It exceeds the rounding at the world's
/// edge.
constexpr double skin = 1e-5;

Vec3 below(const Body& body) { return {body.girth / 2, 0, body.girth / 2}; }
Vec3 above(const Body& body) { return {body.girth / 2, body.stature, body.girth / 2}; }
Bounds bounds_of(const Body& body) { return {body.feet - below(body), body.feet + above(body)}; }

/// By more than a touch, on every axis but `except`.
bool overlap(const Bounds& a, const Bounds& b, int except = -1) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis != except &&
            (a.low[axis] + skin >= b.high[axis] || a.high[axis] - skin < b.low[axis]))
            return false;
    }
    return true;
}

/// That of its largest spheres.
double sphere_radius(const Body& body) { return std::min(body.girth, body.stature) / 2; }

constexpr double walkable = 0.62;   ///< The y of a normal at 50 degrees and a bit, for rounding.
constexpr double rock_skin = 2e-3;  ///< Nearer than this to smooth rock is touching it.
constexpr double deepest_wedge = 0.02;  ///< An overlap that pushing need not clear.

struct BodySphere {
    Vec3 centre;  ///< From the feet.
    double radius;
    bool is_foot;
};

/// What stands for the body against smooth rock. None has less than 0.6 of `sphere_radius`.
std::vector<BodySphere> spheres_of(const Body& body) {
    const double radius = sphere_radius(body);
    std::vector<BodySphere> spheres;
    if (body.girth == Body::width && body.scale == 1) {
        // In a crouch the upper ones sink, as far as the lowest. The head is small enough for the
        // ridged roof of a tunnel dug one voxel wide and two high.
        for (const double y : {radius, 0.6, 0.9, 1.25, 1.6})
            spheres.push_back({{0, std::max(y - (Body::height - body.stature), radius), 0},
                               y == 1.6 ? 0.18 : radius,
                               spheres.empty()});
        return spheres;
    }
    // They lie a radius apart at most, unless the body is very flat or very thin.
    const Vec3 span(body.girth - 2 * radius, body.stature - 2 * radius, body.girth - 2 * radius);
    const Vec3 gaps = glm::min(glm::ceil(span / radius), Vec3(7, 63, 7));
    VoxelBox{{}, voxel_at(gaps)}.for_each([&](VoxelPos p) {
        spheres.push_back(
            {radius - below(body) + span * corner_of(p) / glm::max(gaps, 1.0), radius, p.y == 0});
    });
    return spheres;
}

struct Contact {
    double depth = -rock_skin;  ///< Of the overlap.
    Vec3 normal{};
    bool supports = false;
};

class Collider {
public:
    explicit Collider(const ChunkSource& world) : materials_(world.materials()), reader_(world) {}

    /// Whether `test` holds for the Bounds of some block that may reach into the box.
    template <class Test>
    bool any_block(VoxelBox box, Test test) {
        // A barrier reaches into the voxel above its own.
        if (materials_.has_shapes()) --box.min.y;
        return box.any_of([&](VoxelPos p) {
            return std::ranges::any_of(
                materials_.colliders(reader_.at(p)),
                [&](const ShapeBox& part) { return test(Bounds::of(part, p)); });
        });
    }

    bool is_in_block(const Body& body) {
        return any_block(body.voxels(), [own = bounds_of(body)](const Bounds& block) {
            return overlap(own, block);
        });
    }

    /// The places where smooth rock touches the body. Standing is judged more easily than being
    /// pushed up, or a body on the very limit would hang in the air.
    std::vector<Contact> contacts(const Body& body, bool standing) {
        const double least_y = standing ? walkable - 0.01 : walkable;
        std::vector<Contact> found;
        if (!materials_.has_smooth()) return found;
        triangles_.clear();
        const std::vector<BodySphere> spheres = spheres_of(body);
        VoxelBox{cell_at(body.feet - below(body) - rock_skin),
                 cell_at(body.feet + above(body) + rock_skin)}
            .for_each([&](VoxelPos cell) { add_triangles(reader_, cell, body.feet, triangles_); });
        for (const Triangle& triangle : triangles_) {
            const Vec3 facing = triangle.normal();
            for (const BodySphere& sphere : spheres) {
                if (std::abs(glm::dot(sphere.centre - triangle.a, facing)) >
                    sphere.radius + rock_skin)
                    continue;
                const Vec3 away = sphere.centre - triangle.nearest_to(sphere.centre);
                const double gap = glm::length(away);
                const Vec3 normal = gap > 1e-9 ? away / gap : facing;
                // The edge of a steep triangle can seem level enough from a sphere beside it; only
                // a crest is.
                const bool supports =
                    sphere.is_foot && normal.y >= (facing.y >= least_y ? least_y : least_y + 0.18);
                if (gap < sphere.radius + rock_skin)
                    found.push_back({sphere.radius - gap, normal, supports});
            }
        }
        // Two steep faces that lean against each other hold a body as well as ground does.
        for (Contact& contact : found) {
            contact.supports =
                contact.supports || std::ranges::any_of(found, [&](const Contact& other) {
                    const Vec3 a = contact.normal, b = other.normal;
                    return (standing || other.depth > 0) && a.y > 0.03 && b.y > -0.03 &&
                           a.x * b.x + a.z * b.z < 0.02 &&
                           a.y + b.y >= least_y * glm::length(a + b);
                });
        }
        return found;
    }

    Contact deepest_contact(const Body& body) {
        Contact deepest;
        for (const Contact& contact : contacts(body, false))
            deepest = contact.depth > deepest.depth ? contact : deepest;
        return deepest;
    }

    bool is_embedded(const Body& body) {
        return is_in_block(body) || is_buried(body) || deepest_contact(body).depth > deepest_wedge;
    }

    bool is_buried(const Body& body) {
        return materials_.has_smooth() &&
               std::ranges::any_of(spheres_of(body), [&](const BodySphere& sphere) {
                   return is_in_smooth_rock(reader_, body.feet + sphere.centre);
               });
    }

    /// Along y, x and z in turn, against blocks alone.
    void slide(Body& body, Vec3 motion) {
        if (slide_axis(body, 1, motion.y)) body.rising = 0;
        slide_axis(body, 0, motion.x);
        slide_axis(body, 2, motion.z);
    }

    /// Pushes the body out of smooth rock, and returns whether that worked. Ground pushes straight
    /// up, so that standing never slides; a steep face pushes level, so that it cannot be climbed.
    bool push_out(Body& body) {
        for (int round = 0; round < 8; ++round) {
            const Contact contact = deepest_contact(body);
            if (contact.depth < 1e-6) return true;
            Vec3 direction = contact.normal;
            if (contact.supports) {
                direction = {0, 1, 0};
                body.rising = std::max(body.rising, 0.0);
            } else if (direction.y < -0.5) {
                body.rising = std::min(body.rising, 0.0);
            } else if (direction.y < 0.95) {
                direction.y = 0;
            }
            slide(body, direction * (contact.depth / glm::dot(direction, contact.normal)));
        }
        return deepest_contact(body).depth < deepest_wedge / 2;
    }

private:
    /// Returns whether a block stopped the body. One that it is in already does not.
    bool slide_axis(Body& body, int axis, double distance) {
        if (distance == 0) return false;
        const Bounds from = bounds_of(body);
        const VoxelBox start = body.voxels();
        double& feet = body.feet[axis];
        feet = std::clamp(feet + distance, -1.0 * world_limit, world_limit + 0.5);
        const double free = feet;
        bool is_stopped = false;
        any_block(start.joined(body.voxels()), [&](const Bounds& block) {
            if (!overlap(from, block, axis)) return false;
            if (distance > 0 && from.high[axis] - skin < block.low[axis] &&
                free + above(body)[axis] - skin >= block.low[axis]) {
                feet = std::min(feet, block.low[axis] - above(body)[axis]);
                is_stopped = true;
            } else if (distance < 0 && from.low[axis] + skin >= block.high[axis] &&
                       free - below(body)[axis] + skin < block.high[axis]) {
                feet = std::max(feet, block.high[axis] + below(body)[axis]);
                is_stopped = true;
            }
            return false;
        });
        return is_stopped;
    }

    const MaterialTable& materials_;
    VoxelReader reader_;
    std::vector<Triangle> triangles_;
};

}  // namespace

VoxelBox Body::voxels() const {
    return {voxel_at(feet - below(*this) + skin), voxel_at(feet + above(*this) - skin)};
}

bool is_grounded(const ChunkSource& world, const Body& body) {
    if (body.rising > 0) return false;
    Collider collider(world);
    VoxelBox under = body.voxels();
    under.max.y = under.min.y--;
    if (collider.any_block(under, [own = bounds_of(body)](const Bounds& block) {
            return std::abs(own.low.y - block.high.y) <= skin && overlap(own, block, 1);
        }))
        return true;

    return std::ranges::any_of(collider.contacts(body, true), &Contact::supports);
}

bool is_embedded(const ChunkSource& world, const Body& body) {
    return Collider(world).is_embedded(body);
}

bool would_block(const MaterialTable& materials, Material material, VoxelPos voxel,
                 const Body& body) {
    if (!materials.is_boxes(material))
        return !materials.is_plant(material) && body.voxels().contains(voxel);
    return std::ranges::any_of(materials.colliders(material), [&](const ShapeBox& box) {
        return overlap(bounds_of(body), Bounds::of(box, voxel));
    });
}

bool is_on_ladder(const ChunkSource& world, const Body& body) {
    if (!world.materials().has_shapes()) return false;
    const MaterialInfo& info = world.materials()[world.at(voxel_at(body.feet + Vec3(0, skin, 0)))];
    return info.block && info.block->design().climbs;
}

/// A door that shuts on a body pushes it aside, and not up onto the roof.
static bool nudge_clear(const ChunkSource& world, Collider& collider, Body& body) {
    if (!world.materials().has_shapes() ||
        body.voxels().any_of([&](VoxelPos p) { return world.materials().is_full(world.at(p)); }) ||
        !body.voxels().any_of(
            [&](VoxelPos p) { return !world.materials().state(world.at(p), "open").empty(); }))
        return false;
    for (int steps = 1; steps <= shape_steps / 2; ++steps) {
        for (int heading = 0; heading < 4; ++heading) {
            Body moved = body;
            moved.feet +=
                corner_of(across({}, face_of_heading(heading))) * (1.0 * steps / shape_steps);
            if (collider.is_embedded(moved)) continue;
            body = moved;
            return true;
        }
    }
    return false;
}

bool lift_clear(const ChunkSource& world, Body& body) {
    constexpr double highest_lift = 256;
    Collider collider(world);
    if (!collider.is_embedded(body) || nudge_clear(world, collider, body)) return true;
    for (Vec3 feet = body.feet; feet.y <= std::min<double>(body.feet.y + highest_lift, world_limit);
         feet.y = std::floor(feet.y * 4 + 1) / 4) {
        Body lifted = body;
        lifted.feet = feet;
        lifted.rising = 0;
        if (collider.is_in_block(lifted) || collider.is_buried(lifted) ||
            !collider.push_out(lifted) || collider.is_buried(lifted))
            continue;
        body = lifted;
        return true;
    }
    return false;
}

void sweep(const ChunkSource& world, Body& body, Vec3 motion) {
    Collider collider(world);
    if (!world.materials().has_smooth()) return collider.slide(body, motion);
    // A stride is short of any sphere's radius, so that no centre ever crosses the surface.
    const int strides = static_cast<int>(glm::length(motion) / (sphere_radius(body) / 2)) + 1;
    for (int i = 0; i < strides; ++i) {
        // Where the whole stride would wedge the body, a shorter one may still fit.
        bool moved = false;
        for (double part = 1; part > 0.1 && !moved; part /= 2) {
            Body tried = body;
            collider.slide(tried, motion * (part / strides));
            moved = collider.push_out(tried) &&
                    glm::distance(tried.feet, body.feet) < sphere_radius(body);
            if (moved) body = tried;
        }
        if (!moved) {
            if (motion.y != 0) body.rising = 0;
            return;
        }
    }
}

}  // namespace karst
