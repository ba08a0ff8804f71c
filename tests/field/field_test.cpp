#include <fmt/core.h>

#include "field/columns.hpp"
#include "field/compiler.hpp"
#include "field/evaluator.hpp"
#include "support/plain_field.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

struct Compiled {
    explicit Compiled(const std::string& text)
        : root(Compiler(tape, 1).compile({text, {"f", 10}})) {}

    Tape tape;
    NodeId root;
};

/// At x = 2.5, y = -0.5, z = 0.5.
double value_of(const std::string& text) {
    const Compiled formula(text);
    Evaluator evaluator(formula.tape);
    std::vector<double> layer(chunk_area);
    evaluator.sample(formula.root, -1, layer);
    return layer[2];
}

TEST(Formula, OperatorsAndFunctionsMeanWhatTheySay) {
    const std::vector<std::pair<std::string, double>> cases = {
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"8 - 2 - 1", 5},
        {"-2 ^ 2", -4},
        {"2 ^ 3 ^ 2", 512},
        {"2 ^ -x", std::pow(2, -2.5)},
        {"y ^ 3", -0.125},
        {"y ^ -2", 4},
        {"(-2) ^ (x + z)", -8},
        {"(y + z) ^ (y + z)", 1},
        {"-7 % 3", 2},
        {"mod(x, 2)", 0.5},
        {"1e2 + .5", 100.5},
        {"round(x) + round(y) + round(-1.6)", 1},
        {"sign(x) - 2 * sign(y) + 4 * sign(y + z)", 3},
        {"log(x)", std::log(2.5)},
        {"atan2(y, -x)", std::atan2(-0.5, -2.5)},
        {"atan2(0, y)", std::atan2(0, -1)},
        {"atan2(x, y + z)", std::atan2(1, 0)},
        {"atan2(y + z, y + z)", 0},
        {"at(x * 10 + z + y, z, x)", 7},
        {"at(x * 10 + z + y, 1, 2, 3)", 15},
        {"segment_distance(x, z, 0, 4.5, 9, 4.5)", 4},
        {"segment_distance(x, z, 5.5, 4.5, 9, 4.5)", 5},
        {"segment_distance(x, z, 5.5, 4.5, 5.5, 4.5)", 5},
        {"segment_distance(x, y, z, 0, 2.5, 4.5, 9, 2.5, 4.5)", 5},
        {"path_distance(x, z, -9, -9, 4.5, -9, 4.5, 9)", 2},
        {"random(x) == random(2.5) and random() != random(1) and random() != random(seed = 1)", 1},
        {"x > 2 and y < 0", 1},
        {"x <= 2 or z >= 1", 0},
        {"not x == 2.5", 0},
        {"x != 2", 1},
        {"3 and 0.5", 1},
        {"3 and -2", 0},
        {"not -2", 1},
        {"1 or 0 and 0", 1},
        {"if(y, 4, 5)", 5},
        {"if(-y, 4, 5)", 4},
        {"if(x < 0, 4, 5)", 5},
        {"abs(y) + floor(y)", -0.5},
        {"sqrt(x * 10)", 5},
        {"min(x, y, z)", -0.5},
        {"max(y, z)", 0.5},
        {"clamp(x, 0, 2)", 2},
        {"mix(10, 20, z)", 15},
        {"smoothstep(0, 2, z)", 0.15625},
        {"smoothstep(2, 0, z)", 0.84375},
        {"length(3, 4)", 5},
        {"length(1, 2, 4 * z)", 3},
        {"smooth_union(z, z, 2)", 1},
        {"smooth_union(x, y, 1)", 2.5},
        {"smooth_union(z, z, 0)", 0.5},
        {"smooth_subtract(z, y, 2)", 0},
        {"sin(pi * z) + cos(0)", 2},
        {"exp(z)", std::exp(0.5)},
        {"pow(x, 2)", 6.25},
        {"with_floor(-9, 1, 0)", 1.5},
        {"with_ceiling(-9, -3, 0)", 2.5},
        {"strata(3.1 + 0 * y) - strata(3 + z)", 0},
        {"x # a comment\n + 1", 3.5}};
    for (const auto& [text, expected] : cases) EXPECT_NEAR(value_of(text), expected, 1e-12) << text;
}

TEST(Formula, WhatWouldBeNanOrInfiniteIsDefined) {
    const std::vector<std::pair<std::string, double>> cases = {
        {"x / 0", 1e100},   {"y / 0", -1e100},   {"x / (0 * y)", 1e100},  {"(y + z) / 0", 0},
        {"sqrt(y)", 0},     {"y ^ z", 0},        {"exp(1e6 * x)", 1e100}, {"x / 0 - z / 0", 0},
        {"0 * (x / 0)", 0}, {"1e300 * x", 1e100}};
    on_every_simd([&] {
        for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
        for (const char* wave : {"sin(x / 0)", "perlin(x / 0, y / 0)", "simplex(x / 0, 1, y / 0)",
                                 "cellular(x / 0, z)"})
            EXPECT_LE(std::abs(value_of(wave)), 1);
    });
}

