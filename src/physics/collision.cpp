#include "physics/collision.hpp"

#include "physics/surface.hpp"

namespace karst {
namespace {

/// An overlap with a cube of less than this is a touch. It exceeds the rounding at the world's
/// edge.
constexpr double skin = 1e-5;

Vec3 below(const Body& body) { return {body.girth / 2, 0, body.girth / 2}; }
Vec3 above(const Body& body) { return {body.girth / 2, body.stature, body.girth / 2}; }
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

    bool has_cube(const VoxelBox& box) {
        return box.any_of([&](VoxelPos p) { return materials_.is_cube(reader_.at(p)); });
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
        return has_cube(body.voxels()) || is_buried(body) ||
               deepest_contact(body).depth > deepest_wedge;
    }

    bool is_buried(const Body& body) {
        return materials_.has_smooth() &&
               std::ranges::any_of(spheres_of(body), [&](const BodySphere& sphere) {
                   return is_in_smooth_rock(reader_, body.feet + sphere.centre);
               });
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
    /// Returns whether a cube stopped the body.
    bool slide_axis(Body& body, int axis, double distance) {
        const VoxelBox from = body.voxels();
        body.feet[axis] =
            std::clamp(body.feet[axis] + distance, -1.0 * world_limit, world_limit + 0.5);
        const VoxelBox to = body.voxels();

        const int direction = distance > 0 ? 1 : -1;
        const std::int32_t last = direction > 0 ? to.max[axis] : to.min[axis];
        for (std::int32_t layer = (direction > 0 ? from.max[axis] : from.min[axis]) + direction;
             (std::int64_t{last} - layer) * direction >= 0; layer += direction) {
            VoxelBox slice = from;
            slice.min[axis] = slice.max[axis] = layer;
            if (has_cube(slice)) {
                body.feet[axis] =
                    direction > 0 ? layer - above(body)[axis] : layer + 1 + below(body)[axis];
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
    return {voxel_at(feet - below(*this) + skin), voxel_at(feet + above(*this) - skin)};
}

bool is_grounded(const ChunkSource& world, const Body& body) {
    if (body.rising > 0) return false;
    Collider collider(world);
    VoxelBox under = body.voxels();
    under.max.y = --under.min.y;
    if (body.feet.y - (under.min.y + 1) <= skin && collider.has_cube(under)) return true;

    return std::ranges::any_of(collider.contacts(body, true), &Contact::supports);
}

bool is_embedded(const ChunkSource& world, const Body& body) {
    return Collider(world).is_embedded(body);
}

bool lift_clear(const ChunkSource& world, Body& body) {
    constexpr double highest_lift = 256;
    Collider collider(world);
    if (!collider.is_embedded(body)) return true;
    for (Vec3 feet = body.feet; feet.y <= std::min<double>(body.feet.y + highest_lift, world_limit);
         feet.y = std::floor(feet.y * 4 + 1) / 4) {
        Body lifted = body;
        lifted.feet = feet;
        lifted.rising = 0;
        if (collider.has_cube(lifted.voxels()) || collider.is_buried(lifted) ||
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
