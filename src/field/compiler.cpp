#include "field/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "field/functions.hpp"
#include "field/lexer.hpp"
#include "voxel/random.hpp"

namespace karst {

/// Recursive descent over one formula, from the loosest operator to the tightest.
class Parser {
public:
    Parser(Compiler& compiler, const Formula& formula)
        : compiler_(compiler),
          tape_(compiler.tape_),
          file_(formula.where.file),
          tokens_(tokenize(formula)) {}

    NodeId parse() {
        const NodeId result = either();
        if (peek().kind != Token::Kind::end) {
            fail("unexpected " + in_quotes(peek().text),
                 peek().text == "="   ? "compare with =="
                 : peek().text == ")" ? "remove it, or open its bracket"
                                      : "put an operator such as + or * before it");
        }
        return result;
    }

private:
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
    }
    bool accept(std::string_view text) {
        if (peek().text != text) return false;
        ++next_;
        return true;
    }
    [[noreturn]] void fail(const std::string& cause, const std::string& remedy,
                           int line = 0) const {
        throw InputError({file_, line > 0 ? line : peek().line}, cause, remedy);
    }
    [[nodiscard]] std::string found() const {
        return peek().kind == Token::Kind::end ? "the end of the formula" : in_quotes(peek().text);
    }
    void close_bracket() {
        if (!accept(")"))
            fail("expected \")\" but found " + found(),
                 "close the bracket, or add the missing operator or comma");
    }

    /// Runs a rule one level deeper. All recursion passes through here.
    NodeId nested(NodeId (Parser::*rule)()) {
        if (++compiler_.depth_ > Compiler::max_depth) {
            fail(fmt::format("brackets and fields nest deeper than the limit of {}",
                             Compiler::max_depth),
                 "flatten the formula");
        }
        const NodeId result = (this->*rule)();
        --compiler_.depth_;
        if (tape_.size() > Compiler::max_nodes) {
            fail(fmt::format("the formulas need more than the limit of {} operations",
                             Compiler::max_nodes),
                 "simplify them");
        }
        return result;
    }

    NodeId truth(NodeId value) { return build_truth(tape_, value); }

    NodeId joined_by(std::string_view word, Op op, NodeId (Parser::*part)()) {
        NodeId result = (this->*part)();
        if (peek().text == word) result = truth(result);
        while (accept(word)) result = tape_.apply(op, result, truth((this->*part)()));
        return result;
    }
    NodeId either() { return joined_by("or", Op::max, &Parser::both); }
    NodeId both() { return joined_by("and", Op::min, &Parser::negation); }
    NodeId negation() {
        return accept("not") ? build_not(tape_, nested(&Parser::negation)) : comparison();
    }

    [[nodiscard]] bool at_comparison() const {
        const std::string_view t = peek().text;
        return t == "<" || t == "<=" || t == ">" || t == ">=" || t == "==" || t == "!=";
    }
    NodeId comparison() {
        NodeId left = sum();
        if (!at_comparison()) return left;
        const std::string_view sign = tokens_[next_++].text;
        NodeId right = sum();
        if (at_comparison()) fail("comparisons do not chain", "write a < b and b < c");
        if (sign == "==") return tape_.apply(Op::equal, left, right);
        if (sign == "!=") return build_not(tape_, tape_.apply(Op::equal, left, right));
        if (sign[0] == '>') std::swap(left, right);
        return tape_.apply(sign.size() == 1 ? Op::less : Op::less_equal, left, right);
    }

    NodeId sum() {
        NodeId result = product();
        while (peek().text == "+" || peek().text == "-") {
            const Op op = tokens_[next_++].text == "+" ? Op::add : Op::sub;
            result = tape_.apply(op, result, product());
        }
        return result;
    }
    NodeId product() {
        NodeId result = nested(&Parser::signed_power);
        while (peek().text == "*" || peek().text == "/" || peek().text == "%") {
            const char sign = tokens_[next_++].text[0];
            const NodeId right = nested(&Parser::signed_power);
            result = sign == '%' ? build_modulo(tape_, result, right)
                                 : tape_.apply(sign == '*' ? Op::mul : Op::div, result, right);
        }
        return result;
    }
    NodeId signed_power() {
        if (accept("-")) return tape_.apply(Op::sub, Tape::zero, nested(&Parser::signed_power));
        if (accept("+")) return nested(&Parser::signed_power);
        const NodeId base = atom();
        return accept("^") ? build_power(tape_, base, nested(&Parser::signed_power)) : base;
    }

