// Perlin noise, interpolated along x, then z, then y. On a grid each stage is shared by all the
// samples of the next; at a point the same operations run in the same order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/perlin.cpp"
#include <hwy/foreach_target.h>

#include "noise/lattice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

constexpr float scale_2d = 1.5F * 0x1p-31F;
constexpr float scale_3d = 1.3F * 0x1p-31F;

/// A sample's place between two lattice planes.
struct Between {
    Floats from_low, from_high, weight;
};

HWY_INLINE Between between(Floats t) {
    return {t, t - splat(1), t * t * t * (t * (t * splat(6) - splat(15)) + splat(10))};
}

HWY_INLINE Floats blend(const Between& at, Floats low, Floats high) {
    return low + at.weight * (high - low);
}

struct HashPair {
    Words low, high;
};

HWY_INLINE HashPair hash_pair(const LatticeAxis& axis, Words cell) {
    return {hash_axis(axis, cell), hash_axis(axis, cell, 1)};
}

/// The noise on a lattice line along x, and its slopes away from the line.
struct OnLine {
    Floats value, slope_y, slope_z;
};

/// The noise on a horizontal lattice plane, and its slope away from the plane.
struct OnPlane {
    Floats value, slope_y;
};

HWY_INLINE OnLine along_x(const HashPair& x_hash, const Between& x, Words yz_hash) {
    const Gradient low = gradient(x_hash.low + yz_hash), high = gradient(x_hash.high + yz_hash);
    return {blend(x, low.x * x.from_low, high.x * x.from_high), blend(x, low.y, high.y),
            blend(x, low.z, high.z)};
}

HWY_INLINE OnPlane along_z(const Between& z, const OnLine& low, const OnLine& high) {
    return {blend(z, low.value + low.slope_z * z.from_low, high.value + high.slope_z * z.from_high),
            blend(z, low.slope_y, high.slope_y)};
}

HWY_INLINE Floats along_y(const Between& y, const OnPlane& low, const OnPlane& high) {
    return to_unit_range(
        blend(y, low.value + low.slope_y * y.from_low, high.value + high.slope_y * y.from_high),
        scale_3d);
}

template <int Dimensions>
void at_points(const Octave& octave, const PointBatch& points, float* out) {
    const int count = points.count;
    const BatchCells cells(octave, points);
    const BatchHashes xs(octave.x, cells.x.cell, count),
        ys(octave.y, cells.y.cell, Dimensions == 3 ? count : 0), zs(octave.z, cells.z.cell, count);
    for (int i = 0; i < count; i += lanes) {
        const HashPair x_hash{load(xs.low + i), load(xs.high + i)};
        const Between x = between(load(cells.x.fraction + i)),
                      z = between(load(cells.z.fraction + i));
        const auto plane = [&](Words y_hash) HWY_ATTR {
            return along_z(z, along_x(x_hash, x, y_hash + load(zs.low + i)),
                           along_x(x_hash, x, y_hash + load(zs.high + i)));
        };
        if constexpr (Dimensions == 2) {
            store(to_unit_range(plane(word(0)).value, scale_2d), out + i);
        } else {
            store(along_y(between(load(cells.y.fraction + i)), plane(load(ys.low + i)),
                          plane(load(ys.high + i))),
                  out + i);
        }
    }
}

/// One OnPlane for each column of a grid.
struct alignas(64) Plane {
    float value[noise_grid_area];
    float slope_y[noise_grid_area];
};

class GridColumns {
public:
    GridColumns(const Octave& octave, const NoiseGrid& grid)
        : octave_(octave), xs_(octave.x, grid.x.data()), zs_(octave.z, grid.z.data()) {
        for (int i = 0; i < noise_grid_edge; i += lanes) {
            store(between(load(zs_.fraction + i)).weight, z_weight_ + i);
        }
    }

    /// Calls `use(index, OnPlane)` for each vector of columns.
    template <class Use>
    HWY_INLINE void on_plane(Words y_hash, Use use) const {
        for (int i = 0; i < noise_grid_edge; i += lanes) {
            const HashPair x_hash = hash_pair(octave_.x, load(xs_.cell + i));
            const Between x = between(load(xs_.fraction + i));
            const auto line = [&](std::uint32_t cell) HWY_ATTR {
                return along_x(x_hash, x, y_hash + hash_axis(octave_.z, word(cell)));
            };
            std::uint32_t cell = zs_.cell[0];
            OnLine low = line(cell), high = line(cell + 1);
            for (int k = 0; k < noise_grid_edge; ++k) {
                if (zs_.cell[k] != cell) {
                    low = zs_.cell[k] == cell + 1 ? high : line(zs_.cell[k]);
                    cell = zs_.cell[k];
                    high = line(cell + 1);
                }
                const Floats t = splat(zs_.fraction[k]);
                use(k * noise_grid_edge + i,
                    along_z({t, t - splat(1), splat(z_weight_[k])}, low, high));
            }
        }
    }

    void fill(std::uint32_t y_cell, Plane& plane) const {
        on_plane(hash_axis(octave_.y, word(y_cell)), [&](int i, const OnPlane& on) HWY_ATTR {
            store(on.value, plane.value + i);
            store(on.slope_y, plane.slope_y + i);
        });
    }

private:
    const Octave& octave_;
    Cells<noise_grid_edge> xs_, zs_;
    float z_weight_[noise_grid_edge];
};

}  // namespace

HWY_FLATTEN void perlin_on_points(const Octave& octave, const PointBatch& points, float* out) {
    return octave.dimensions == 2 ? at_points<2>(octave, points, out)
                                  : at_points<3>(octave, points, out);
}

void perlin_on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    const GridColumns columns(octave, grid);
    if (octave.dimensions == 2) {
        columns.on_plane(word(0), [&](int i, const OnPlane& on) HWY_ATTR {
            store(to_unit_range(on.value, scale_2d), out + i);
        });
        return;
    }
    const Cells<noise_grid_edge> ys(octave.y, padded_layers(grid).data());
    Plane planes[2];
    Plane *low = &planes[0], *high = &planes[1];
    for (std::size_t j = 0; j < grid.y.size(); ++j, out += noise_grid_area) {
        if (j == 0 || ys.cell[j] != ys.cell[j - 1]) {
            std::swap(low, high);
            if (j == 0 || ys.cell[j] != ys.cell[j - 1] + 1) columns.fill(ys.cell[j], *low);
            columns.fill(ys.cell[j] + 1, *high);
        }
        const Between y = between(splat(ys.fraction[j]));
        for (int i = 0; i < noise_grid_area; i += lanes) {
            store(along_y(y, {load(low->value + i), load(low->slope_y + i)},
                          {load(high->value + i), load(high->slope_y + i)}),
                  out + i);
        }
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(perlin_on_points);
HWY_EXPORT(perlin_on_grid);

void perlin_points(const Octave& octave, const PointBatch& points, float* out) {
    HWY_DYNAMIC_DISPATCH(perlin_on_points)(octave, points, out);
}

void perlin_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    HWY_DYNAMIC_DISPATCH(perlin_on_grid)(octave, grid, out);
}

}  // namespace karst
#endif