TEST(Formula, SeriesAgreeWithTheCLibrary) {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const double v = random.real(-200, 200);
        ASSERT_NEAR(fold_op(Op::sin, v), std::sin(v), 1e-13);
        ASSERT_NEAR(fold_op(Op::cos, v), std::cos(v), 1e-13);
        ASSERT_NEAR(fold_op(Op::sin, v * 5e6), std::sin(v * 5e6), 1e-6);
        for (const double slope : {v, v / 100})
            ASSERT_NEAR(fold_op(Op::atan, slope), std::atan(slope), 1e-14);
        ASSERT_NEAR(fold_op(Op::exp, v) / std::exp(v), 1, 1e-14);
        ASSERT_NEAR(fold_op(Op::log, std::exp(v)), v, 1e-13);
    }
}

TEST(Formula, MistakesNameTheLineAndTheFix) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"perlni(x, z)", "f:10: unknown function \"perlni\"\n  fix: write \"perlin\""},
        {"1 +\n\n Y", "f:12: unknown name \"Y\"\n  fix: write \"y\""},
        {"clamp(x, 1)",
         "f:10: clamp takes 3 arguments, not 2\n  fix: write clamp(value, low, high)"},
        {"perlin(x)", "f:10: perlin takes 2 to 3 arguments, not 1"},
        {"perlin(x, z, octave = 2)",
         "f:10: unknown noise option \"octave\"\n  fix: write \"octaves\""},
        {"perlin(x, z, octaves = x)", "f:10: octaves must be a whole number from 1 to 16"},
        {"path_distance(x, z, 0, 0, 1, 1, 2)",
         "f:10: path_distance has a point that lacks a coordinate"},
        {"(1 + 2", "f:10: expected \")\""},
        {"", "f:10: expected a number"},
        {"2x", "f:10: \"2x\" is not a number"},
        {"x = 2", "f:10: unexpected \"=\"\n  fix: compare with =="},
        {"0 < x < 2", "f:10: comparisons do not chain"},
        {"x − 1", "f:10: \"−\" has no meaning"},
        {std::string(100000, '('), "f:10: brackets and fields nest deeper"},
        {std::string(100000, '-'), "f:10: brackets and fields nest deeper"}};
    for (const auto& mistake : cases)
        EXPECT_THAT(refusal([&] { value_of(mistake.first); }), StartsWith(mistake.second));
    std::string long_sum = "x";
    for (int i = 0; i < 20000; ++i) long_sum += "+x";
    EXPECT_THAT(refusal([&] { value_of(long_sum); }), HasSubstr("limit of 16384 operations"));
}

TEST(Tape, FoldsConstantsAndSharesSubexpressions) {
    const Compiled folded("sin(1) * perlin(1, 2) + if(0, x, 3)");
    EXPECT_EQ(folded.tape[folded.root].op, Op::constant);
    EXPECT_EQ(Compiled("perlin(x / 9, z + x) + perlin(x / 9, x + z)").tape.size(),
              Compiled("perlin(x / 9, z + x)").tape.size() + 1);
}

std::string random_formula(Random& random, int depth) {
    const std::vector<std::string> leaves = {"x",
                                             "y",
                                             "z",
                                             "y",
                                             "0",
                                             "1",
                                             "-3",
                                             "0.25",
                                             "16",
                                             "(x / 20)",
                                             "(y / 9)",
                                             "perlin(x / 20, z / 20)",
                                             "simplex(x / 30, y / 9, z / 20)",
                                             "perlin(x / 9, y / 9, z / 9, octaves = 2)"};
    const std::vector<std::string> forms = {"(@ + @)",
                                            "(@ - @)",
                                            "(@ * @)",
                                            "(@ / @)",
                                            "(@ ^ @)",
                                            "(@ % @)",
                                            "(@ ^ 2)",
                                            "(@ < @)",
                                            "(@ >= @)",
                                            "(@ == @)",
                                            "(@ and @)",
                                            "(@ or @)",
                                            "(not @)",
                                            "if(@ > 0, @, @)",
                                            "abs(@)",
                                            "floor(@)",
                                            "sqrt(@)",
                                            "sin(@)",
                                            "cos(@)",
                                            "exp(@)",
                                            "min(@, @)",
                                            "max(@, @)",
                                            "clamp(@, @, @)",
                                            "mix(@, @, @)",
                                            "smoothstep(@, @, @)",
                                            "length(@, @)",
                                            "smooth_union(@, @, 3)",
                                            "smooth_subtract(@, @, 2)",
                                            "perlin(@, @, @)",
                                            "ridged_simplex(@, @)",
                                            "cellular(@, @)",
                                            "worms(@, @, @)",
                                            "strata(@)",
                                            "slope(@)",
                                            "atan2(@, @)",
                                            "log(@)",
                                            "round(@)",
                                            "sign(@)",
                                            "random(@, @)",
                                            "at(@, @, @, @)",
                                            "segment_distance(x, z, @, 3, -9, @)",
                                            "with_ceiling(@, @, 2)",
                                            "with_floor(@, @, 2)"};
    const std::vector<std::string>& choices =
        depth == 0 || random.integer(0, 7) == 0 ? leaves : forms;
    std::string text;
    for (const char c : choices[random.next() % choices.size()])
        text += c == '@' ? random_formula(random, depth - 1) : std::string(1, c);
    return text;
}