    NodeId atom() {
        const Token token = peek();
        if (accept("(")) {
            const NodeId inner = either();
            close_bracket();
            return inner;
        }
        if (token.kind != Token::Kind::number && token.kind != Token::Kind::name) {
            fail("expected a number, a name or \"(\" but found " + found(),
                 token.text == "*" ? "write ^ for a power, or remove the extra *"
                                   : "supply the missing value");
        }
        ++next_;
        if (token.kind == Token::Kind::number) return tape_.constant(token.number);
        return accept("(") ? call(token) : compiler_.resolve(token.text, {file_, token.line});
    }

    NodeId call_own(const Token& name, const OwnFunction& function) {
        compiler_.used_functions_.emplace(name.text);
        std::vector<NodeId> args;
        for (bool more = peek().text != ")"; more; more = accept(",")) args.push_back(either());
        close_bracket();
        if (args.size() != function.arguments)
            fail(fmt::format("{} takes {} argument{}, not {}", name.text, function.arguments,
                             function.arguments > 1 ? "s" : "", args.size()),
                 fmt::format("write {}({})", name.text, function.usage), name.line);
        return function.build(args);
    }

    NodeId call(const Token& name) {
        if (const auto own = compiler_.functions_.find(name.text);
            own != compiler_.functions_.end())
            return call_own(name, own->second);
        const auto functions = formula_functions();
        const auto function = std::ranges::find(functions, name.text, &Function::name);
        if (function == functions.end()) {
            std::vector<std::string_view> names;
            for (const Function& known : functions) names.push_back(known.name);
            for (const auto& entry : compiler_.functions_) names.emplace_back(entry.first);
            fail("unknown function " + in_quotes(name.text), suggest(name.text, names), name.line);
        }
        Noise noise{.kind = function->noise,
                    .seed = derive_seed(compiler_.seed_, 0),
                    .ridged = function->ridged};
        std::vector<NodeId> args;
        for (bool more = peek().text != ")"; more; more = accept(",")) {
            if (function->build == nullptr && peek(1).text == "=") {
                read_option(noise);
            } else {
                args.push_back(either());
            }
        }
        close_bracket();
        if (args.size() < function->fewest || args.size() > function->most) {
            const std::string count =
                function->fewest == function->most
                    ? std::to_string(function->most)
                    : fmt::format("{} to {}", function->fewest, function->most);
            fail(
                fmt::format("{} takes {} argument{}, not {}", name.text, count,
                            function->most > 1 ? "s" : "", args.size()),
                fmt::format(
                    "write {}({}){}", name.text, function->usage,
                    function->build == nullptr ? ", with any options named, like octaves = 4" : ""),
                name.line);
        }
        if ((args.size() - function->fewest) % function->group != 0)
            fail(fmt::format("{} has a point that lacks a coordinate", name.text),
                 fmt::format("write {}({})", name.text, function->usage), name.line);
        return function->build != nullptr ? function->build(tape_, args)
                                          : function->build_noise(tape_, noise, args);
    }

    void read_option(Noise& noise) {
        const Token name = peek();
        next_ += 2;
        const Node value = tape_[either()];
        const auto number = [&](double low, double high, bool whole) {
            if (value.op != Op::constant || value.value < low || value.value > high ||
                (whole && value.value != std::floor(value.value))) {
                fail(fmt::format("{} must be a {}number from {} to {}", name.text,
                                 whole ? "whole " : "", low, high),
                     value.op == Op::constant ? "give one in that range"
                                              : "give one that does not depend on x, y or z",
                     name.line);
            }
            return value.value;
        };
        if (name.text == "octaves") {
            noise.octaves = static_cast<int>(number(1, Noise::max_octaves, true));
        } else if (name.text == "gain") {
            noise.gain = number(0, 4, false);
        } else if (name.text == "lacunarity") {
            noise.lacunarity = number(1, 8, false);
        } else if (name.text == "seed") {
            const auto salt = static_cast<std::int64_t>(number(-1e9, 1e9, true));
            noise.seed = derive_seed(compiler_.seed_, static_cast<std::uint64_t>(salt));
        } else {
            fail("unknown noise option " + in_quotes(name.text),
                 suggest(name.text, {"octaves", "gain", "lacunarity", "seed"}), name.line);
        }
    }

