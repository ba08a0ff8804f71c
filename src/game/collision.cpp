#include "game/collision.hpp"

#include "game/surface.hpp"

namespace karst {
namespace {

/// An overlap with a cube of less than this is a touch. It exceeds the rounding at the world's
/// edge.
constexpr double skin = 1e-5;
constexpr double radius = Body::width / 2;
constexpr Vec3 below{radius, 0, radius}, above{radius, Body::height, radius};

constexpr int balls = 5;
constexpr double walkable = 0.635;      ///< The y of a normal at just over 50 degrees.
constexpr double rock_skin = 2e-3;      ///< Nearer than this to smooth rock is touching it.
constexpr double deepest_wedge = 0.02;  ///< An overlap that pushing need not clear.
constexpr double longest_stride = radius / 2;

Vec3 ball_centre(int ball) {
    return {0, radius + ball * (Body::height - 2 * radius) / (balls - 1), 0};
}

struct Contact {
    double depth = -rock_skin;  ///< Of the overlap.
    Vec3 normal{};
    bool supports = false;
};

class Collider {
public:
    explicit Collider(const World& world) : materials_(world.materials()), reader_(world) {}

    bool has_cube(const VoxelBox& box) {
        bool found = false;
        box.for_each([&](VoxelPos p) { found = found || materials_.is_cube(reader_.at(p)); });
        return found;
    }

    /// Calls `visit(Contact)` for each place where smooth rock touches the body.
    template <class Visit>
    void for_each_contact(const Body& body, Visit visit) {
        if (!materials_.has_smooth()) return;
        triangles_.clear();
        VoxelBox{cell_at(body.feet - below - rock_skin), cell_at(body.feet + above + rock_skin)}
            .for_each([&](VoxelPos cell) { add_triangles(reader_, cell, body.feet, triangles_); });
        for (const Triangle& triangle : triangles_) {
            const Vec3 facing = triangle.normal();
            for (int ball = 0; ball < balls; ++ball) {
                if (std::abs(glm::dot(ball_centre(ball) - triangle.a, facing)) > radius + rock_skin)
                    continue;
                const Vec3 away = ball_centre(ball) - triangle.nearest_to(ball_centre(ball));
                const double gap = glm::length(away);
                const Vec3 normal = gap > 1e-9 ? away / gap : facing;
                // The edge of a steep triangle can seem level enough from a ball beside it; only a
                // crest is.
                const bool supports =
                    ball == 0 && normal.y >= (facing.y >= walkable ? walkable : 0.8);
                if (gap < radius + rock_skin) visit(Contact{radius - gap, normal, supports});
            }
        }
    }

    Contact deepest_contact(const Body& body) {
        Contact deepest;
        for_each_contact(body, [&](const Contact& contact) {
            deepest = contact.depth > deepest.depth ? contact : deepest;
        });
        return deepest;
    }

    bool is_embedded(const Body& body) {
        return has_cube(body.voxels()) || is_buried(body) ||
               deepest_contact(body).depth > deepest_wedge;
    }

    bool is_buried(const Body& body) {
        for (int ball = 0; ball < balls && materials_.has_smooth(); ++ball) {
            if (is_in_smooth_rock(reader_, body.feet + ball_centre(ball))) return true;
        }
        return false;
    }

    /// Along y, x and z in turn, against cubes alone.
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
            Vec3 way = contact.normal;
            if (contact.supports) {
                way = {0, 1, 0};
                body.rising = std::max(body.rising, 0.0);
            } else if (way.y < -0.5) {
                body.rising = std::min(body.rising, 0.0);
            } else if (way.y < 0.95) {
                way.y = 0;
            }
            slide(body, way * (contact.depth / glm::dot(way, contact.normal)));
        }
        return deepest_contact(body).depth < deepest_wedge / 2;
    }

private:
    /// Returns whether a cube stopped the body.
    bool slide_axis(Body& body, int axis, double distance) {
        const VoxelBox from = body.voxels();
        body.feet[axis] =
            std::clamp(body.feet[axis] + distance, -1.0 * world_limit, world_limit + 0.5);
        const VoxelBox to = body.voxels();

        const int way = distance > 0 ? 1 : -1;
        const std::int32_t last = way > 0 ? to.max[axis] : to.min[axis];
        for (std::int32_t layer = (way > 0 ? from.max[axis] : from.min[axis]) + way;
             (std::int64_t{last} - layer) * way >= 0; layer += way) {
            VoxelBox slice = from;
            slice.min[axis] = slice.max[axis] = layer;
            if (has_cube(slice)) {
                body.feet[axis] = way > 0 ? layer - above[axis] : layer + 1 + below[axis];
                return true;
            }
        }
        return false;
    }

    const MaterialTable& materials_;
    VoxelReader reader_;
    std::vector<Triangle> triangles_;
};

}  // namespace

VoxelBox Body::voxels() const {
    return {voxel_at(feet - below + skin), voxel_at(feet + above - skin)};
}

bool is_grounded(const World& world, const Body& body) {
    if (body.rising > 0) return false;
    Collider collider(world);
    VoxelBox under = body.voxels();
    under.max.y = --under.min.y;
    if (body.feet.y - (under.min.y + 1) <= skin && collider.has_cube(under)) return true;

    // Two steep faces that lean against each other hold a body as well as ground does.
    bool supported = false;
    std::vector<Vec3> steep;
    collider.for_each_contact(body, [&](const Contact& contact) {
        supported = supported || contact.supports;
        for (const Vec3& other : steep) {
            const Vec3 both = other + contact.normal;
            supported = supported || (both.y > 0.05 && both.y >= walkable * glm::length(both) &&
                                      other.x * contact.normal.x + other.z * contact.normal.z < 0);
        }
        steep.push_back(contact.normal);
    });
    return supported;
}

bool is_embedded(const World& world, const Body& body) { return Collider(world).is_embedded(body); }

void lift_clear(const World& world, Body& body) {
    constexpr double highest_lift = 256;
    Collider collider(world);
    if (!collider.is_embedded(body)) return;
    for (Vec3 feet = body.feet; feet.y <= std::min<double>(body.feet.y + highest_lift, world_limit);
         feet.y = std::floor(feet.y * 4 + 1) / 4) {
        Body lifted{.feet = feet, .flying = body.flying};
        if (collider.has_cube(lifted.voxels()) || collider.is_buried(lifted) ||
            !collider.push_out(lifted) || collider.is_buried(lifted))
            continue;
        body = lifted;
        return;
    }
}

void sweep(const World& world, Body& body, Vec3 motion) {
    Collider collider(world);
    if (!world.materials().has_smooth()) return collider.slide(body, motion);
    // A stride is short of a ball's radius, so that no centre ever crosses the surface.
    const int strides = static_cast<int>(glm::length(motion) / longest_stride) + 1;
    for (int i = 0; i < strides; ++i) {
        // Where the whole stride would wedge the body, a shorter one may still fit.
        bool moved = false;
        for (double part = 1; part > 0.1 && !moved; part /= 2) {
            Body tried = body;
            collider.slide(tried, motion * (part / strides));
            moved = collider.push_out(tried) && glm::distance(tried.feet, body.feet) < radius;
            if (moved) body = tried;
        }
        if (!moved) {
            if (motion.y != 0) body.rising = 0;
            return;
        }
    }
}

}  // namespace karst
