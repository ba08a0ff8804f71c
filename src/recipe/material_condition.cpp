#include "recipe/material_condition.hpp"

#include "field/functions.hpp"

namespace karst {

NodeId made_of(Recipe& recipe, std::span<const Material> materials) {
    Tape& tape = recipe.tape;
    // Each is 0 or 1. Whatever the result does not need is never sampled.
    const auto either = [&](NodeId a, NodeId b) {
        return a == Tape::zero ? b : tape.apply(Op::max, a, b);
    };
    const auto both = [&](NodeId a, NodeId b) { return tape.apply(Op::select, a, b, Tape::zero); };
    std::map<Material, NodeId> is;

    std::vector<NodeId> is_open_within = {Tape::zero};
    NodeId unclaimed = tape.constant(1);
    for (const Layer& layer : recipe.layers) {
        while (std::ssize(is_open_within) <= layer.depth) {
            const NodeId above = tape.apply(
                Op::add, Tape::y, tape.constant(static_cast<double>(is_open_within.size())));
            is_open_within.push_back(
                either(is_open_within.back(),
                       build_not(tape, tape.substitute(recipe.solid, Tape::y, above))));
        }
        const NodeId fits = both(build_truth(tape, layer.where), is_open_within[layer.depth]);
        is[layer.material] = either(is[layer.material], both(unclaimed, fits));
        unclaimed = both(unclaimed, build_not(tape, fits));
    }
    is[recipe.material] = either(is[recipe.material], unclaimed);

    const auto is_any = [&](std::span<const Material> some) {
        NodeId found = Tape::zero;
        for (const Material material : some) found = either(found, is[material]);
        return found;
    };
    for (const Lode& lode : recipe.lodes) {
        const NodeId pocket = both(is_any(lode.hosts), build_truth(tape, lode.where));
        for (const Material host : lode.hosts)
            is[host] = both(is[host], build_not(tape, lode.where));
        is[lode.material] = either(is[lode.material], pocket);
    }
    if (!recipe.floor) return is_any(materials);
    return tape.apply(
        Op::select, tape.apply(Op::less, Tape::y, tape.constant(recipe.floor->y + 1.0)),
        tape.constant(std::ranges::count(materials, recipe.floor->material) > 0 ? 1 : 0),
        is_any(materials));
}

}  // namespace karst
