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
    /// Makes it a function, which takes the place of any of ours by that name.
    void define(const std::string& name, std::shared_ptr<const Table> table, const Location& where);
    [[nodiscard]] bool is_defined(std::string_view name) const { return fields_.contains(name); }
    [[nodiscard]] NodeId compile(const Formula& formula);

    /// The fields and the tables that some compiled formula has needed, if only through another.
    [[nodiscard]] std::vector<std::string_view> used_fields() const;
    [[nodiscard]] std::vector<std::string_view> used_tables() const {
        return {used_tables_.begin(), used_tables_.end()};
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
    std::map<std::string, std::shared_ptr<const Table>, std::less<>> tables_;
    std::set<std::string> used_tables_;
    std::vector<std::string_view> resolving_;  ///< Outermost first.
    int depth_ = 0;
};

}  // namespace karst