    Compiler& compiler_;
    Tape& tape_;
    const std::string& file_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

namespace {

void check_name(const std::string& name, std::string_view what, const Location& where) {
    constexpr std::array reserved = {"x", "y", "z", "and", "or", "not"};
    if (!is_name(name) || std::ranges::find(reserved, name) != reserved.end()) {
        throw InputError(
            where, fmt::format("{} cannot name a {}", in_quotes(name), what),
            "use letters, digits and _, start with a letter, and avoid x, y, z, and, or, not");
    }
}

}  // namespace

void Compiler::define(const std::string& name, std::shared_ptr<const Table> table,
                      const Location& where) {
    const bool is_flat = table->dimensions() == 2;
    const auto look_up = [this, is_flat, table = std::move(table)](std::span<const NodeId> args) {
        return tape_.look_up(table, args[0], is_flat ? Tape::zero : args[1], args.back());
    };
    define(name, OwnFunction{is_flat ? 2U : 3U, is_flat ? "x, z" : "x, y, z", look_up}, where);
}

void Compiler::define(const std::string& name, OwnFunction function, const Location& where) {
    check_name(name, "function", where);
    if (!functions_.emplace(name, std::move(function)).second)
        throw InputError(where, "there is already a function " + in_quotes(name),
                         "rename one of the two");
}

void Compiler::define(const std::string& name, Formula formula) {
    check_name(name, "field", formula.where);
    fields_[name] = {std::move(formula), std::nullopt};
}

void Compiler::define(const std::string& name, Formula formula,
                      std::function<NodeId(NodeId)> finish) {
    define(name, std::move(formula));
    fields_[name].finish = std::move(finish);
}

NodeId Compiler::compile(const Formula& formula) { return Parser(*this, formula).parse(); }

std::vector<std::string_view> Compiler::used_fields() const {
    std::vector<std::string_view> names;
    for (const auto& [name, field] : fields_) {
        if (field.node) names.emplace_back(name);
    }
    return names;
}

std::map<std::string, NodeId, std::less<>> Compiler::compile_fields() {
    std::map<std::string, NodeId, std::less<>> nodes;
    for (const auto& [name, field] : fields_) nodes[name] = resolve(name, field.formula.where);
    return nodes;
}

NodeId Compiler::resolve(std::string_view name, const Location& use) {
    if (name == "x") return Tape::x;
    if (name == "y") return Tape::y;
    if (name == "z") return Tape::z;
    const auto found = fields_.find(name);
    if (found == fields_.end()) {
        // After the fields, so that a name added to the language never breaks a recipe.
        if (name == "pi") return tape_.constant(std::numbers::pi);
        if (const auto own = functions_.find(name); own != functions_.end())
            throw InputError(use, in_quotes(name) + " is a function",
                             fmt::format("write {}({})", name, own->second.usage));
        std::vector<std::string_view> names = {"x", "y", "z", "pi"};
        for (const auto& entry : fields_) names.emplace_back(entry.first);
        throw InputError(use, "unknown name " + in_quotes(name),
                         suggest(name, names) + ", or define it under [fields]");
    }
    Field& field = found->second;
    if (field.node) return *field.node;
    if (const auto first = std::ranges::find(resolving_, name); first != resolving_.end()) {
        throw InputError(use,
                         fmt::format("fields form a cycle: {} -> {}",
                                     fmt::join(first, resolving_.end(), " -> "), name),
                         "rewrite one of them so that it does not depend on itself");
    }
    resolving_.push_back(found->first);
    const NodeId value = compile(field.formula), node = field.finish ? field.finish(value) : value;
    resolving_.pop_back();
    field.node = node;
    return node;
}

}  // namespace karst