TEST(Evaluator, PrunedEqualsPlainOnRandomFormulas) {
    Random random(7);
    for (int round = 0; round < 500; ++round) {
        const std::string text = random_formula(random, 4);
        const Compiled formula(text);
        Evaluator evaluator(formula.tape);
        const int spread = round % 5 == 0 ? 1'000'000'000 : 40;
        for (int visit = 0; visit < 2; ++visit) {
            const VoxelPos low{random.integer(-spread, spread), random.integer(-spread, spread),
                               random.integer(-spread, spread)};
            const int layers = random.integer(1, 40);
            const Interval bounds =
                evaluator.bounds(formula.root, {low, low.moved(31, layers - 1, 31)});
            evaluator.set_tile(low.x, low.z);
            std::vector<double> values(std::size_t{chunk_area} * layers);
            std::vector<std::uint32_t> rows(values.size() / 32);
            evaluator.sample(formula.root, low.y, values);
            const Coverage coverage = evaluator.test(formula.root, low.y, rows);
            for (int probe = 0; probe < 60; ++probe) {
                const int i = random.integer(0, layers * chunk_area - 1);
                const double expected = plain_values(
                    formula.tape, low.moved(i % 32, i / chunk_area, i / 32 % 32))[formula.root];
                ASSERT_EQ(values[i], expected) << text;
                if (probe == 0) {
                    std::vector<VoxelPos> columns(34, low);
                    columns.back() = low.moved(i % 32, 0, i / 32 % 32);
                    Columns apart(formula.tape);
                    apart.set(columns);
                    const int layer = i / chunk_area;
                    ASSERT_EQ(apart.up(formula.root, 33, low.y, layers)[layer], expected) << text;
                    ASSERT_EQ(apart.at(formula.root, low.y + layer + 0.5)[33], expected) << text;
                    for (const Interval range :
                         {apart.over(formula.root, 33, low.y, low.y + layers - 1),
                          apart.over(formula.root, {}, low.y, low.y + layers - 1),
                          evaluator.tile_bounds(formula.root, low.y, low.y + 200)})
                        ASSERT_TRUE(range.low <= expected && expected <= range.high) << text;
                    apart.keep(std::array<std::size_t, 2>{5, 33});
                    ASSERT_EQ(apart.up(formula.root, 1, low.y, layers)[layer], expected) << text;
                }
                ASSERT_EQ((rows[i / 32] >> (i % 32) & 1) != 0, expected > 0) << text;
                ASSERT_NE(coverage, expected > 0 ? Coverage::none : Coverage::all) << text;
                ASSERT_TRUE(bounds.low <= expected && expected <= bounds.high) << text;
            }
        }
    }
}

TEST(Evaluator, GivesTheSameBitsOnEveryInstructionSet) {
    Random random(8);
    for (int round = 0; round < 200; ++round) {
        const std::string text = random_formula(random, 4);
        std::vector<double> first;
        on_every_simd([&] {
            const Compiled formula(text);
            std::vector<double> values(std::size_t{2} * chunk_area);
            Evaluator(formula.tape).sample(formula.root, -1, values);
            if (first.empty()) first = values;
            ASSERT_TRUE(values == first) << text;
        });
    }
}

TEST(Evaluator, HoistsColumnsAndSkipsWhatBoundsDecide) {
    const auto work = [](const std::string& text, int y) {
        const Compiled formula(text);
        Evaluator evaluator(formula.tape);
        std::vector<std::uint32_t> rows(chunk_area);
        evaluator.test(formula.root, y, rows);
        return evaluator.voxel_operations();
    };
    const std::string hills = "12 + 3 * perlin(x / 9, z / 9, octaves = 4) + sin(x) / 2 - y";
    EXPECT_EQ(work(hills, 0), 8 * chunk_area);  // One subtraction, in the one slab that it crosses.
    EXPECT_EQ(work(hills, 32), 0);
    EXPECT_EQ(work(fmt::format("if(y < -50, perlin(x, y, z), {})", hills), 0), 8 * chunk_area);
}

}  // namespace
}  // namespace karst
