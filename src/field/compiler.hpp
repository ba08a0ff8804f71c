#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "field/tape.hpp"

namespace karst {

/// A formula's text, and the line on which that text starts.
struct Formula {
    std::string text;
    Location where;
};

/// A function that a recipe brings.
struct OwnFunction {
    std::size_t arguments;
    std::string usage;  ///< Their names, for messages.
    std::function<NodeId(std::span<const NodeId>)> build;
};

/// Turns formulas, and the named fields that they use, into nodes on a tape.
/// Every mistake is an InputError that names its line.
class Compiler {
public:
    /// Brackets, and fields within fields, together. The caller's stack may be as small as 512 KiB.
    static constexpr int max_depth = 200;
    static constexpr std::size_t max_nodes = 16384;

    /// `tape` must outlive this. Every noise derives its own seed from `seed`.
    Compiler(Tape& tape, std::uint64_t seed) : tape_(tape), seed_(seed) {}

    /// Fields may be defined in any order, but all before the first `compile`.
    void define(const std::string& name, Formula formula);

    /// `finish` turns the formula's value into the field's, and may ask for other fields.
    void define(const std::string& name, Formula formula, std::function<NodeId(NodeId)> finish);
    /// A function takes the place of any of ours by that name.
    void define(const std::string& name, OwnFunction function, const Location& where);
    void define(const std::string& name, std::shared_ptr<const Table> table, const Location& where);
    [[nodiscard]] bool is_defined(std::string_view name) const { return fields_.contains(name); }
    [[nodiscard]] NodeId compile(const Formula& formula);

    /// The fields and own functions that some compiled formula has needed, if only through another.
    [[nodiscard]] std::vector<std::string_view> used_fields() const;
    [[nodiscard]] std::vector<std::string_view> used_functions() const {
        return {used_functions_.begin(), used_functions_.end()};
    }

    /// Returns every field. It compiles those that nothing has used, which finds their mistakes
    /// too.
    std::map<std::string, NodeId, std::less<>> compile_fields();

private:
    friend class Parser;

    struct Field {
        Formula formula;
        std::optional<NodeId> node;
        std::function<NodeId(NodeId)> finish;
    };

    NodeId resolve(std::string_view name, const Location& use);

    Tape& tape_;
    std::uint64_t seed_;
    std::map<std::string, Field, std::less<>> fields_;
    std::map<std::string, OwnFunction, std::less<>> functions_;
    std::set<std::string> used_functions_;
    std::vector<std::string_view> resolving_;  ///< Outermost first.
    int depth_ = 0;
};

}  // namespace karst
